from datetime import UTC, datetime

import pytest

from deskwren.transcripts.errors import TranscriptError
from deskwren_storage.records import Role
from tests.transcripts.messengers.samples import CHINESE, PLAIN, entries, left_out, said, spoken


def test_names_alone_say_nothing_of_sides():
    assert spoken(PLAIN) == [
        ("Zoë", "The café table wobbles.\nOrder number: 2023ABCD"),
        ("Sam", "Which leg?"),
        ("Zoë", "The left one."),
    ]
    assert {one.role for one in said(PLAIN)} == {None}


def test_chinese():
    assert [(one.role, one.text) for one in said(CHINESE)] == [
        (Role.CUSTOMER, "你好，我的桌子坏了\n订单号：2023ABCD"),
        (Role.AGENT, "好的，马上为您处理"),
        (Role.CUSTOMER, "谢谢"),
    ]


@pytest.mark.parametrize(
    "layout",
    [
        "2025-03-21 09:14 {}: Hi: you",
        "[2025-03-21 09:14:00] {}：Hi: you",
        "{} (21/03/2025 9:14 AM): Hi: you",
        "2025年3月21日 09:14 {}：Hi: you",
        "{} 2025-03-21 09:14:00: Hi: you",
    ],
)
def test_a_time_before_or_after_the_name(layout):
    found = said("\n".join(map(layout.format, ["Zoë", "Sam"])))
    at = datetime(2025, 3, 21, 9, 14, tzinfo=UTC)
    assert [(one.speaker, one.text, one.at) for one in found] == [
        ("Zoë", "Hi: you", at),
        ("Sam", "Hi: you", at),
    ]


@pytest.mark.parametrize("layout", ["[09:14] {}: Hi", "9:14 PM {}: Hi", "**{}:** Hi", "{}:Hi", "{} : Hi"])
def test_other_layouts_have_no_date(layout):
    found = said("\n".join(map(layout.format, ["Zoë", "Sam"])))
    assert [(one.speaker, one.text, one.at) for one in found] == [("Zoë", "Hi", None), ("Sam", "Hi", None)]


@pytest.mark.parametrize(
    "more",
    [
        "https://example.org/a",
        "Come at 10:30 please",
        "Here is the thing: it broke",
        "1. Leg: loose",
        "My details:\nFloor: 3",
        "我想问一下这个问题：多少钱",
        "Thanks :)",
        "Email: a@example.org\nEmail: b@example.org",
    ],
)
def test_a_colon_inside_a_message_makes_no_speaker(more):
    assert spoken(f"{PLAIN}{more}\n")[2:] == [("Zoë", f"The left one.\n{more}")]


def test_letter_case_makes_no_second_speaker():
    assert [speaker for speaker, _ in spoken("Zoë: a\nSam: b\nZOË: c\n")] == ["Zoë", "Sam", "Zoë"]


def test_prompts_notes_and_tools_are_left_out():
    log = "System: Be brief.\nNever refund.\nHuman: Hi\nInternal note: rude\nTool: {}\nSam (agent): Hello\n"
    assert [(one.role, one.text) for one in said(log)] == [(Role.CUSTOMER, "Hi"), (Role.AGENT, "Hello")]
    assert left_out(log) == ["system", "private note", "tool traffic"]


def test_a_letterhead_is_a_title():
    titled = "Support transcript\nDate: 21 March 2025\n\n" + PLAIN
    assert (said(titled), left_out(titled)) == (said(PLAIN), ["title"])


@pytest.mark.parametrize(
    "text",
    [
        "Dear Sam,\nthe table came.\n",
        "host: a\nport: 1\ndebug: no\nretries: 2\n",
        "host: a\nuser: b\nport: 1\ndebug: no\n",
    ],
)
def test_other_text_is_unknown(text):
    with pytest.raises(TranscriptError, match="not a transcript"):
        entries(text)


def test_a_decomposed_accent_or_a_trailing_space_changes_nothing():
    assert entries(PLAIN.replace("ë", "e\u0308", 1).replace("\n", " \n")) == entries(PLAIN)
