"""deskwren's own export: one chat on each line. It keeps its chat ids."""

from collections.abc import Iterator
from dataclasses import replace

from deskwren.memory.facts.proposals import Proposal
from deskwren.memory.facts.readings import Reading
from deskwren.memory.facts.staff_facts import StaffFact
from deskwren.transcripts.entries import (
    Conversation,
    ExportedMemory,
    FileEntry,
    FileMessage,
    Opened,
    ReadOptions,
)
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.readers.common.json_records import Node, outline, records
from deskwren.transcripts.readers.common.labels import NOTE, UNKNOWN, label_of
from deskwren.transcripts.readers.common.model_chats import is_private
from deskwren.transcripts.readers.common.times import JsonTimes
from deskwren_storage.records import Kind, Mark, Rank, Role
from deskwren_storage.repositories.memory.facts import Removal

NAME = "deskwren export"
ORDER = 30


def recognises(source: InputFile) -> bool:
    keys = outline(source)
    if "chat" not in keys:
        return {"messages.role", "messages.text"} <= keys
    return {"role", "text"} <= keys or (
        bool(keys & {"messages", "summary_covers"}) and not keys & {"messages.content", "messages.data"}
    )


def read(source: InputFile, options: ReadOptions) -> Iterator[FileEntry]:
    times = JsonTimes(source, options, "at")
    for record in records(source):
        if not (chat := record.text("chat").strip()):
            raise record.error('there is no "chat": add the id of the chat.')
        if not record.fields.keys() & {"messages", "text", "summary", "facts"}:
            raise record.error('there is no "messages": add the list of the chat\'s messages.')
        conversation = Conversation(chat, "deskwren", chat)
        yield Opened(conversation)
        messages = [record] if "text" in record and "messages" not in record else record.children("messages")
        entries = [_entry(message, conversation, times) for message in messages]
        for entry in entries:
            # A database may hold such a date from an earlier version, and its export must still open.
            if isinstance(entry, FileMessage) and entry.is_in_the_future:
                entry = replace(entry, at=None)
                warning = f"{source.name} has dates in the future. Their messages are kept without them."
                if warning not in options.remarks.warnings:
                    options.remarks.warnings.append(warning)
            yield entry
        covers = record.text("summary_covers") or "0"
        if not covers.isdecimal():
            raise record.error('"summary_covers" is not a count of messages: correct it.')
        exported = ExportedMemory(
            conversation,
            record.text("summary"),
            sum(isinstance(entry, FileMessage) for entry in entries[: int(covers)]),
            _model_facts(record),
            [_removal(one, times) for one in record.children("removed")],
            [_reading(one, times) for one in record.children("model_readings")],
            [_staff_fact(one, times) for one in record.children("staff_facts")],
        )
        if any(
            (
                exported.summary,
                exported.model_facts,
                exported.removed,
                exported.readings,
                exported.staff_facts,
            )
        ):
            yield exported


def _entry(message: Node, conversation: Conversation, times: JsonTimes) -> FileEntry:
    label = NOTE if is_private(message) else label_of(message.word("role"))
    if label is UNKNOWN:
        raise message.error('"role" is neither "customer" nor "agent": correct it.')
    if "text" not in message and not label.left_out:
        raise message.error('there is no "text": add it.')
    marks = message.fields.get("marks") or []
    if not isinstance(marks, list):
        raise message.error('"marks" is not a list: correct it.')
    label = replace(label, marks=frozenset(mark for mark in Mark if mark.value in marks))
    entry = label.entry(conversation, message.word("role"), message.text("text"), times.of(message))
    if isinstance(entry, FileMessage) and entry.role is Role.AGENT:
        return replace(entry, author=message.text("author"))
    return entry


def _model_facts(record: Node) -> list[Proposal]:
    # No rule finds a detail, so one among the facts that is not staff's came from a model.
    details = [
        fact for fact in record.children("facts") if fact.word("kind") == Kind.DETAIL and not fact.word("by")
    ]
    found: dict[tuple[Kind, str], Proposal] = {}
    for fact in (*record.children("model_facts"), *details):
        proposal = Proposal(_kind(fact), fact.text("value"), fact.text("note"), fact.text("label"))
        found.setdefault((proposal.kind, proposal.value), proposal)
    return list(found.values())


def _reading(reading: Node, times: JsonTimes) -> Reading:
    fact = Proposal(
        _kind(reading), reading.text("value"), "", reading.text("label"), reading.text("replaces")
    )
    rank = Rank.__members__.get(reading.word("rank").upper(), Rank.GUESS)
    return Reading(fact, times.of(reading), reading.text("quote"), rank, reading.fields.get("wrong") is True)


def _staff_fact(fact: Node, times: JsonTimes) -> StaffFact:
    if not (at := times.of(fact)):
        raise fact.error('there is no "at": add the time at which staff set the fact.')
    return StaffFact(Proposal(_kind(fact), fact.text("value"), label=fact.text("label")), at)


def _removal(removed: Node, times: JsonTimes) -> Removal:
    if not (at := times.of(removed)):
        raise removed.error('there is no "at": add the time at which the fact was removed.')
    return Removal(_kind(removed), removed.text("value"), at)


def _kind(fact: Node) -> Kind:
    try:
        return Kind(fact.word("kind"))
    except ValueError:
        raise fact.error(f'"kind" is not one of {", ".join(Kind)}: correct it.') from None
