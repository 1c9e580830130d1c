import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from deskwren.cli.common import load_settings, tell
from deskwren.cli.demo import seed_demo
from deskwren.memory.chat_ids import checked_chat
from deskwren_storage.maintenance.sandbox import open_sandbox
from deskwren_storage.store import Store


def chat(
    chat: Annotated[str, typer.Option(metavar="ID", help="The chat to continue.")] = "terminal",
    show_prompt: Annotated[
        bool, typer.Option("--show-prompt", help="Print each prompt and its tokens.")
    ] = False,
    demo: Annotated[bool, typer.Option("--demo", help="Start from a seeded chat, and keep nothing.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Talk with the chat's memory, and store nothing.")
    ] = False,
) -> None:
    """Chat in the terminal, with no Telegram. Reads piped lines too."""
    from deskwren.app import describe_mode, run_terminal
    from deskwren.channels.terminal import HINT

    settings = load_settings()
    chat = checked_chat(chat)
    open_store = _demo if demo else _copy if dry_run else _real
    with open_store(settings.database_url, chat) as store:
        tell(describe_mode(settings))
        if sys.stdin.isatty():
            tell(HINT)
        run_terminal(settings, store, chat, show_prompt=show_prompt)


@contextmanager
def _demo(url: str, chat: str) -> Iterator[Store]:
    with Store.open("sqlite:///:memory:") as store:
        tell(seed_demo(store, chat))
        yield store


@contextmanager
def _copy(url: str, chat: str) -> Iterator[Store]:
    with open_sandbox(url) as sandbox:
        sandbox.copy_chat(chat)
        with sandbox.store.reading() as tx:
            count = tx.messages.count(chat)
        tell(f"Dry run: nothing is stored. Earlier messages in chat {chat}: {count:,}.")
        yield sandbox.store


@contextmanager
def _real(url: str, chat: str) -> Iterator[Store]:
    with Store.open(url) as store:
        with store.reading() as tx:
            is_customer = tx.imports.is_live(chat)
        if is_customer:
            tell(
                f"Chat {chat} is a customer's. What you type is stored as their words, and the bot will "
                "remember it when they write. To store nothing, quit and add --dry-run."
            )
        yield store
