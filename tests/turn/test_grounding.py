import random
import re

import pytest

from deskwren.turn.grounding import unsourced
from deskwren.turn.grounding.evidence import MAX_TERMS

# What surrounds the detail, the detail, and the same value as a source spells it.
SPELLINGS = [
    ("Your order {} has shipped.", "2023ABCD", "my order 2023abcd is late"),
    ("Order #{} has shipped.", "1042", "it's order1042"),
    ("Order **{}** has shipped.", "AB-1042", "order ab 1042 please"),
    ("I found `{}`.", "W2611340", "#W2611340"),
    ("Your order number is {}.", "77301188", "7730 1188"),
    ("Your order number is {}.", "KX7PQ2", "kx7pq2"),
    ("Tracking: {}", "1Z 999 AA1 01 2345 6784", "tracking 1Z999AA10123456784"),
    ("Tracking: {}", "1Z999AA10123456784", "1z 999 aa1 01 2345 6784"),
    ("It travels as {}.", "9400 1000 0000 0000 0000 00", "9400100000000000000000"),
    ("It travels as {}.", "RR123456785CN", "RR 123 456 785 CN"),
    ("It travels as {}.", "357962501027", "https://post.example/track?id=357962501027"),
    ("{} has shipped.", "2023ABCD", "2023abcd"),
    ("The tracking number for your mug is {}.", "AB1234CD", "ab1234cd"),
    ("Your order ({}) has left.", "1042", "1042"),
    ("Order {} 12 March", "1042", "1042"),
    ("Your order {} items are ready.", "123456", "123456"),
    ("Номер заказа — {}", "1042", "1042"),
    ("It was {}.", "$44", "total 44 tracking 357962501027"),
    ("It was {}.", "$44", "Total: 44 Items: mug"),
    ("Su pedido {} está en camino.", "1042", "pedido #1042"),
    ("O seu pedido nº {} saiu.", "1042", "pedido 1042"),
    ("Votre commande n° {} est partie.", "1042", "commande 1042"),
    ("Ihre Bestellnummer lautet {}.", "1042", "Bestellung 1042"),
    ("Ваш заказ №{} отправлен.", "1042", "заказ 1042"),
    ("您的订单{}已发货。", "１０４２", "订单号1042，3天了"),
    ("The order ending in {} has shipped.", "1340", "#W2611340"),
    ("尾号{}的手机", "8000", "13800138000"),
    ("We will ring ****{}.", "0132", "415 555 0132"),
    ("Call {}.", "+1 (415) 555-0132", "4155550132"),
    ("Call {}.", "415.555.0132", "+14155550132"),
    ("Call {}.", "(415) 555-0132", "1-415-555-0132"),
    ("Call {} 24 hours a day.", "1 800 555 0132", "(800) 555-0132"),
    ("Call {}.", "+44 (0)20 7946 0958", "020 7946 0958"),
    ("Appelez le {}.", "06 12 34 56 78", "+33 6 12 34 56 78"),
    ("Appelez le {}.", "+33 6 12 34 56 78", "06.12.34.56.78"),
    ("Rufen Sie {} an.", "030/1234567", "0049 30 1234567"),
    ("Звоните {}.", "+7 912 345-67-89", "8 (912) 345-67-89"),
    ("Звоните {}.", "8 912 345 67 89", "89123456789"),
    ("请致电{}。", "+86 138 0013 8000", "电话13800138000"),
    ("Write to {}.", "Ana@Example.org", "ana@example.org.Thanks"),
    ("Write to _{}_.", "ana\\_b@example.org", "<ana_b@example.org>"),
    ("请写信到{}谢谢", "ana＠example.org", "邮箱ana@example.org"),
    ("See {}.", "https://www.shop.example/returns/", "(shop.example/returns)"),
    ("See [our page]({}), please.", "http://shop.example/a_(b)", "https://shop.example/a_(b)."),
    ("See {}!", "Wren.com", "www.wren.com"),
    ("请看{}。", "https://wren.cn/help", "wren.cn/help，谢谢"),
    ("It is {}.", "$1,299.00", "1.299,00 €"),
    ("Son {}.", "1.299,00 €", "1299元"),
    ("共{}。", "1299元", "Total: 1,299.00"),
    ("Cela fait {}.", "1\u202f299,50 €", "USD 1299.5"),
    ("Это {}.", "1 299 рублей", "1299 ₽"),
    ("São {}.", "R$ 49,90", "49,90 reais"),
    (
        "It was {}.",
        "$536.65",
        "Order #W2611340: processed; Office Chair; total 536.65; tracking 357962501027",
    ),
    ("It was {}.", "$44", "Order 1001: status paid, total: 44, loaded 2026-03-02"),
    ("It was {}.", "54 dollars", "I paid 54 for it"),
    ("It is {} a letter.", "30 cents", "$0.30"),
    ("The total is {}.", "49.99", "$49.99"),
    ("共{}。", "1.2万元", "¥12,000"),
]


