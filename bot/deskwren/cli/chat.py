import sys
from typing import Annotated

import typer

from deskwren.cli.common import load_settings, tell
from deskwren.cli.demo import seed_demo
from deskwren.memory.chat_ids import checked_chat
from deskwren_storage.store import Store


def chat(
    chat: Annotated[str, typer.Option(metavar="ID", help="The chat to continue.")] = "terminal",
    show_prompt: Annotated[
        bool, typer.Option("--show-prompt", help="Print each prompt and its tokens.")
    ] = False,
    demo: Annotated[bool, typer.Option("--demo", help="Start from a seeded chat, and keep nothing.")] = False,
) -> None:
    """Chat in the terminal, with no Telegram. Reads piped lines too."""
    from deskwren.app import describe_mode, run_terminal
    from deskwren.channels.terminal import HINT

    settings = load_settings()
    chat = checked_chat(chat)
    with Store.open("sqlite:///:memory:" if demo else settings.database_url) as store:
        if demo:
            tell(seed_demo(store, chat))
        tell(describe_mode(settings))
        if sys.stdin.isatty():
            tell(HINT)
        run_terminal(settings, store, chat, show_prompt=show_prompt)
