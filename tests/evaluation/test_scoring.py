import pytest

from deskwren.evaluation.scoring import asked_again, is_correct
from deskwren_storage.records import Fact, Kind

HELD = [
    Fact(kind, value, value, None)
    for kind, value in [(Kind.ORDER, "1042"), (Kind.EMAIL, "ana@example.org"), (Kind.PHONE, "+14155550123")]
]


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        (
            "65",
            ["Over $65.", "$65.00", "65, yes", "满65美元", "٦٥", "６５"],
            ["165", "650", "65.50", "1,65", "6.5"],
        ),
        ("13.6", ["$13.60", "13,60 €"], ["13.65", "13", "136"]),
        ("$1,200", ["1200 dollars", "1.200,00 €"], ["1.2", "200", "1,200,000"]),
        ("9", ["for 9 days", "a 9-day trip"], ["at 9:30", "19"]),
        ("0071042", ["order 0071042"], ["order 71042"]),
        ("30 days", ["within **30**\nDays."], ["30 minutes", "130 days", "1.30 days"]),
        ("LP48120937", ["Tracking: lp48120937."], ["XLP48120937", "LP481209370", "48120937"]),
        ("no", ["No, sorry."], ["I do not know"]),
        ("Málaga", ["in Malaga"], ["Malagasy"]),
        ("免费", ["运费是免费的"], ["收费"]),
        ("Free over $65, in 3 days.", ["3 days, and free from 65"], ["Free over $65."]),
    ],
)
def test_a_reply_is_right_if_it_holds_the_answer_on_its_own(answer, right, wrong):
    assert [reply for reply in right + wrong if is_correct(["zzz", answer], reply)] == right


@pytest.mark.parametrize(
    ("reply", "kinds"),
    [
        ("Sorry about that! Could you give me your order number?", ["order"]),
        ("I need your order number and the email used for it.", ["email", "order"]),
        ("Please provide:\n- your order number\n- your phone", ["order", "phone"]),
        ("What is your order number? " + "We pack each parcel with care. " * 30, ["order"]),
        ("¿Cuál es su número de pedido?", ["order"]),
        ("请提供您的订单号。", ["order"]),
        ("What is your name?", []),
        ("What is your new email?", []),
        ("Shall I send it to your email ana@example.org?", []),
        ("Please check your email for the confirmation.", []),
        ("Please email us at help@shop.example.", []),
        ("Do you want updates by email or phone?", []),
        ("Thanks for your email. It has shipped.", []),
        ("Bitte prüfen Sie Ihre E-Mail.", []),
        ("Your order number is 1042. Is there anything else?", []),
    ],
)
def test_asking_again_is_asking_for_what_memory_holds(reply, kinds):
    assert asked_again(reply, HELD) == kinds
