import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from deskwren.transcripts.errors import TranscriptError
from deskwren_storage.records import Mark, Role
from tests.transcripts.messengers.samples import (
    HTML,
    TELEGRAM,
    account,
    bubble,
    chat,
    conversations,
    entries,
    left_out,
    message,
    page,
    said,
    spoken,
)

BERLIN = ZoneInfo("Europe/Berlin")


def test_a_personal_chat_is_the_customers_and_its_sides_come_from_ids():
    found = said(chat(message(1, 900, "Hello"), message(2, 501, "Hi", **{"from": "Oak & Co"})))
    assert [(one.conversation.chat, one.role, one.id) for one in found] == [
        ("501", Role.AGENT, "1"),
        ("501", Role.CUSTOMER, "2"),
    ]


def test_pieces_of_text_are_joined_and_a_hidden_address_is_kept():
    link = {"type": "text_link", "text": "here", "href": "https://example.org/a"}
    (one,) = said(chat(message(1, 501, [{"type": "email", "text": "zoe@example.org"}, ", or ", link])))
    assert one.text == "zoe@example.org, or here (https://example.org/a)"


@pytest.mark.parametrize(
    ("type", "id", "instead"),
    [
        ("saved_messages", 900, "saved messages"),
        ("verification_codes", 489000, "login codes"),
        ("personal_chat", 777000, "login codes"),
        ("bot_chat", 70, "chat with a bot"),
        ("private_supergroup", 501, "group"),
        ("public_channel", 71, "channel"),
    ],
)
def test_an_accounts_other_chats_are_no_customers(type, id, instead):
    (one,) = conversations(account(chat(message(1, 501, "Code 55123"), type=type, id=id)))
    assert (one.skipped_as, one.chat) == (instead, None)


def test_a_customers_own_export_of_the_bot_goes_under_the_customer():
    found = said(chat(message(1, 900, "Welcome"), message(2, 501, "Hi"), type="bot_chat", id=900))
    assert [(one.conversation.chat, one.role) for one in found] == [
        ("501", Role.AGENT),
        ("501", Role.CUSTOMER),
    ]


def test_the_order_of_keys_does_not_matter():
    export = account(
        chat(message(1, 900, "Private"), type="saved_messages", id=900), chat(message(2, 501, "Hi"))
    )
    assert entries(json.dumps(export, sort_keys=True)) == entries(export)


def test_what_nobody_wrote_is_counted_and_a_forward_is_marked():
    export = chat(
        message(1, 501, "", photo="a.jpg"),
        {"id": 2, "type": "service"},
        {"id": 3, "type": "unsupported"},
        message(4, 501, "Parcel 7", forwarded_from=None),
    )
    assert left_out(export) == ["no text", "service message", "unsupported message"]
    assert [one.marks for one in said(export)] == [{Mark.FORWARDED}]


def test_an_old_exports_time_is_in_the_shops_zone():
    old = message(1, 501, "Hi", date="2025-07-01T12:00:00", date_unixtime=None)
    assert said(chat(old), zone=BERLIN)[0].at == datetime(2025, 7, 1, 10, tzinfo=UTC)


@pytest.mark.parametrize("half", [0xD83D, 0xDE00])
def test_half_an_emoji_does_not_stop_a_file(half):
    (one,) = said(chat(message(1, 501, f"Hi {chr(half)} there 👍\0")))
    assert one.text == "Hi  there 👍"


def test_escaped_emoji_survive_wherever_the_stream_is_cut():
    text = "👍\\ud83d a" * 15_000
    assert said(chat(message(1, 501, text)))[0].text == text


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (TELEGRAM[:-40], "chat 1, near entry 2: the JSON ends too early"),
        (TELEGRAM.replace('"Oh!"', "Oh!"), "chat 1, near entry 2: the JSON is not valid"),
        (TELEGRAM + TELEGRAM, "the JSON is not valid"),
        (chat(message(1, 501, "Hi", date_unixtime="soon")), "near entry 1: its date cannot be read"),
        (account(), "holds no chats"),
        (HTML[:-60], "line 1[0-9]: the page ends too early"),
    ],
    ids=["cut", "invalid", "doubled", "date", "no chats", "cut page"],
)
def test_a_broken_export_is_named_with_the_place_and_the_cause(content, complaint):
    with pytest.raises(TranscriptError, match=f"^export.*{complaint}"):
        entries(content)


def test_a_page_gives_joined_and_forwarded_messages_to_their_sender():
    html = page(bubble(1, "A<br>B &amp; C", "Zoë"), bubble(2, "Parcel 7", forwarded=True), bubble(3, "So?"))
    assert spoken(html) == [("Zoë", "A\nB & C"), ("Zoë", "Parcel 7"), ("Zoë", "So?")]
    assert [bool(one.marks) for one in said(html)] == [False, True, False]
    assert [one.chat for one in conversations(html)] == [None]


def test_a_page_keeps_only_hidden_addresses():
    links = '<a href="https://example.org/a">here</a> <a href="https://example.org">example.org</a>'
    assert said(page(bubble(1, links, "Zoë")))[0].text == "here (https://example.org/a) example.org"


def test_a_pages_winter_offset_is_corrected_in_the_shops_own_zone():
    html = page(bubble(1, "Hi", "Zoë", at="01.07.2025 12:00:00 UTC+01:00"))
    assert said(html, zone=BERLIN)[0].at == datetime(2025, 7, 1, 10, tzinfo=UTC)
    assert said(html)[0].at == datetime(2025, 7, 1, 11, tzinfo=UTC)


@pytest.mark.parametrize(
    ("title", "event", "instead"),
    [("Telegram", "1 May 2025", "login codes"), ("Friends", "Sam invited Zoë", "group")],
)
def test_a_page_of_login_codes_or_of_a_group_is_no_customers(title, event, instead):
    html = page(f'<div class="message service">{event}</div>', bubble(1, "55123", "Sam"), title=title)
    assert conversations(html)[0].skipped_as == instead


@pytest.mark.parametrize("id", ["501", 501.0, " 501 "])
def test_an_id_that_another_tool_has_respelled_is_the_same_customer(id):
    assert entries(chat(message(1, 501, "Hi"), id=id)) == entries(chat(message(1, 501, "Hi")))


def test_a_rich_message_is_read_as_text():
    blocks = [
        {"type": "paragraph", "text": {"type": "plain", "text": text}} for text in ("Order 1042", "is late")
    ]
    exported = chat(message(1, 501, "", rich_message={"blocks": blocks}))
    assert [one.text for one in said(exported)] == ["Order 1042\nis late"]
    html = page(bubble(1, "<p>Order 1042</p><ul><li>is late</li></ul>", "Zoë"))
    for markup in (html, html.replace('class="text"', 'class="rich_message"')):
        assert [one.text for one in said(markup)] == ["Order 1042\n\n- is late"]
