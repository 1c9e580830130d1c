import random
import re

import pytest

from deskwren.memory.payment_cards import mask_cards, may_hold_card
from deskwren_storage.records import Message, Role

CARD = "4242424242424242"
SPACED = "4242 4242 4242 4242"
MASK = "[card ending 4242]"
ISSUERS = [
    *[("4", 13), ("4", 16), ("4", 19), ("51", 16), ("55", 16), ("2221", 16), ("2720", 16), ("34", 15)],
    *[("37", 15), ("6011", 16), ("644", 16), ("65", 19), ("3528", 16), ("3589", 19), ("62", 16), ("62", 19)],
    *[("300", 14), ("36", 14), ("38", 16), ("2200", 16), ("2204", 19), ("6759", 16), ("5018", 18)],
]


def valid_number(prefix, length, chance=None):
    body = prefix + "".join((chance or random.Random(0)).choices("0123456789", k=length - len(prefix) - 1))
    total = sum(sum(divmod(int(digit) * (2 - place % 2), 10)) for place, digit in enumerate(reversed(body)))
    return body + str(-total % 10)


def agent(text):
    return [Message(Role.AGENT, text)]


@pytest.mark.parametrize(("prefix", "length"), ISSUERS)
def test_each_issuer_is_masked_unless_the_check_digit_is_wrong(prefix, length):
    number = valid_number(prefix, length)
    assert mask_cards(number) == f"[card ending {number[-4:]}]"
    assert not may_hold_card(number[:-1] + str((int(number[-1]) + 1) % 10))


@pytest.mark.parametrize(
    ("prefix", "length"),
    [("4", 15), ("51", 17), ("2220", 16), ("2721", 16), ("34", 16), ("35", 15), ("9", 16), ("4", 20)],
)
def test_a_prefix_or_length_that_no_issuer_uses_is_no_card(prefix, length):
    assert not may_hold_card(f"card {valid_number(prefix, length)}")


@pytest.mark.parametrize(("prefix", "length"), [("5018", 12), ("57", 16), ("69", 13)])
def test_the_wider_maestro_range_needs_a_card_cue(prefix, length):
    number = valid_number(prefix, length)
    assert mask_cards(number) == number
    assert number not in mask_cards(f"my Maestro is {number}")
    assert number not in mask_cards(number, earlier=agent("Which card did you use?"))


@pytest.mark.parametrize(
    "written",
    [
        *(
            SPACED.replace(" ", gap)
            for gap in ["-", ".", "\u00a0", "\u202f", "\n", "\r\n", " - ", "–", "  ", ", "]
        ),
        "４２４２　４２４２　４２４２　４２４２",
        "42424242 42424242",
        " ".join(CARD),
    ],
)
def test_a_card_is_masked_however_it_is_spaced(written):
    assert mask_cards(f"Here: {written}.") == f"Here: {MASK}."


@pytest.mark.parametrize("written", [CARD, SPACED])
@pytest.mark.parametrize(
    "sentence",
    [
        "请用{}付款",
        "订单1042的卡号是{}谢谢",
        "{} 12/28 123",
        "{} 1228 123",
        "{}exp 12/28",
        "visa{}",
        "card #{}",
        "1042 {}",
        "order 1042 {}",
        "order 1042, {}",
        "+44 7700 900123 {}",
        "for order 1042 use card {}",
        "my order was paid with {}",
        "The card number for my order is {}",
        "Please refund my order to {}",
        "About my order: {} is my card",
        "My order is late. {} 12/28",
        "el pedido lo pagué con {}",
        "o pedido foi no cartão {}",
        "commande payée par carte {}",
        "Bestellung mit Kreditkarte {}",
        "верните за заказ на карту {}",
        "my order never came, I paid {}",
        "cancel my order and refund {}",
        "I want to order with {}",
        "{} for the order",
        "Visa + {}",
        "{} and {}",
        "{} {}",
    ],
)
def test_a_card_is_masked_and_its_neighbours_stay(sentence, written):
    assert mask_cards(sentence.replace("{}", written)) == sentence.replace("{}", MASK)


