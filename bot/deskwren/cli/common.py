"""What the commands share: loading settings, opening the database and writing to standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console

from deskwren.config.settings import Settings
from deskwren.errors import DeskwrenError
from deskwren.memory.chat_ids import checked_chat
from deskwren.telemetry.logs import configure_logging
from deskwren_storage.store import Store, Transaction

STDERR = Console(stderr=True, markup=False, highlight=False)


def load_settings(*, timestamps: bool = False) -> Settings:
    settings = Settings.load()
    configure_logging(settings, timestamps=timestamps)
    return settings


@contextmanager
def open_shop() -> Iterator[tuple[Settings, Store]]:
    settings = load_settings()
    with Store.open(settings.database_url) as store:
        yield settings, store


def require_chat(tx: Transaction, chat: str) -> None:
    if not tx.chats.exists(checked_chat(chat)):
        raise DeskwrenError(f"There is no chat {chat} in this database: check the id and DATABASE_URL.")


def tell(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)
