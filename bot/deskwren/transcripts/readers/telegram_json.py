"""Telegram Desktop's `result.json`: one chat, or a whole account."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from deskwren.parsing.rich_text import rich_text
from deskwren.transcripts.entries import Conversation, FileEntry, FileMessage, LeftOut, Opened, ReadOptions
from deskwren.transcripts.errors import MAX_RECORD_BYTES, TranscriptError
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.readers.common.json_stream import BrokenJson, JsonStream
from deskwren_storage.records import Mark, Role

NAME = "Telegram JSON"
ORDER = 20

_SIGNS = re.compile(
    r'"(?:date_unixtime|text_entities|personal_information)"\s*:'
    r'|"type"\s*:\s*"(?:personal_chat|bot_chat|saved_messages|(?:private|public)_(?:group|supergroup|channel))"'
    r'|"(?:left_)?chats"\s*:\s*\{\s*"(?:about|list)"|"from_id"\s*:\s*"user\d'
    r'|\A\s*\{\s*"about"\s*:\s*"[^"]*Telegram'
)
_LOGIN_CODES = ("777000", "489000")
_OTHER_CHATS = {
    "saved_messages": "saved messages",
    "verification_codes": "login codes",
    "replies": "replies",
    "group": "group",
    "supergroup": "group",
    "channel": "channel",
    "bot_chat": "chat with a bot",
}


def recognises(source: InputFile) -> bool:
    return source.head.lstrip().startswith("{") and bool(_SIGNS.search(source.head))


def read(source: InputFile, options: ReadOptions) -> Iterator[FileEntry]:
    walk = _Walk(source)
    conversation = Conversation("", "telegram")
    for chat, message in walk.messages():
        if message is None:
            conversation = _conversation(chat if chat.is_described else walk.described[chat.number])
            yield Opened(conversation)
            continue
        try:
            yield _entry(message, conversation, options)
        except (ValueError, OverflowError, OSError):
            raise walk.error("its date cannot be read: export the chat again.") from None
        except (TypeError, AttributeError):
            raise walk.error("its text is not as Telegram writes it: export the chat again.") from None


@dataclass(slots=True)
class _Chat:
    number: int
    in_account: bool
    fields: dict[str, Any] = field(default_factory=dict)
    other_side: str = ""
    """The id of the first sender who is not the one that the chat is named for."""

    @property
    def id(self) -> str:
        return _user(self.fields.get("id"))

    @property
    def kind(self) -> str:
        return str(self.fields.get("type") or "").strip().lower()

    @property
    def is_customers_bot_chat(self) -> bool:
        return self.kind == "bot_chat" and not self.in_account

    @property
    def is_described(self) -> bool:
        """Telegram describes a chat before its messages; a tool that sorts the keys does not."""
        named = "name" in self.fields or self.kind in _OTHER_CHATS
        return bool(self.id and self.kind and named) and not self.is_customers_bot_chat


class _Walk:
    """One pass through the file, which knows how far it has come."""

    def __init__(self, source: InputFile) -> None:
        self._source = source
        self._chats = 0
        self._message = 0

    def messages(self) -> Iterator[tuple[_Chat, dict[str, Any] | None]]:
        """Each chat with None, and then with each of its messages."""
        with self._source.text() as text:
            try:
                stream = JsonStream(text, MAX_RECORD_BYTES)
                for _ in stream.documents():
                    yield from self._chat(stream, in_account=False)
            except BrokenJson as broken:
                raise self.error(str(broken)) from None
        if not self._chats:
            raise self.error("this Telegram export holds no chats: export again, with personal chats ticked.")

    @cached_property
    def described(self) -> dict[int, _Chat]:
        """Every chat as it is known at its end, which takes a pass of its own."""
        chats = {}
        for chat, message in _Walk(self._source).messages():
            chats[chat.number] = chat
            if message and not chat.other_side and (sender := _user(message.get("from_id"))) != chat.id:
                chat.other_side = sender
        return chats

    def error(self, cause: str) -> TranscriptError:
        place = f"chat {self._chats:,}, near entry {self._message or 1:,}" if self._chats else "at its start"
        return TranscriptError(self._source.name, cause, place)

    def _chat(self, stream: JsonStream, in_account: bool) -> Iterator[tuple[_Chat, dict[str, Any] | None]]:
        chat = _Chat(self._chats + 1, in_account)
        for key in stream.keys():  # noqa: SIM118 - not a dict
            if key == "messages":
                self._chats, self._message = chat.number, 0
                yield chat, None
                for self._message in stream.items():
                    message = stream.take()
                    if not isinstance(message, dict):
                        raise BrokenJson("a message was expected here: export the chat again.")
                    yield chat, message
            elif key in ("name", "type", "id"):
                chat.fields[key] = stream.take()
            elif key in ("chats", "left_chats") and not in_account:
                yield from self._listed_chats(stream)
            else:
                stream.skip()

    def _listed_chats(self, stream: JsonStream) -> Iterator[tuple[_Chat, dict[str, Any] | None]]:
        for key in stream.keys():  # noqa: SIM118 - not a dict
            if key == "list":
                for _ in stream.items():
                    yield from self._chat(stream, in_account=True)
            else:
                stream.skip()


def _conversation(chat: _Chat) -> Conversation:
    key = chat.id or f"#{chat.number}"
    if chat.id in _LOGIN_CODES and chat.kind in ("personal_chat", "bot_chat", ""):
        instead = "login codes"
    elif chat.is_customers_bot_chat:
        return Conversation(key, "telegram", chat.other_side or None)
    elif chat.kind == "personal_chat":
        return Conversation(key, "telegram", chat.id or None)
    elif not chat.kind:
        return Conversation(key, "telegram")
    else:
        instead = _OTHER_CHATS.get(chat.kind.removeprefix("private_").removeprefix("public_"), "other chat")
    return Conversation(f"{chat.kind}:{key}", "telegram", skipped_as=instead)


def _entry(
    message: dict[str, Any], conversation: Conversation, options: ReadOptions
) -> FileMessage | LeftOut:
    kind = str(message.get("type") or "message").strip().lower()
    if kind != "message" and not message.get("rich_message"):
        return LeftOut(conversation, "service message" if kind == "service" else "unsupported message")
    sender = str(message.get("from_id") or "")
    role = None
    if conversation.chat and sender:
        role = Role.CUSTOMER if _user(sender) == conversation.chat else Role.AGENT
    return FileMessage(
        conversation,
        speaker=str(message.get("from") or sender or "Deleted Account"),
        text=_written(message),
        at=_time(message, options),
        role=role,
        speaker_id=sender or None,
        id=str(message["id"]) if message.get("id") is not None else None,
        marks=frozenset({Mark.FORWARDED} if "forwarded_from" in message else ()),
    )


def _user(value: object) -> str:
    """The number in `123`, `"123"` or `"user123"`, as text."""
    digits = str(value).strip().lower().removeprefix("user").removesuffix(".0")
    return digits if digits.isascii() and digits.isdigit() else ""


def _written(message: dict[str, Any]) -> str:
    rich = rich_text(message.get("rich_message") or {})
    return rich or _text(message.get("text") or message.get("text_entities") or "")


def _text(text: Any) -> str:
    if isinstance(text, list):
        return "".join(piece if isinstance(piece, str) else _piece(piece) for piece in text)
    return _piece(text) if isinstance(text, dict) else str(text)


def _piece(piece: dict[str, Any]) -> str:
    text, address = str(piece.get("text") or ""), piece.get("href")
    return f"{text} ({address})" if address and address != text else text


def _time(message: dict[str, Any], options: ReadOptions) -> datetime | None:
    if seconds := message.get("date_unixtime"):
        return datetime.fromtimestamp(int(seconds), UTC)
    if not message.get("date"):
        return None
    at = datetime.fromisoformat(str(message["date"]))
    return at if at.tzinfo else at.replace(tzinfo=options.zone)
