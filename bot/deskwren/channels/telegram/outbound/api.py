"""Making one Bot API call for an outbox entry, and saying what its failure means."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import replace
from typing import Any

from telegram import (
    Bot,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    KeyboardButton,
    LinkPreviewOptions,
    Message,
    MessageEntity,
    ReplyKeyboardMarkup,
)
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from deskwren.channels.telegram.business import Route
from deskwren.channels.telegram.connection import SLOW_DOWN, UNREACHABLE, seconds_asked
from deskwren.channels.telegram.outbound.outbox import Export, Keyboard, Media, OutboxOp, RemoveButtons, Text
from deskwren.errors import TryLater, Undeliverable

_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)


@contextmanager
def delivery_errors() -> Iterator[None]:
    """Turn the library's errors into `TryLater` or `Undeliverable`."""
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


def error_mentions(error: Undeliverable, *phrases: str) -> bool:
    return any(phrase in str(error).lower() for phrase in phrases)


class BotApi:
    """Bot API calls. A failure raises `TryLater` or `Undeliverable`, never the library's own errors."""

    def __init__(self, bot: Bot, pace: Callable[[int], Awaitable[None]] | None = None) -> None:
        self.bot = bot
        self._pace = pace

    async def reserve(self, chat_id: int) -> "BotApi":
        """Wait until one message may go to the chat, and return an API that sends it at once."""
        async with self._paced(chat_id):
            return BotApi(self.bot)

    async def post(self, chat_id: int, message: Text | Media) -> int:
        """Send it, and return the new message's id."""
        try:
            async with self._paced(chat_id):
                if message.entities:
                    # Telegram's refusals of formatting have many wordings. Any other refusal recurs below.
                    with suppress(BadRequest):
                        return await self._send(chat_id, message, MessageEntity.de_list([*message.entities]))
                return await self._send(chat_id, message)
        except Undeliverable as error:
            # A customer can delete the topic in which they wrote.
            if (
                chat_id < 0
                or not message.thread_id
                or not error_mentions(error, "thread not found", "topic_")
            ):
                raise
        with delivery_errors():
            return await self._send(chat_id, replace(message, thread_id=None))

    async def _send(
        self, chat_id: int, message: Text | Media, entities: Sequence[MessageEntity] | None = None
    ) -> int:
        text = message.text if entities else message.unformatted
        if isinstance(message, Media):
            caption = {"caption": text, "caption_entities": entities} if text else {}
            send_file = getattr(self.bot, f"send_{message.kind}")
            sent: Message = await send_file(chat_id, message.file_id, **caption, **_destination(message))
        else:
            sent = await self.bot.send_message(
                chat_id,
                text,
                entities=entities,
                reply_markup=_phone_markup(message) or _markup(message.keyboard),
                link_preview_options=_NO_PREVIEW if message.plain else None,
                **_destination(message),
            )
        return sent.message_id

    async def upload(self, chat_id: int, export: Export, name: str, data: bytes) -> None:
        async with self._paced(chat_id):
            await self.bot.send_document(chat_id, data, export.text, filename=name, **_destination(export))

    async def edit(self, chat_id: int, message_id: int, text: str) -> None:
        async with self._paced(chat_id):
            await self.bot.edit_message_text(text, chat_id, message_id, link_preview_options=_NO_PREVIEW)

    async def rename_topic(self, group: int, thread_id: int, name: str) -> None:
        """It is paced, because Telegram announces the new name with a message in the group."""
        async with self._paced(group):
            await self.bot.edit_forum_topic(group, thread_id, name)

    async def reword(self, chat_id: int, message_id: int, message: Text | Media) -> None:
        """Give a message that was sent this one's text or caption."""
        async with self._paced(chat_id):
            if message.entities:
                with suppress(BadRequest):
                    entities = MessageEntity.de_list([*message.entities])
                    return await self._reword(chat_id, message_id, message, entities)
            return await self._reword(chat_id, message_id, message)

    async def _reword(
        self,
        chat_id: int,
        message_id: int,
        message: Text | Media,
        entities: Sequence[MessageEntity] | None = None,
    ) -> None:
        text, connection = message.text if entities else message.unformatted, _connection(message)
        if isinstance(message, Media):
            await self.bot.edit_message_caption(
                chat_id,
                message_id,
                caption=text,
                caption_entities=entities,
                business_connection_id=connection,
            )
        else:
            await self.bot.edit_message_text(
                text, chat_id, message_id, entities=entities, business_connection_id=connection
            )

    async def delete(self, chat_id: int, message_id: int, route: str | None) -> None:
        with delivery_errors():
            if route:
                await self.bot.delete_business_messages(Route.parse(route).connection, [message_id])
            else:
                await self.bot.delete_message(chat_id, message_id)

    async def remove_buttons(self, chat_id: int, op: RemoveButtons) -> None:
        with delivery_errors():
            await self.bot.edit_message_reply_markup(
                chat_id, op.message_id, business_connection_id=_connection(op)
            )

    @asynccontextmanager
    async def _paced(self, chat_id: int) -> AsyncIterator[None]:
        if self._pace:
            await self._pace(chat_id)
        with delivery_errors():
            yield


def _destination(op: OutboxOp) -> dict[str, Any]:
    return {"message_thread_id": op.thread_id, "business_connection_id": _connection(op)}


def _connection(op: OutboxOp) -> str | None:
    return Route.parse(op.route).connection if op.route else None


def _phone_markup(message: Text) -> ReplyKeyboardMarkup | None:
    """A Business account can send only inline buttons."""
    if not message.phone_button or message.route:
        return None
    button = KeyboardButton(message.phone_button, request_contact=True)
    return ReplyKeyboardMarkup([[button]], resize_keyboard=True, one_time_keyboard=True)


def _markup(keyboard: Keyboard) -> InlineKeyboardMarkup | None:
    rows = [[InlineKeyboardButton(label, callback_data=data) for label, data in row] for row in keyboard]
    return InlineKeyboardMarkup(rows) if rows else None
