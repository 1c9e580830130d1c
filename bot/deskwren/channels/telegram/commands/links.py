"""Joining an imported chat to a live one. Only an admin can: nothing that a customer types does it."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial, wraps

from deskwren.channels.telegram.visit import Visit
from deskwren.errors import DeskwrenError
from deskwren.transcripts.linking import is_going_elsewhere, link_chats, move_chat
from deskwren_storage.slices import Slices
from deskwren_storage.store import Transaction

LINK_DAYS = 7
_PURPOSE = "link"
_PREFIX = "link-"
_TELEGRAM_USER = re.compile(r"[1-9][0-9]{0,18}")


async def link(visit: Visit) -> None:
    """`/link IMPORTED LIVE` joins at once. `/link IMPORTED` makes a deep link for the customer."""
    imported, live = await visit.shop.store.read(lambda tx: _chats_named(tx, visit.argument))
    if live and not await visit.shop.store.read(lambda tx: _refusal(visit, tx, imported, live)):
        await _move(visit, imported, live)
    try:
        await visit.commit(partial(_link, visit, imported, live))
    except DeskwrenError as error:
        await visit.reply(str(error))


def _refusal(visit: Visit, tx: Transaction, imported: str, live: str | None) -> str | None:
    if not imported or imported == live:
        return visit.words("link_usage")
    if not tx.chats.exists(imported):
        return visit.words("no_such_chat", chat=imported)
    if tx.imports.is_live(imported):
        return visit.words("link_is_live", chat=imported)
    return visit.words("link_usage") if live and tx.imports.home_of(live) == imported else None


def _link(visit: Visit, imported: str, live: str | None, tx: Transaction) -> None:
    if refusal := _refusal(visit, tx, imported, live):
        visit.answer(tx, refusal)
    elif live:
        _join(visit, tx, imported, live)
        visit.tell(tx, "linked", imported=imported, live=live)
    else:
        tx.offers.withdraw_all(_PURPOSE, imported)
        offer = tx.offers.make(_PURPOSE, imported, {}, LINK_DAYS * 24 * 3600)
        url = f"https://t.me/{visit.shop.bot.username}?start={_PREFIX}{offer.token}"
        visit.tell(tx, "link_made", chat=imported, url=url, days=LINK_DAYS)


def after_moving_linked_chat(
    start: Callable[[Visit], Awaitable[None]],
) -> Callable[[Visit], Awaitable[None]]:
    """For the command that calls `follow_link`: do the long part before its transaction."""

    @wraps(start)
    async def run(visit: Visit) -> None:
        if visit.argument and (imported := await visit.shop.store.read(partial(_chat_offered, visit))):
            await _move(visit, imported, visit.chat)
        await start(visit)

    return run


def follow_link(visit: Visit, tx: Transaction) -> str:
    """Act on the payload of `/start`, if it is ours, and say what came of it."""
    if not visit.argument.startswith(_PREFIX):
        return ""
    if (imported := _chat_offered(visit, tx)) is None:
        return visit.words("link_expired")
    _join(visit, tx, imported, visit.chat)
    return visit.words("link_followed")


def _chat_offered(visit: Visit, tx: Transaction) -> str | None:
    offer = tx.offers.get(visit.argument.removeprefix(_PREFIX))
    if not (offer and offer.purpose == _PURPOSE and visit.argument.startswith(_PREFIX)):
        return None
    closed = _refusal(visit, tx, offer.chat, visit.chat) or is_going_elsewhere(tx, offer.chat, visit.chat)
    return None if closed else offer.chat


async def _move(visit: Visit, imported: str, live: str) -> None:
    slices = Slices(visit.shop.store)
    try:
        # The transaction that finishes the link checks it again, and gives any refusal.
        with suppress(DeskwrenError):
            await asyncio.to_thread(move_chat, slices, visit.shop.bank.recorder, imported, live)
    finally:
        slices.stop()


def _join(visit: Visit, tx: Transaction, imported: str, live: str) -> None:
    tx.offers.withdraw_all(_PURPOSE, imported)
    link_chats(tx, visit.shop.bank.recorder, imported, live)


def _chats_named(tx: Transaction, argument: str) -> tuple[str, str | None]:
    """An imported id may hold spaces and end in digits, so the whole argument is tried first."""
    if not tx.chats.exists(argument) and len(words := argument.split()) > 1:
        if _TELEGRAM_USER.fullmatch(words[-1]):
            return argument.removesuffix(words[-1]).strip(), words[-1]
        if _TELEGRAM_USER.fullmatch(words[0]):
            return argument.removeprefix(words[0]).strip(), words[0]
    return argument, None