@pytest.mark.parametrize("written", [CARD, SPACED])
@pytest.mark.parametrize(
    "sentence",
    [
        *["+{}", "+49 {}", "#{}", "SF{}", "{}CN", "https://example.org/t/{}", "DE44 {} 31"],
        *["Order no. {}", "call me on {}", "tracking number: {}", "{} is my order", "IMEI {}"],
        *[
            "mi pedido es {}",
            "teléfono {}",
            "número de seguimiento {}",
            "encomenda {}",
            "código de rastreio {}",
        ],
        *["commande n° {}", "numéro de suivi : {}", "Bestellnummer {}", "Sendungsnummer lautet {}"],
        *["заказ №{}", "трек-номер {}", "我的订单号是{}谢谢", "快递单号：{}", "电话{}", "{}这个订单"],
        "I paid by card for order {}",
        "the order with number {}",
        "The order number for the lamp that I bought is {}",
        "The order number for my gift card is {}",
    ],
)
def test_a_number_that_is_called_something_else_stays(sentence, written):
    assert mask_cards(sentence.format(written)) == sentence.format(written)


@pytest.mark.parametrize(
    "text",
    [
        f"orders {CARD}, {CARD} and {CARD}",
        f"Where is my order? {CARD}",
        f"9400 {SPACED} 07",
        f"tracking 1234 {SPACED}",
        f"0.{CARD}",
        f"7{CARD}",
    ],
)
def test_lists_and_longer_numbers_stay(text):
    assert mask_cards(text) == text


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is your order number?", CARD),
        ("Please send the tracking number.", CARD),
        ("请提供订单号。", CARD),
        ("Назовите номер заказа", CARD),
        (f"It went as parcel {CARD}.", CARD),
        ("Your order number is 1042. Anything else?", MASK),
        ("Your parcel has left.", MASK),
        ("Which card did you use for the order?", MASK),
    ],
)
def test_the_message_before_says_what_a_bare_number_is(question, expected):
    assert mask_cards(CARD, earlier=agent(question)) == expected


def test_a_question_stays_open_while_the_agent_goes_on():
    assert mask_cards(CARD, earlier=agent("Your order number?") + agent("It is in our email.")) == CARD


def test_a_card_cue_wins_over_the_question():
    assert mask_cards(f"my card is {CARD}", earlier=agent("Your order number?")) == f"my card is {MASK}"


def test_a_cue_carries_over_from_the_customers_last_message():
    assert mask_cards(CARD, earlier=[Message(Role.CUSTOMER, "my order number is")]) == CARD


def test_the_shops_pattern_must_cover_the_whole_number():
    assert mask_cards(CARD, order_pattern=re.compile(r"42\d{14}")) == CARD
    assert mask_cards(f"24/{CARD}", order_pattern=re.compile(r"\d\d/\d+")) == f"24/{CARD}"
    assert mask_cards(SPACED, order_pattern=re.compile(r"\d{4}")) == MASK
    assert mask_cards(f"card {CARD}", order_pattern=re.compile(r"\d+")) == f"card {MASK}"


def test_a_loaded_order_always_stays():
    assert mask_cards(f"card {SPACED}", is_order={CARD}.__contains__) == f"card {SPACED}"
    assert mask_cards(f"77-{CARD}", is_order={f"77-{CARD}"}.__contains__) == f"77-{CARD}"


@pytest.mark.parametrize("seed", range(20))
def test_any_card_is_masked_beside_its_expiry(seed):
    chance = random.Random(seed)
    for prefix, length in ISSUERS:
        number = valid_number(prefix, length, chance)
        written = chance.choice(["", " ", "-", ".", "\n"]).join(re.findall(".{1,4}", number))
        before, after = chance.choice(["", "Hi ", "卡号", "7 "]), chance.choice(["", "谢谢", " 09/29 123"])
        masked = mask_cards(before + written + after)
        assert masked.startswith(f"{before}[card ending ")
        assert masked.endswith(after)
        # When the first 16 of 19 digits are valid too, the last three pass for a CVV.
        assert len(re.findall(r"\d", masked.removeprefix(before).removesuffix(after))) <= 7


@pytest.mark.parametrize("seed", range(20))
def test_masking_twice_changes_nothing_and_the_quick_test_misses_nothing(seed):
    chance = random.Random(seed)
    words = [
        CARD,
        SPACED,
        MASK,
        valid_number("57", 12),
        "order",
        "card",
        "+",
        "4242",
        "12/28",
        "42",
        "卡",
        "\n",
    ]
    for _ in range(50):
        text = "".join(word + chance.choice(["", " ", " ", ", "]) for word in chance.choices(words, k=8))
        masked = mask_cards(text)
        assert mask_cards(masked) == masked
        assert may_hold_card(text) or masked == text