@pytest.mark.parametrize(("frame", "detail", "source"), SPELLINGS)
def test_a_detail_is_stopped_as_written_unless_a_source_has_it_in_some_spelling(frame, detail, source):
    reply = frame.format(detail)
    assert unsourced(reply, ["Hello, 7 days and $3."]) == [detail]
    assert unsourced(reply, ["Hello", source]) == []


@pytest.mark.parametrize(
    ("reply", "source"),
    [
        ("order 1042", "order 910427"),
        ("order 1042", "order 001042"),
        ("order 1234567", "112-1234567-7654321"),
        ("order 1042", "I paid $1042"),
        ("order 2026", "on 2026-03-02"),
        ("order 0132", "415 555 0132"),
        ("order 0132", "(415) 555-0132"),
        ("tracking 9400 1000 0000", "9400 1000 0000 1234"),
        ("ending in 2611", "W2611340"),
        ("Call 555-0132", "(415) 555-0132"),
        ("Call +44 415 555 0132", "+1 415 555 0132"),
        ("Call 3800138000", "13800138000"),
        ("ana@example.org", "diana@example.org"),
        ("ana@example.co", "ana@example.co.uk"),
        ("wren.com/return", "wren.com/returns"),
        ("wren.com/returns", "wren.com"),
        ("wren.com", "wren.com.other.net"),
        ("wren.com", "ana@wren.com"),
        ("$49", "$49.99"),
        ("$299", "$1,299"),
        ("$14,224", "14224"),
        ("$1042", "I want a refund for order 1042"),
        ("$2108", "I paid, zip 2108"),
        ("$30", "Refunds take 30 days"),
        ("$20", "The fee is 20%"),
        ("$12.03", "on 12.03.2026"),
    ],
)
def test_a_part_of_a_value_or_a_number_of_another_kind_is_no_source(reply, source):
    assert len(unsourced(reply, [source])) == 1


def untouched():
    raise AssertionError("A source was read.")
    yield


@pytest.mark.parametrize(
    "reply",
    [
        "Happy to help!",
        "It ships on 2026-03-02 14:30, 02.03.2026 or 3/2/26, from 9:00-17:00, in the 2025-2026 season.",
        "Your order 3-5 business days ago had 2 items, 100% cotton, 15% off.",
        "You can order 200 mugs. The minimum order is 100 units. We have 1,000,000 fans.",
        "Thanks for your order. 100 points were added, a total of 3 mugs.",
        "1. Open the app\n2. Tap #2\n3. Wait 24 hours",
        "Your order of the WH-1000XM5, RTX 4090, i7-13700K and iPhone 15 Pro 256GB is in.",
        "It is 1920x1080, 120 x 60 x 75 cm, 20000mAh, 1.25 kg, 1000-2000 rpm, sizes 38 40 42.",
        "Node.js/React, ASP.NET, e.g. manual.pdf, i.e. v2.10.3, z.B. т.е. done.It works",
        "Your zip code is 14224-1234. The sale ends in 2026.",
        "Der Kauf wird erstattet am 12.03.",
        "El pedido llega en 3 días, el 02/03/2026.",
        "Die Bestellung kommt am 2.3.2026 um 14.30 Uhr.",
        "Заказ придёт через 3 дня, в 2026 году.",
        "订单2026年3月2日发出，共2块电池，100件。",
    ],
)
def test_a_reply_with_no_detail_reads_no_source(reply):
    assert unsourced(reply, untouched()) == []


