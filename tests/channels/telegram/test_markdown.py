import random
import re

import pytest

from deskwren.channels.telegram.outbound.markdown import formatted
from deskwren.text.splitting import pieces, utf16_length
from tests.doubles.content import text_fields


def covered(message, entity):
    start = 2 * entity["offset"]
    return message["text"].encode("utf-16-le")[start : start + 2 * entity["length"]].decode("utf-16-le")


def styles(*messages):
    return [(entity["type"], covered(one, entity)) for one in messages for entity in one["entities"]]


def accepted(markdown, tail=""):
    messages = [message.payload() for message in formatted(markdown, tail)]
    for message in messages:
        text_fields(message)
        fallback = message.get("fallback", message["text"])
        text_fields({"text": fallback})
        assert utf16_length(message["text"]) <= utf16_length(fallback) <= 4096
        assert len(message["entities"]) <= 100
    return messages


@pytest.mark.parametrize(
    "text",
    [
        "snake_case and other_snake_case",
        "__init__ calls __set_name__ in __main__.py",
        "Write to ana_b_c@example.org or _ana_@example.org",
        "https://example.org/_a_/b_c?x=_y_&copy=1&z=*a*",
        "2*3*4 and 2 * 3 * 4 and 2**3**4 and (1+2)*3*(4+5)",
        "长*宽*高 30*20*10",
        "a lone * and another*, terms* apply",
        "*",
        "* * *",
        "*.jpg or photo.*",
        "**** **** **** 4242, 138****5678, a***@e***.org, a**b@e**.org",
        "**never closed",
        "<b and <b>bold</b> <script>x</script> <!-- note -->",
        r"C:\Users\_ana_\*.txt and \\server\share\#1",
        r"¯\_(ツ)_/¯",
        "&amp; &lt; &#35; AT&T",
        "3. third\n7. seventh\n7) again\n   1. inner",
        "one\ntwo\n\n    indented",
        "#1042 has shipped\n# 1043 has not\n# of items: 2",
        "> 5 kg costs more\n>10 kg is refused",
        "Total\n- 5.00\n+ 2.00\n---",
        "~5 days, 3~5 or ~7",
        "[1]: https://example.org/terms",
        "[card ending 4242] and [x]",
        "[run](javascript:alert(1)) [file](file:///a) [page](/returns) [none](https://)",
        "```",
        "[]()",
    ],
)
def test_what_only_looks_like_markup_arrives_as_written(text):
    assert accepted(text) == [{"op": "text", "text": text, "entities": []}]


@pytest.mark.parametrize(
    ("markdown", "text", "expected"),
    [
        (
            "😀 **a** *b* _c_ `d_*`",
            "😀 a b c d_*",
            [("bold", "a"), ("italic", "b"), ("italic", "c"), ("code", "d_*")],
        ),
        ("***both***", "both", [("bold", "both"), ("italic", "both")]),
        ("**a_b@example.org**.", "a_b@example.org.", [("bold", "a_b@example.org")]),
        ("**3**-**5**kg", "3-5kg", [("bold", "3"), ("bold", "5")]),
        ("**注意：**订单**1042**已发货", "注意：订单1042已发货", [("bold", "注意："), ("bold", "1042")]),
        ("_see __init__ now_", "see __init__ now", [("italic", "see __init__ now")]),
        ("## **Returns** in C#", "Returns in C#", [("bold", "Returns in C#")]),
        ("- one\r\n  * two", "• one\n  • two", []),
        (r"ana\_b \*not\*", "ana_b *not*", []),
        ("> a\n> b\nc", "a\nb\nc", [("blockquote", "a\nb")]),
        ("```sh\n**a**\n```\nb", "**a**\nb", [("pre", "**a**")]),
        ("See\n```Order 1042\nis open", "See\nOrder 1042\nis open", [("pre", "Order 1042\nis open")]),
        ("| A | B |\n|--|:-:|\n| 1 | `2` | 3 |", "A | B\n1 | 2 | 3", [("bold", "A | B"), ("code", "2")]),
        ('[`a`](tg://user?id=1 "Ana")', "a (Ana)", [("text_link", "a")]),
        ("![lamp](https://example.org/l.png)", "lamp", [("text_link", "lamp")]),
        ("[ ](https://example.org)", " https://example.org", []),
        ("a\0b\ud83d", "ab\ufffd", []),
    ],
)
def test_markup_becomes_entities(markdown, text, expected):
    [message] = accepted(markdown)
    assert message["text"] == text
    assert sorted(styles(message)) == sorted(expected)


