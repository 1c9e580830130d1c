"""Zendesk: an account's export, and the API's tickets, comments and audits."""

from collections import ChainMap
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from deskwren.language.cues import pattern
from deskwren.parsing.html import html_to_text
from deskwren.parsing.tables import header_key
from deskwren.transcripts.entries import Conversation, FileEntry, Opened, ReadOptions
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.readers.common.json_records import Node, outline, records
from deskwren.transcripts.readers.common.labels import AGENT, BOT, CUSTOMER, NOTE, UNKNOWN, Label, label_of
from deskwren.transcripts.readers.common.times import JsonTimes
from deskwren_storage.records import Mark, Role

NAME = "Zendesk"

_SIGNS = frozenset(
    {
        *("requester_id", "requester.id", "ticket.requester_id", "tickets.requester_id", "tickets.requester"),
        *("comments.author_id", "audits.events", "audit.events", "results.requester_id", "plain_body"),
    }
)
_PEOPLE = ("requester", "submitter", "assignee")
_FROM_AUDIT = ("author_id", "created_at", "ticket_id", "via")
_QUOTED_EMAIL = (
    r"(?im)^(?:##- .{5,80} -##|-{2,20} ?<quoted_email.original> ?-{2,20}$"
    r"|.{0,200}<quoted_email.wrote>[:：]\s{1,9}(?P<quote>(?:>.*+\s*+)++))"
)
# Another customer on the ticket, in copy: what they write says nothing of the requester.
_IN_COPY = Label(Role.CUSTOMER, frozenset({Mark.FORWARDED}))

_People = dict[str, Node]


def recognises(source: InputFile) -> bool:
    keys = outline(source)
    return bool(keys & _SIGNS) or {"author_id", "public", "body"} <= keys


def read(source: InputFile, options: ReadOptions) -> Iterator[FileEntry]:
    times = JsonTimes(source, options, "created_at")
    for record in _pages(source):
        people = {user.text("id"): user for user in record.children("users")}
        for ticket, events in _tickets(record):
            yield from _entries(ticket, events, people, times)


def _pages(source: InputFile) -> Iterator[Node]:
    for bare, run in groupby(records(source), lambda record: "author_id" in record):
        if bare:
            items = list(run)
            key = "audits" if "events" in items[0] else "comments"
            yield replace(items[0], fields={key: [item.fields for item in items]})
        else:
            yield from run


def _tickets(record: Node) -> Iterator[tuple[Node, list[Node]]]:
    """Each ticket with its comments and other events, which may lie within it or beside it."""
    listed = [
        *record.children("tickets"),
        *record.children("results"),
        *filter(None, [record.child("ticket")]),
    ]
    if not listed and record.fields.keys() & {"requester", "requester_id", "subject"}:
        yield record, _events(record)
        return
    if not record.fields.keys() & {"tickets", "results", "ticket", "comments", "audits", "audit"}:
        raise record.error("this is neither a ticket nor its comments: correct it, or remove it.")
    beside: dict[str, list[Node]] = {}
    for event in _events(record):
        ticket_id = event.text("ticket_id") or (listed[0].text("id") if len(listed) == 1 else "")
        beside.setdefault(ticket_id, []).append(event)
    for ticket in listed:
        yield ticket, _events(ticket) + beside.pop(ticket.text("id"), [])
    for ticket_id, events in beside.items():
        yield replace(record, fields={"id": ticket_id}), events


def _events(node: Node) -> list[Node]:
    if comments := node.children("comments"):
        return comments
    return [
        replace(event, fields={key: audit.fields.get(key) for key in _FROM_AUDIT} | event.fields)
        for audit in (*node.children("audits"), node.child("audit"))
        for event in audit.children("events")
    ]


def _entries(ticket: Node, events: list[Node], users: _People, times: JsonTimes) -> Iterator[FileEntry]:
    named = [*map(ticket.child, _PEOPLE), *ticket.children("users"), *(one.child("author") for one in events)]
    people = ChainMap({person.text("id"): person for person in named if person}, users)
    authors = [_id_of(event, "author") for event in events]
    end_users = (one for one in authors if one in people and label_of(people[one].word("role")) is CUSTOMER)
    requester = _id_of(ticket, "requester") or next(end_users, "")
    number = ticket.text("id")
    chat = f"zendesk:{requester}" if requester else f"zendesk:ticket-{number}" if number else None
    conversation = Conversation(number or requester or ticket.place, "zendesk", chat)
    yield Opened(conversation)
    if not events and ticket.text("description"):
        # A description repeats the first comment, which may be private if staff opened the ticket.
        author = _id_of(ticket, "submitter") or requester
        public = author == requester and ticket.word("is_public") != "false"
        first = {
            "body": ticket.text("description"),
            "created_at": ticket.text("created_at"),
            "public": public,
        }
        events, authors = [replace(ticket, fields=first)], [author]
    for event, author in zip(events, authors, strict=True):
        person = people.get(author) or replace(event, fields={})
        label = _label(event, author, label_of(person.word("role")), requester)
        text = "" if label.left_out else _text(event)
        speaker = person.text("name") or f"id {author}"
        yield label.entry(conversation, speaker, text, times.of(event), author, event.text("id"))


def _id_of(node: Node, person: str) -> str:
    return node.text(f"{person}_id") or node.child(person).text("id")


def _label(event: Node, author: str, known: Label, requester: str) -> Label:
    if not (header_key(event.text("type")) or "comment").endswith("comment"):
        return Label(left_out="field change")
    if event.word("public") not in ("true", "1", ""):
        return NOTE
    if requester and author == requester:
        return CUSTOMER
    if author == "-1" or event.child("via").word("channel") == "rule":
        return BOT
    if known is CUSTOMER:
        return _IN_COPY
    return AGENT if requester or known.role else UNKNOWN


def _text(comment: Node) -> str:
    text = comment.text("body") or comment.text("plain_body") or html_to_text(comment.text("html_body"))
    text = text.replace("\r\n", "\n")
    for quoted in pattern(_QUOTED_EMAIL).finditer(text):
        # A quote that the writer answers below is part of their message.
        if not quoted["quote"] or quoted.end() == len(text):
            return text[: quoted.start()].strip() or text
    return text