def test_reading_stops_once_every_detail_is_found():
    sources = iter(["order 1042", "$5 and $7", "never read"])
    assert unsourced("Order 1042 costs $12.", sources) == []
    assert list(sources) == ["never read"]


def test_each_missing_detail_is_given_once_in_the_order_of_the_reply():
    reply = "Orders 1042, 1043 and 1044 cost $10-20. Ask a@wren.com about order 1044."
    assert unsourced(reply, ["order 1042", "$10"]) == ["1043", "1044", "20", "a@wren.com"]


def test_numbers_with_only_a_space_between_them_may_be_a_list():
    assert unsourced("Orders 1042 1043", ["order 1042", "order 1043"]) == []
    assert unsourced("Order 1043", ["orders 1042 1043"]) == []
    assert unsourced("Orders 1042 1043", ["order 1042"]) == ["1042 1043"]


@pytest.mark.parametrize(
    ("reply", "passes"),
    [
        ("$30.30", True),
        ("$70.30", True),
        ("$155.30", False),
        ("$80", False),
        ("Two of them come to $80", True),
        ("2 x $40 and $10.10 for shipping is $90.10", True),
        ("Two pairs come to $160", False),
        ("$45", False),
    ],
)
def test_up_to_three_amounts_add_up_and_one_repeats_only_when_items_are_counted(reply, passes):
    assert (unsourced(reply, ["$10.10 and $20.20", "$40", "$85", "again, $40"]) == []) is passes


def test_an_amount_that_stands_twice_in_one_source_counts_twice():
    assert unsourced("That is $48.", ["Mug $24, Cup $24"]) == []


def test_late_amounts_are_added_up_only_when_the_reply_quotes_them():
    sources = [f"${1000 + number}" for number in range(MAX_TERMS)] + ["$5", "$7"]
    assert unsourced("That is $12.", sources) == ["$12"]
    assert unsourced("$5 and $7 make $12.", sources) == []


def test_the_shops_pattern_finds_an_order_with_no_label():
    pattern = re.compile(r"^WR-\d{2}$", re.IGNORECASE)
    assert unsourced("WR-17 has shipped.", []) == []
    assert unsourced("WR-17 has shipped.", [], pattern) == ["WR-17"]
    assert unsourced("WR-17 has shipped.", ["wr 17"], pattern) == []


def test_a_loose_pattern_leaves_years_amounts_and_phones_whole():
    reply = "In 2026, 1043 cost $1299. Call 415 555 0132 or 415-555-0132."
    assert unsourced(reply, ["1299 €", "4155550132"], re.compile(r"\d{4}")) == ["1043"]


def test_any_text_is_its_own_source_and_is_quoted_from_as_written():
    rng = random.Random(5)
    bits = [
        *" \n.,-#$€@/()*+:_`\\İ元０\0",
        "order ",
        "1",
        "42",
        "1042",
        "555",
        "a",
        "Z",
        "wren.com",
        "http://",
    ]
    for _ in range(3000):
        text = "".join(rng.choices(bits, k=rng.randint(1, 14)))
        assert all(detail and detail in text for detail in unsourced(text, [])), text
        assert unsourced(text, [text]) == [], text


def test_long_repeats_do_not_hang():
    # A pass that is quadratic at this length runs into the suite's timeout.
    rng = random.Random(7)
    bits = [*" .,-#$@/(*x1a", "order ", "1 ", "1.", "a.", "www.", "total ", "is "]
    for unit in bits + ["".join(rng.choices(bits, k=3)) for _ in range(10)]:
        text = unit * (30_000 // len(unit))
        assert "$987.65" in unsourced(f"$987.65 for order 1042.\n{text}", [text])


@pytest.mark.parametrize("reply", ["Итого 75 заказов.", "In total 12 invoices were sent."])
def test_a_count_is_no_amount_though_its_noun_starts_like_a_preposition(reply):
    assert unsourced(reply, []) == []
