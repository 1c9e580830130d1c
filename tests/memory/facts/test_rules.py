import re
import time
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskwren.memory.facts.rules import LOOKBACK, find_mentions
from deskwren_storage.records import Kind, Message, Role


def found(text, earlier=(), order_pattern=None):
    return [(mention.kind, mention.value) for mention in find_mentions(text, earlier, order_pattern)]


def agent(text):
    return Message(Role.AGENT, text)


def customer(text):
    return Message(Role.CUSTOMER, text)


@pytest.mark.parametrize(
    ("text", "name", "order", "email"),
    [
        (
            "我叫李明，上周买的台灯还没发货，订单号2026KLMN，邮箱lm@example.com",
            "李明",
            "2026KLMN",
            "lm@example.com",
        ),
        (
            "I'm Maria Chen, order 2023ABCD is late. mc@example.org",
            "Maria Chen",
            "2023ABCD",
            "mc@example.org",
        ),
        ("我是赵小雨order #A-7731邮箱zhao@example.cn谢谢", "赵小雨", "A-7731", "zhao@example.cn"),
        ("我叫Ana，订单：ＡＢ１２３４，ａｎａ＠example.org", "Ana", "AB1234", "ana@example.org"),
    ],
)
def test_values_come_in_text_order(text, name, order, email):
    assert found(text) == [(Kind.NAME, name), (Kind.ORDER, order), (Kind.EMAIL, email)]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Hi, my name is Tom Baker and I need help", "Tom Baker"),
        ("my name is priya nair and my lamp broke", "priya nair"),
        ("MY NAME IS TOM BAKER", "TOM BAKER"),
        ("I’m Siobhán O’Neill-Hart.", "Siobhán O’Neill-Hart"),
        ("Hello this is Dr. Will Okafor from Leeds", "Will Okafor"),
        ("My name is John F. Carver. Where is it?", "John F. Carver"),
        ("My name is J.R. Hale", "J.R. Hale"),
        ("I am Emily I ordered a lamp", "Emily"),
        ("Name: Noor Haddad\nCity: York", "Noor Haddad"),
        ("You can call me Sam", "Sam"),
        ("我叫欧阳晓兰", "欧阳晓兰"),
        ("我叫孙丽上周买了台灯", "孙丽"),
        ("你好，我是陈建国。", "陈建国"),
        ("姓名：黃志豪", "黃志豪"),
        ("我叫小美", "小美"),
    ],
)
def test_an_introduction_gives_the_name(text, name):
    assert found(text) == [(Kind.NAME, name)]


@pytest.mark.parametrize(
    "text",
    [
        "I'm furious",
        "I am Sorry",
        "I AM FUMING",
        "I'm Wondering where it is",
        "This is Ridiculous",
        "I'm Maria's husband",
        "I'm Maria Chen's husband",
        "I'm Gold member",
        "my name is spelled wrong on the label",
        "What is my name?",
        "My sister's name is Ana",
        "Product name: Aurora Lamp",
        "Call me Monday",
        "我是来问发货的",
        "我是王芳的同事",
        "我是黄金会员",
        "我是江苏人",
        "我叫了快递",
        "我叫什么名字？",
    ],
)
def test_moods_roles_and_other_people_are_no_name(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("order 1042", "1042"),
        ("My order number is: #w5520913.", "w5520913"),
        ("Order no. 114-2290-77 never came", "114-2290-77"),
        ("Where is #88213?", "88213"),
        ("40917 is my order number", "40917"),
        ("Swap item 4471902256 in order W5520913, zip 30318", "W5520913"),
        ("我的订单编号是20260302001还没到", "20260302001"),
        ("订单号5521，3天了还没发货", "5521"),
        ("订单号552190天天催也不发", "552190"),
        ("77310这个订单发货了吗", "77310"),
    ],
)
def test_a_cue_gives_the_order(text, order):
    assert found(text) == [(Kind.ORDER, order)]


@pytest.mark.parametrize(
    "text",
    [
        "I want to order 500",
        "my order is 120 dollars",
        "my order was 149.99",
        "my order was 149,99",
        "order 2026-03-02",
        "order 2 lamps",
        "my order is late",
        "the border 1042",
        "apt #1204",
        "快递单号SF1234567",
        "订单300元",
        "1042",
    ],
)
def test_other_numbers_are_no_order(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("text", "email"),
    [
        ("Write to Ana.Ruiz+shop@mail.example.co.uk.", "Ana.Ruiz+shop@mail.example.co.uk"),
        ("it is 'kai@example.org'", "kai@example.org"),
        ("well...kai@example.org.Thanks", "kai@example.org"),
        ("order 10422@example.com", "10422@example.com"),
        ("I'm Kai@example.org", "Kai@example.org"),
        ("josé@example.es", "josé@example.es"),
    ],
)
def test_an_email_is_taken_whole_and_is_nothing_else(text, email):
    assert found(text) == [(Kind.EMAIL, email)]


