"""Reading a whole chat without keeping a worker from the database."""

from collections.abc import Iterator

from deskwren_storage.records import START, Message
from deskwren_storage.store import Store

_PAGE = 500


def stored_messages(store: Store, chat: str) -> Iterator[tuple[Message, int | None]]:
    """Oldest first, each with the part of an import that brought it. No transaction outlasts a page."""
    after = START
    while True:
        with store.reading() as tx:
            page = tx.messages.with_parts(chat, after, _PAGE)
        yield from page
        if len(page) < _PAGE:
            return
        after = page[-1][0].place
