"""Joining an imported chat to a live one. Only an admin can: nothing that a customer types does it."""

import asyncio
import re
from contextlib import suppress
from functools import partial

from deskwren.channels.telegram.commands.context import UpdateContext
from deskwren.errors import DeskwrenError
from deskwren.transcripts.link import is_going_elsewhere, link_chats, move_chat
from deskwren_storage.slices import Slices
from deskwren_storage.store import Transaction

LINK_DAYS = 7
_PURPOSE = "link"
_PREFIX = "link-"
_TELEGRAM_USER = re.compile(r"[1-9][0-9]{0,18}")


async def link(ctx: UpdateContext) -> None:
    """`/link IMPORTED LIVE` joins at once. `/link IMPORTED` makes a deep link for the customer."""
    imported, live = await ctx.services.store.read(lambda tx: _chats_named(tx, ctx.argument))
    if live and not await ctx.services.store.read(lambda tx: _refusal(ctx, tx, imported, live)):
        await _move(ctx, imported, live)
    try:
        await ctx.commit(partial(_link, ctx, imported, live))
    except DeskwrenError as error:
        await ctx.reply(str(error))


def _refusal(ctx: UpdateContext, tx: Transaction, imported: str, live: str | None) -> str | None:
    if not imported or imported == live:
        return ctx.translate("link_usage")
    if not tx.chats.exists(imported):
        return ctx.translate("no_such_chat", chat=imported)
    if tx.imports.is_live(imported):
        return ctx.translate("link_is_live", chat=imported)
    return ctx.translate("link_usage") if live and tx.imports.resolve_link(live) == imported else None


def _link(ctx: UpdateContext, imported: str, live: str | None, tx: Transaction) -> None:
    if refusal := _refusal(ctx, tx, imported, live):
        ctx.answer(tx, refusal)
    elif live:
        _join(ctx, tx, imported, live)
        ctx.answer_fixed(tx, "linked", imported=imported, live=live)
    else:
        tx.callbacks.withdraw_all(_PURPOSE, imported)
        callback = tx.callbacks.make(_PURPOSE, imported, {}, LINK_DAYS * 24 * 3600)
        url = f"https://t.me/{ctx.services.bot.username}?start={_PREFIX}{callback.token}"
        ctx.answer_fixed(tx, "link_made", chat=imported, url=url, days=LINK_DAYS)


async def prepare_link(ctx: UpdateContext) -> None:
    """Do the long part of `follow_link`, before its transaction."""
    if ctx.argument and (imported := await ctx.services.store.read(partial(_chat_in_link, ctx))):
        await _move(ctx, imported, ctx.chat)


def follow_link(ctx: UpdateContext, tx: Transaction) -> str:
    """Act on the payload of `/start`, if it is ours, and say what came of it."""
    if not ctx.argument.startswith(_PREFIX):
        return ""
    if (imported := _chat_in_link(ctx, tx)) is None:
        return ctx.translate("link_expired")
    _join(ctx, tx, imported, ctx.chat)
    return ctx.translate("link_followed")


def _chat_in_link(ctx: UpdateContext, tx: Transaction) -> str | None:
    callback = tx.callbacks.get(ctx.argument.removeprefix(_PREFIX))
    if not (callback and callback.purpose == _PURPOSE and ctx.argument.startswith(_PREFIX)):
        return None
    closed = _refusal(ctx, tx, callback.chat, ctx.chat) or is_going_elsewhere(tx, callback.chat, ctx.chat)
    return None if closed else callback.chat


async def _move(ctx: UpdateContext, imported: str, live: str) -> None:
    slices = Slices(ctx.services.store)
    try:
        # The transaction that finishes the link checks it again, and gives any refusal.
        with suppress(DeskwrenError):
            await asyncio.to_thread(move_chat, slices, ctx.services.memory.recorder, imported, live)
    finally:
        slices.stop()


def _join(ctx: UpdateContext, tx: Transaction, imported: str, live: str) -> None:
    tx.callbacks.withdraw_all(_PURPOSE, imported)
    link_chats(tx, ctx.services.memory.recorder, imported, live)


def _chats_named(tx: Transaction, argument: str) -> tuple[str, str | None]:
    """An imported id may hold spaces and end in digits, so the whole argument is tried first."""
    if not tx.chats.exists(argument) and len(words := argument.split()) > 1:
        if _TELEGRAM_USER.fullmatch(words[-1]):
            return argument.removesuffix(words[-1]).strip(), words[-1]
        if _TELEGRAM_USER.fullmatch(words[0]):
            return argument.removeprefix(words[0]).strip(), words[0]
    return argument, None
