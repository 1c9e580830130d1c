"""The command that derives facts and search terms again."""

from typing import Annotated

import typer
from rich.progress import track

from deskwren.cli.opening import STDERR, open_shop, require_chat
from deskwren.memory.recorder import Recorder
from deskwren_storage.slices import Slices


def rebuild(
    chat: Annotated[str | None, typer.Argument(help="One chat's id; all chats if left out.")] = None,
) -> None:
    """Find facts and search terms again from the transcript, after the rules or the order pattern change."""
    with open_shop() as (settings, store):
        with store.reading() as tx:
            if chat is not None:
                require_chat(tx, chat)
            chats = tx.chats.ids() if chat is None else [chat]
        recorder, slices, facts = Recorder(settings.order_pattern), Slices(store), 0
        for each in track(
            chats, "Rebuilding", console=STDERR, transient=True, disable=not STDERR.is_terminal
        ):
            recorder.rebuild_in_slices(slices, each)
            with store.reading() as tx:
                facts += tx.imports.facts_in(each)
    print(f"Rebuilt {len(chats):,} chats, which hold {facts:,} facts.")
