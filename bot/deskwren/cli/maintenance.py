"""Commands that rebuild facts, erase a chat and retry dead letters."""

import sys
from typing import Annotated

import typer
from rich.progress import track

from deskwren.cli.common import STDERR, open_shop, require_chat, tell
from deskwren.errors import DeskwrenError
from deskwren.memory.chat_ids import checked_chat
from deskwren.memory.recorder import Recorder
from deskwren.text.sanitize import printable
from deskwren_storage.engine.database import PurgeResult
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


_UNFINISHED_PURGE = {
    PurgeResult.NOT_YET: (
        "Another program is reading the database, so old text is still in its log: the worker will clear it."
    ),
    PurgeResult.NO_ROOM: (
        "Its rows are gone, but the disk has no room to rewrite the database, so scraps of its text may "
        "stay in the file: free twice the file's size, and the worker will clear them."
    ),
}


def forget(
    chat: Annotated[str, typer.Argument(help="The chat's id.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a chat everywhere. This cannot be undone."""
    with open_shop() as (_, store):
        with store.reading() as tx:
            if not tx.chats.has_traces(checked_chat(chat)):
                require_chat(tx, chat)
        if not yes and not sys.stdin.isatty():
            raise DeskwrenError(f"Erasing chat {chat} cannot be undone: add --yes to go ahead.")
        if not yes:
            typer.confirm(f"Erase chat {chat} for good?", abort=True, err=True)
        with store.writing() as tx:
            has_topic = bool(tx.topics.of(chat))
            tx.chats.erase(chat)
        # Printed first, because it is true even if the rewrite fails.
        print(f"Chat {chat} is erased." + (" The worker will delete its staff topic." if has_topic else ""))
        if left := _UNFINISHED_PURGE.get(store.purge_deleted(at_any_size=True)):
            tell(left)


def retry(
    only_list: Annotated[
        bool, typer.Option("--list", help="Show what is set aside, and change nothing.")
    ] = False,
) -> None:
    """Queue again the updates and replies that were set aside."""
    with open_shop() as (settings, store), store.reading() if only_list else store.writing() as tx:
        queues = (tx.inbox, tx.outbox)
        if not only_list:
            print(f"Entries queued again: {sum(queue.retry_dead_letters() for queue in queues):,}.")
            return
        for queue in queues:
            for number, chat, at in queue.dead_letters():
                print(
                    printable(
                        f"{queue.table}\t{number}\t{chat}\t{at.astimezone(settings.timezone):%Y-%m-%d %H:%M}"
                    )
                )
