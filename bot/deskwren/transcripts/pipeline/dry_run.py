"""A dry run is a real import into a throwaway copy of the chats that it touches."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from deskwren.transcripts.pipeline.dedupe import stored_messages
from deskwren_storage.store import Store


@contextmanager
def throwaway_store() -> Iterator[Store]:
    with (
        TemporaryDirectory(prefix="deskwren-") as folder,
        Store.open(f"sqlite:///{Path(folder, 'dry-run.db')}") as store,
    ):
        yield store


def copy_chats(real: Store, copy: Store, chats: Iterable[str]) -> None:
    """Copy what decides the report: messages and facts. A chat that the copy has is left as it is."""
    with copy.writing() as target:
        for chat in chats:
            if target.chats.exists(chat):
                continue
            target.chats.ensure(chat)
            for message, part in stored_messages(real, chat):
                # The copy numbers its own parts from 1.
                target.messages.add(chat, message, part and -part)
            with real.reading() as tx:
                statements = tx.facts.all(chat)
            for statement in statements:
                target.facts.state(chat, statement)
