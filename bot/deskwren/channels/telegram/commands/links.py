"""Joining an imported chat to a live one. Only an admin can: nothing that a customer types does it."""

import re

from deskwren.channels.telegram.visit import Visit, at_once
from deskwren.transcripts.linking import link_chats
from deskwren_storage.store import Transaction

LINK_DAYS = 7
_PURPOSE = "link"
_PREFIX = "link-"
_TELEGRAM_USER = re.compile(r"[1-9][0-9]{0,18}")


@at_once
def link(visit: Visit, tx: Transaction) -> None:
    """`/link IMPORTED LIVE` joins at once. `/link IMPORTED` makes a deep link for the customer."""
    imported, live = _chats_named(tx, visit.argument)
    if not imported or imported == live:
        visit.tell(tx, "link_usage")
    elif not tx.chats.exists(imported):
        visit.tell(tx, "no_such_chat", chat=imported)
    elif tx.imports.is_live(imported):
        visit.tell(tx, "link_is_live", chat=imported)
    elif live and tx.imports.home_of(live) == imported:
        visit.tell(tx, "link_usage")
    elif live:
        _join(visit, tx, imported, live)
        visit.tell(tx, "linked", imported=imported, live=live)
    else:
        tx.offers.withdraw_all(_PURPOSE, imported)
        offer = tx.offers.make(_PURPOSE, imported, {}, LINK_DAYS * 24 * 3600)
        url = f"https://t.me/{visit.shop.bot.username}?start={_PREFIX}{offer.token}"
        visit.tell(tx, "link_made", chat=imported, url=url, days=LINK_DAYS)


def follow_link(visit: Visit, tx: Transaction) -> str:
    """Act on the payload of `/start`, if it is ours, and say what came of it."""
    if not visit.argument.startswith(_PREFIX):
        return ""
    offer = tx.offers.get(visit.argument.removeprefix(_PREFIX))
    if (
        offer is None
        or offer.purpose != _PURPOSE
        or offer.chat == visit.chat
        or not tx.chats.exists(offer.chat)
        or tx.imports.is_live(offer.chat)
    ):
        return visit.words("link_expired")
    _join(visit, tx, offer.chat, visit.chat)
    return visit.words("link_followed")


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
