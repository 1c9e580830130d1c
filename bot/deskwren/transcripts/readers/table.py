"""CSV and TSV: a message on each row, or an input with its output."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import islice
from unicodedata import normalize

from deskwren.parsing.html import html_to_text
from deskwren.parsing.tables import Row
from deskwren.transcripts.entries import Conversation, FileEntry, ReadOptions
from deskwren.transcripts.errors import TranscriptError, Unclear
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.readers.common.columns import opened_table, plain_id, truth
from deskwren.transcripts.readers.common.json_records import outline
from deskwren.transcripts.readers.common.labels import (
    AGENT,
    BOT,
    CUSTOMER,
    NOTE,
    UNKNOWN,
    Label,
    label_of,
    opens_as_a_note,
)
from deskwren.transcripts.readers.common.times import Times
from deskwren.transcripts.readers.common.tweets import Threads, tweet_text
from deskwren_storage.records import Role

NAME = "CSV or TSV"
ORDER = 80

_SAMPLE_ROWS = 200
_LABELLED = ("role", "kind", "second kind", "third kind", "speaker")
_CLOCK_ALONE = re.compile(r"\D{0,3}\d\d?:\d\d(?::\d\d)?\D{0,6}")
_HTML_BODY = re.compile(r"<(?:p|div)[\s>].*</(?:p|div)>", re.DOTALL)
_SPEECH = re.compile(r": |：")


def recognises(source: InputFile) -> bool:
    if outline(source):
        return False
    if _has_columns(source, {}, paired=False) or _has_columns(source, {}, paired=True):
        return True
    # With other headers it is still a table: the operator can name them.
    return any(_is_grid(source.head, separator) for separator in ",;\t|")


def _has_columns(source: InputFile, named: Mapping[str, str], *, paired: bool) -> bool:
    with suppress(Unclear), opened_table(source, named, paired=paired):
        return True
    return False


def _is_paired(source: InputFile, named: Mapping[str, str]) -> bool:
    """Whether each row has a question and its answer. Where the headers allow both, the first rows tell."""
    if named.keys() & {"input", "output"}:
        return True
    if not _has_columns(source, named, paired=True):
        return False
    if not _has_columns(source, named, paired=False):
        return True
    with opened_table(source, named, paired=True) as table:
        rows = list(islice(table.rows, _SAMPLE_ROWS))
    chats = [row["chat"] for row in rows if row["chat"]]
    sides = {label_of(row[column]).role for row in rows for column in _LABELLED}
    flags = {row[column] for row in rows for column in ("inbound", "outbound")} - {""}
    # Beside a message on each row, a "reply" or a "resolution" is an id or a status.
    worded = any(" " in row["output"] or not row["output"].isascii() for row in rows)
    return worded and len(set(chats)) == len(chats) and Role.AGENT not in sides and len(flags) < 2


def _is_grid(head: str, separator: str) -> bool:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(filter(any, csv.reader(io.StringIO(head), delimiter=separator)), 30))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or head.lstrip().startswith("<"):
        return False
    width, count = widths.most_common(1)[0]
    header = next(row for row in rows if len(row) == width)
    named = all(len(cell) <= 40 and not _SPEECH.search(cell) for cell in header)
    spoken = sum(bool(_SPEECH.search(row[0])) for row in rows)
    return (
        named
        and not header[0].startswith(('{"', '[{"'))
        and count >= max(2, len(rows) / 2)
        and spoken < len(rows) / 2
    )


def read(source: InputFile, options: ReadOptions) -> Iterator[FileEntry]:
    return _TableReader(source, options).entries()


class _TableReader:
    def __init__(self, source: InputFile, options: ReadOptions) -> None:
        self._source, self._options = source, options
        self._paired = _is_paired(source, options.columns)
        self._times = Times(source.name, options, lambda: map(_time, self._rows()))

    def entries(self) -> Iterator[FileEntry]:
        conversation = Conversation("", "csv")
        for row in self._rows():
            place = f"row {row.number}"
            if self._paired:
                conversation = self._conversation(row, conversation)
                at = self._times.read(_time(row), place)
                hidden = self._label(row)
                for side, label in (("input", CUSTOMER), ("output", AGENT)):
                    yield (hidden if hidden.left_out else label).entry(conversation, side, row[side], at)
                continue
            text, message_id = _text(row), ""
            if {"tweet", "parent", "inbound"} <= row.columns.keys() and "chat" not in row.columns:
                if not row["tweet"]:
                    raise TranscriptError(self._source.name, "the tweet has no id: fill it in.", place)
                conversation = self._threads.conversation_of(row)
                text, message_id = tweet_text(text), row["tweet"]
            else:
                conversation = self._conversation(row, conversation)
            label = self._label(row)
            speaker = normalize("NFC", row["speaker"] or row["role"] or label.role or row["kind"])
            stored = text and not label.left_out
            if stored and not speaker:
                raise TranscriptError(self._source.name, "the message has no speaker: fill it in.", place)
            at = self._times.read(_time(row), place) if stored else None
            yield label.entry(conversation, speaker, text, at, self._person(row, label), message_id)

    def _rows(self) -> Iterator[Row]:
        with opened_table(self._source, self._options.columns, paired=self._paired) as table:
            self._options.remarks.columns = table.described_columns()
            yield from table.rows

    def _conversation(self, row: Row, last: Conversation) -> Conversation:
        if key := plain_id(row["chat"]) if "chat" in row.columns else self._customer(row):
            return last if key == last.key else Conversation(key, "csv", f"csv:{key}")
        if pair := _pair(row):
            return Conversation(pair, "csv")
        if "chat" in row.columns and (row["text"] or row["input"] or row["output"]):
            cause = "the message names no conversation: fill that cell in."
            raise TranscriptError(self._source.name, cause, f"row {row.number}")
        return last

    def _customer(self, row: Row) -> str:
        """Whose conversation a row is in, where no column has the conversation's id."""
        return _party(row, self._label(row)) if self._split_by_customer else ""

    def _person(self, row: Row, label: Label) -> str:
        """Tells apart the customers of a table that cannot be split, so that the operator is warned."""
        return plain_id(row["person"]) if label is CUSTOMER and "chat" not in row.columns else ""

    @cached_property
    def _split_by_customer(self) -> bool:
        """Whether the table has several customers, and the shop's rows also say which one they are for."""
        customers, answered = set[str](), set[str]()
        for row in self._rows():
            if not row.columns.keys() & {"person", "recipient"}:
                return False
            label = self._label(row)
            if not label.left_out:
                if not (party := _party(row, label)):
                    return False
                (answered if label.role is Role.AGENT else customers).add(party)
                if label is UNKNOWN and not self._paired:
                    return False
        return len(customers) > 1 and (not answered or not answered.isdisjoint(customers))

    def _label(self, row: Row) -> Label:
        words = [row[column] for column in _LABELLED if column in row.columns]
        labels = [
            AGENT if word.lower() == "user" and self._users_are_staff else label_of(word) for word in words
        ]
        if (inbound := truth(row["inbound"])) is not None:
            labels.insert(0, CUSTOMER if inbound else AGENT)
        elif (outbound := truth(row["outbound"])) is not None:
            labels.insert(0, AGENT if outbound else CUSTOMER)
        label = next((one for one in labels if one.role), UNKNOWN)
        if _is_private(row, label):
            return NOTE
        if hidden := next((one for one in labels if one.left_out), None):
            return hidden
        return BOT if label is AGENT and BOT in labels else label

    @cached_property
    def _threads(self) -> Threads:
        return Threads(self._rows())

    @cached_property
    def _users_are_staff(self) -> bool:
        """Some help desks call the customer a contact, and a member of staff a user."""
        words = set()
        for row in self._rows():
            word = row["role"] or row["speaker"]
            if label_of(word) is AGENT:
                return False
            words.add(word.lower() == "contact")
        return True in words