@pytest.mark.parametrize("text", ["@shop_bot", "3@4.50", "kai@example", "a" * 80 + "@example.org"])
def test_not_every_at_sign_is_an_email(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("earlier", "text", "expected"),
    [
        ([agent("Your order number?")], "77301188", [(Kind.ORDER, "77301188")]),
        ([agent("Your order number?"), customer("one sec")], "it's 7730, thanks", [(Kind.ORDER, "7730")]),
        ([agent("请提供一下订单号"), agent("谢谢")], "2026KLMN", [(Kind.ORDER, "2026KLMN")]),
        ([agent("May I have your name?")], "Sure, Lena Vogt", [(Kind.NAME, "Lena Vogt")]),
        ([agent("请问怎么称呼？")], "周杰", [(Kind.NAME, "周杰")]),
        ([agent("May I have your name?")], "one sec", []),
        ([agent("May I have your name?")], "why do you need it?", []),
        ([agent("I have your order number. Your zip code?")], "30318", []),
        ([agent("Your order number?"), customer("no idea"), agent("Your zip code?")], "30318", []),
        ([customer("Do you want my order number?")], "30318", []),
        ([agent("Your order number?"), *[customer("hm")] * LOOKBACK], "30318", []),
    ],
)
def test_a_bare_answer_means_what_the_agent_asked_for(earlier, text, expected):
    assert found(text, earlier) == expected


@pytest.mark.parametrize("shop", [r"DW-\d{4}", r"#?DW-\d{4}", r"^DW-\d{4}$", r"(DW-\d{4})?"])
def test_the_shops_pattern_wins(shop):
    text = "Is #DW-2231 the same as order 1042 or DW-998877?"
    assert found(text, order_pattern=re.compile(shop)) == [(Kind.ORDER, "DW-2231")]


def test_the_shops_pattern_is_read_in_lower_case_and_leaves_phones_alone():
    assert found("dw-2231, phone 4155550132", order_pattern=re.compile(r"DW-\d{4}")) == [
        (Kind.ORDER, "dw-2231"),
        (Kind.PHONE, "4155550132"),
    ]


def test_a_repeated_value_is_mentioned_once_as_first_spelled():
    assert found("order ab1234, yes, order #AB1234") == [(Kind.ORDER, "ab1234")]


def test_a_short_message_is_its_own_quote():
    text = " 订单号：１０４２ "
    assert [mention.quote for mention in find_mentions(text)] == [text]


def test_a_long_message_is_quoted_around_the_value():
    text = "等了很久……" * 90 + "订单号：１０４２，" + "ﬁne " * 90
    [mention] = find_mentions(text)
    assert "订单号：１０４２" in mention.quote
    assert mention.quote in text
    assert len(mention.quote) <= 200


FRAGMENTS = [
    "my name is ",
    "I'm ",
    "Ana",
    "我叫",
    "李明",
    "order ",
    "#",
    "１０４２",
    "a@example.org",
    " ",
    "İ",
    "not ",
    "sorry, I meant ",
    "+1 (415) 555-0132",
    "de ",
    "№",
    ",",
    "\0",
    "*",
    "…" * 70,
]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=30).map("".join))
def test_every_value_stands_in_its_quote(text):
    for mention in find_mentions(text, [agent("Your name and order number?")]):
        assert mention.value
        assert mention.quote in text
        assert mention.value in unicodedata.normalize("NFKC", mention.quote)


@pytest.mark.parametrize(
    "unit",
    [
        "1",
        "@",
        " ",
        "a",
        "a-",
        "1-",
        "a@",
        "a.",
        "111 ",
        "1 ",
        "(1)",
        "+1 ",
        "a @ ",
        "my name is de ",
        "order ",
        "I'm A ",
        "我叫李",
        "a@b.co ",
        "\u0301\u0316",
    ],
)
def test_a_long_run_takes_little_time(unit):
    text = "order " + unit * (100_000 // len(unit))
    started = time.process_time()
    find_mentions(text, [agent("Your name and order number?")])
    # Quadratic work at this length takes minutes.
    assert time.process_time() - started < 3
