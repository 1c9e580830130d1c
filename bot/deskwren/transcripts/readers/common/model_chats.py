"""What logs of chats with a language model share: typed content, and often no customer id."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, groupby, islice

from deskwren.transcripts.entries import Conversation, FileEntry, Opened, ReadOptions
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.readers.common.json_records import Node, records
from deskwren.transcripts.readers.common.labels import CUSTOMER, NOTE, SYSTEM, TOOL, Label, label_of
from deskwren.transcripts.readers.common.times import JsonTimes

TIME_KEYS = ("at", "timestamp", "created_at", "time", "date")
_ID_KEYS = (
    "chat",
    *(
        f"{name}{gap}id"
        for name in ("chat", "conversation", "session", "thread", "customer", "user")
        for gap in ("_", "")
    ),
)
# Open models put these into the text itself.
_HIDDEN_MARKUP = re.compile(r"<(think|thinking|tool_call|tool_response)>.*?(?:</\1>\s*|\Z)", re.DOTALL)
_TEXT_PARTS = ("text", "input_text", "output_text", "refusal", "")


@dataclass(frozen=True, slots=True)
class LoggedMessage:
    speaker: str
    label: Label
    text: str
    at: datetime | None = None


def identity_of(node: Node) -> str:
    return next(filter(None, (node.text(key).strip() for key in _ID_KEYS)), "")


def chats_in(
    source: InputFile, options: ReadOptions, turn: Callable[[Node, JsonTimes], LoggedMessage]
) -> Iterator[tuple[str, list[LoggedMessage]]]:
    """A chat is an object with `messages`, or a run of bare messages."""
    times = JsonTimes(source, options, *TIME_KEYS)
    last = (False, 0, "")

    def run_of(record: Node) -> tuple[bool, int, str]:
        nonlocal last
        run = ("messages" in record, record.array, identity_of(record))
        # A log may give the user's id only with the user's own messages.
        by_customer = label_of(record.word("role") or record.word("type")) is CUSTOMER
        if run != (False, last[1], "") or last[0] or by_customer:
            last = run
        return last

    runs = groupby(records(source), run_of)
    for (whole_chats, _, identity), run in runs:
        chats = (record.children("messages") for record in run) if whole_chats else iter([list(run)])
        for messages in chats:
            yield identity, [turn(message, times) for message in messages]


def is_private(message: Node) -> bool:
    fields = message.fields
    flagged = True in (fields.get("private"), fields.get("internal")) or fields.get("public") is False
    return flagged or fields.get("channel") == "analysis"


def turn_of(message: Node, speaker: str, role: str, at: datetime | None) -> LoggedMessage:
    label = NOTE if is_private(message) else label_of(role)
    if label.left_out:
        return LoggedMessage(speaker, Label(left_out="system prompt") if label is SYSTEM else label, "")
    content = message.fields.get("content")
    parts = content if isinstance(content, list) else [content]
    texts, calls = [], bool(message.fields.get("tool_calls") or message.fields.get("function_call"))
    for part in parts:
        if not isinstance(part, dict):
            texts.append("" if part is None else str(part))
        elif (kind := (node := Node(part, message.file, message.place)).word("type")) in _TEXT_PARTS:
            texts.append(node.text("text") or node.text("refusal"))
        else:
            calls = calls or "tool" in kind or "function" in kind
    text = "\n".join(filter(None, texts)) or message.text("refusal")
    text, cuts = _HIDDEN_MARKUP.subn("", text)
    return LoggedMessage(speaker, TOOL if (calls or cuts) and not text.strip() else label, text, at)


def entries_of(system: str, chats: Iterable[tuple[str, Sequence[LoggedMessage]]]) -> Iterator[FileEntry]:
    """Each chat comes with its id, if it has one.

    Where a file holds several, one with no id is named by its content: the same on every import, and
    unlike any other file's. A lone one is left for the operator to name.
    """
    rest = iter(chats)
    first = list(islice(rest, 2))
    seen: Counter[str] = Counter()
    for identity, turns in chain(first, rest):
        key = identity
        if not key:
            content = json.dumps([(turn.label.role, turn.text) for turn in turns if not turn.label.left_out])
            key = hashlib.sha256(content.encode()).hexdigest()[:16]
            seen[key] += 1
            key += f"-{seen[key]}" if seen[key] > 1 else ""
        conversation = Conversation(key, system, f"{system}:{key}" if identity or len(first) > 1 else None)
        yield Opened(conversation)
        for turn in turns:
            yield turn.label.entry(conversation, turn.speaker, turn.text, turn.at)