def _pair(row: Row) -> str:
    """Who writes to whom, where that is all that a table says of its conversations and its sides."""
    names = sorted([row["speaker"].casefold(), row["recipient"].casefold()])
    if not all(names) or row.columns.keys() & {"chat", "role", "inbound", "outbound", "kind"}:
        return ""
    return "" if CUSTOMER in map(label_of, names) else "\n".join(names)


def _party(row: Row, label: Label) -> str:
    if "recipient" in row.columns and "speaker" in row.columns:
        return plain_id(row["recipient" if label.role is Role.AGENT else "speaker"])
    return plain_id(row["person"])


def _is_private(row: Row, label: Label) -> bool:
    """A doubtful row counts as private, because an imported note could reach the customer."""
    private, public = row["private"], row["public"]
    if private and truth(private) is not False and private.lower() != "public":
        return True
    if label is not CUSTOMER and opens_as_a_note(_text(row)):
        return True
    if "public" not in row.columns or truth(public) or public.lower() == "public":
        return False
    return bool(public) or label is not CUSTOMER


def _text(row: Row) -> str:
    """Help desks export a body as the HTML that they store."""
    text = row["text"]
    return html_to_text(text) if _HTML_BODY.fullmatch(text) else text


def _time(row: Row) -> str:
    day, clock = row["time"], row["clock"]
    if _CLOCK_ALONE.fullmatch(day):
        return ""
    if not day or not clock or ":" in day:
        return day
    return f"{day} {clock}" if _CLOCK_ALONE.fullmatch(clock) else clock if ":" in clock else day