def test_the_fallback_keeps_addresses_and_what_was_struck_out():
    [message] = accepted("~~20~~ 15 at [our shop](https://example.org/a_b).")
    assert message["text"] == "20 15 at our shop."
    assert message["entities"][1]["url"] == "https://example.org/a_b"
    assert message["fallback"] == "~~20~~ 15 at our shop (https://example.org/a_b)."


def test_our_own_text_is_never_parsed_even_after_an_open_fence():
    [message] = accepted("```\ncode\n", "**Ana** [a](https://example.org)")
    assert message["text"] == "code\n\n**Ana** [a](https://example.org)"
    assert styles(message) == [("pre", "code")]


def test_nothing_blank_is_sent():
    assert formatted(" \n\u200b") == []
    assert [message["text"] for message in accepted("", "Ours")] == ["Ours"]
    assert [message["text"] for message in accepted("a" + "\n" * 9000 + "b")] == ["a", "b"]


def test_a_long_reply_is_split_between_sentences_and_keeps_its_style():
    text = " ".join(f"Parcel {number} 📦 is on its way." for number in range(330))
    messages = accepted(f"**{text}**")
    assert len(messages) == 3
    assert " ".join(message["text"] for message in messages) == text
    assert all(message["text"].endswith("way.") for message in messages)
    assert styles(*messages) == [("bold", message["text"]) for message in messages]


def test_no_entity_or_address_is_lost_to_a_limit():
    assert styles(*accepted("**a** " * 350)) == [("bold", "a")] * 350
    urls = [f"https://example.org/{number}/{'x' * 30 * number}" for number in range(150)]
    messages = accepted(" ".join(f"[here]({url})" for url in urls))
    plain = "".join(message.get("fallback", message["text"]) for message in messages)
    assert re.findall(r"\((.*?)\)", plain) == urls


@pytest.mark.parametrize(
    "symbol", ["👨‍👩‍👧‍👦", "👍🏽", "🇧🇷", "1️⃣", "e\u0301", "🏴\U000e0067\U000e0062\U000e007f"]
)
def test_no_symbol_is_cut_in_two(symbol):
    for limit in range(12, 40):
        assert {part.replace(symbol, "") for part in pieces(symbol * 30, limit, utf16_length)} == {""}


def test_a_list_number_stays_with_its_item():
    assert pieces("1. Pack the lamp\n2. Print the label", 24) == ["1. Pack the lamp\n", "2. Print the label"]


SIGNS = [
    *"*_~`[]()<>#|\\!&-.\"' \n\t",
    *[
        "**",
        "__",
        "~~",
        "```",
        "\n```\n",
        "\n\n",
        "\n> ",
        "\n# ",
        "\n- ",
        "\n|-|-|\n",
        "](",
        "![",
        ". ",
        "。",
    ],
    *["\0", "\ud83d", "\r\n", "\u200f", " **", "** ", " _", "_ "],
]
WORDS = ["Lamp", "Заказ", "订单", "😀", "👩‍🍳", "1042"]


@pytest.mark.parametrize("seed", range(150))
def test_any_output_arrives_complete_in_pieces_that_telegram_accepts(seed):
    chance = random.Random(seed)
    signs = chance.sample(SIGNS, chance.randint(1, len(SIGNS)))
    parts, urls = ["Hello "], []
    for number in range(chance.choice([5, 50, 3000])):
        parts.append(chance.choice(signs if chance.random() < 0.6 else WORDS))
        if chance.random() < 0.02:
            urls.append(f"tg://x{number}{'x' * chance.choice([1, 40, 900])}z")
            parts.append(f" [Lamp]({urls[-1]}) ")
    markdown = "".join(parts)

    messages = accepted(markdown, "*Ours*")

    def content(text):
        return re.findall(r"[^\W_]|[😀👩🍳]", re.sub(r"tg://x\d+x+z", "", text))

    plain = "".join(message.get("fallback", message["text"]) for message in messages)
    assert content("".join(message["text"] for message in messages)) == content(markdown + "Ours")
    assert [url for url in urls if url not in plain] == []
    assert plain.endswith("*Ours*")
