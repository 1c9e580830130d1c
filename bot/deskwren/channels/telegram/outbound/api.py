"""Making one Bot API call for an outbox entry, and saying what its failure means."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

from telegram import (
    Bot,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    LinkPreviewOptions,
    Message,
    MessageEntity,
)
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from deskwren.channels.telegram.business import Route
from deskwren.channels.telegram.connection import SLOW_DOWN, UNREACHABLE, seconds_asked
from deskwren.channels.telegram.outbound.outbox import Keyboard
from deskwren.errors import TryLater, Undeliverable
from deskwren_storage.repositories.queues.entries import Payload

_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except RetryAfter as error:
        raise TryLater(SLOW_DOWN, seconds_asked(error)) from None
    except ChatMigrated as error:
        raise Undeliverable(f"the group has a new id: set DESKWREN_STAFF_GROUP={error.new_chat_id}") from None
    except (BadRequest, Forbidden) as error:
        raise Undeliverable(error.message) from None
    except TelegramError as error:
        # The library files HTTP 413 under network errors, but no retry makes a file smaller.
        if "entity too large" in str(error).lower():
            raise Undeliverable("it is larger than Telegram accepts") from None
        raise TryLater(UNREACHABLE) from None


def says(error: Undeliverable, *phrases: str) -> bool:
    return any(phrase in str(error).lower() for phrase in phrases)


class Calls:
    """Each raises `TryLater` or `Undeliverable`, and nothing of the library's."""

    def __init__(self, bot: Bot, pace: Callable[[int], Awaitable[None]] | None = None) -> None:
        self.bot = bot
        self._pace = pace

    async def post(self, chat_id: int, payload: Payload, thread_id: int | None = None) -> int:
        """Send text or a file, and return the new message's id."""
        try:
            return await self._post(chat_id, payload, thread_id)
        except Undeliverable as error:
            # A customer can delete the topic in which they wrote.
            if chat_id < 0 or "thread_id" not in payload or not says(error, "thread not found", "topic_"):
                raise
        with explained():
            text = payload.get("fallback", payload.get("text"))
            return (await self._send(chat_id, None, payload | {"thread_id": None}, text)).message_id

    async def _post(self, chat_id: int, payload: Payload, thread_id: int | None) -> int:
        text = payload.get("text")
        async with self._paced(chat_id):
            if entities := MessageEntity.de_list(payload.get("entities", [])):
                # Telegram refuses formatting in many words. Any other refusal comes again below.
                with suppress(BadRequest):
                    return (await self._send(chat_id, thread_id, payload, text, entities)).message_id
            return (await self._send(chat_id, thread_id, payload, payload.get("fallback", text))).message_id

    async def _send(
        self,
        chat_id: int,
        thread_id: int | None,
        payload: Payload,
        text: Any,
        entities: Sequence[MessageEntity] | None = None,
    ) -> Message:
        where: dict[str, Any] = {
            "message_thread_id": thread_id or payload.get("thread_id"),
            "business_connection_id": _connection(payload),
        }
        if payload["op"] == "media":
            caption = {"caption": text, "caption_entities": entities} if text else {}
            sent: Message = await getattr(self.bot, f"send_{payload['kind']}")(
                chat_id, payload["file_id"], **caption, **where
            )
            return sent
        return await self.bot.send_message(
            chat_id,
            text,
            entities=entities,
            reply_markup=_markup(payload.get("keyboard")),
            link_preview_options=_NO_PREVIEW if payload.get("plain") else None,
            **where,
        )

    async def upload(self, chat_id: int, payload: Payload, name: str, data: bytes) -> None:
        async with self._paced(chat_id):
            await self.bot.send_document(
                chat_id,
                data,
                payload["text"],
                filename=name,
                message_thread_id=payload.get("thread_id"),
                business_connection_id=_connection(payload),
            )

    async def edit(self, chat_id: int, message_id: int, text: str) -> None:
        async with self._paced(chat_id):
            await self.bot.edit_message_text(text, chat_id, message_id, link_preview_options=_NO_PREVIEW)

    async def remove_buttons(self, chat_id: int, payload: Payload) -> None:
        with explained():
            await self.bot.edit_message_reply_markup(
                chat_id, payload["message_id"], business_connection_id=_connection(payload)
            )

    @asynccontextmanager
    async def _paced(self, chat_id: int) -> AsyncIterator[None]:
        if self._pace:
            await self._pace(chat_id)
        with explained():
            yield


def _connection(payload: Payload) -> str | None:
    return Route.parse(payload["route"]).connection if "route" in payload else None


def _markup(keyboard: Keyboard | None) -> InlineKeyboardMarkup | None:
    rows = [
        [InlineKeyboardButton(label, callback_data=data) for label, data in row] for row in keyboard or ()
    ]
    return InlineKeyboardMarkup(rows) if rows else None
