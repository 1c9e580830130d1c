"""Commands that import transcripts, list imports and undo them."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import rich.progress
import typer

from deskwren.cli.common import STDERR, load_settings, open_shop, tell
from deskwren.config.settings import Settings
from deskwren.errors import DeskwrenError
from deskwren.llm.tokens import load_counter
from deskwren.memory.recorder import Recorder
from deskwren.memory.service import MemoryService
from deskwren.memory.summary import Summariser
from deskwren.text.sanitize import one_line, printable
from deskwren.transcripts.entries import DateOrder
from deskwren.transcripts.importer import Importer, ImportOptions, OnProgress, named_columns
from deskwren.transcripts.report import ImportReport, Progress
from deskwren.transcripts.undo import undo_import
from deskwren_storage.engine.urls import sqlite_file
from deskwren_storage.store import Store

_PROGRESS_SECONDS = 5

app = typer.Typer(no_args_is_help=True, help="List imports, or undo one.")


def import_transcript(
    files: Annotated[list[Path], typer.Argument(help="Exports, zips or folders of them.", readable=False)],
    chat: Annotated[str | None, typer.Option(help="The chat for a file with one conversation.")] = None,
    agent: Annotated[
        list[str] | None, typer.Option(help="A speaker who is the shop. May be repeated.")
    ] = None,
    date_order: Annotated[
        DateOrder | None, typer.Option(help="How to read a date such as 03/04/25.", case_sensitive=False)
    ] = None,
    columns: Annotated[
        list[str] | None, typer.Option(help="A table's headers, such as text=Body,speaker=From.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the table and store nothing.")] = False,
    summarize: Annotated[
        bool, typer.Option("--summarize", help="Have the model summarise the chats now.")
    ] = False,
    encoding: Annotated[
        str | None, typer.Option(help="The files' encoding, such as cp1250, if it is guessed wrongly.")
    ] = None,
) -> None:
    """Seed memory from past transcripts. Importing again adds only what is new."""
    options = ImportOptions(chat, agent or (), date_order, named_columns(columns or ()), encoding)
    settings = load_settings()
    if summarize and not settings.has_model:
        raise DeskwrenError(
            "--summarize needs a model: set OPENAI_API_KEY or OPENAI_BASE_URL, or leave it out."
        )
    with Store.open(_url_to_read(settings.database_url) if dry_run else settings.database_url) as store:
        try:
            with _progress() as on_progress:
                report = Importer(store, settings).run(
                    files, options, dry_run=dry_run, on_progress=on_progress
                )
        except KeyboardInterrupt:
            tell("Stopped. Run the same command again to finish the import.")
            raise
        _show(report)
        if summarize and not dry_run:
            asyncio.run(_summarise(store, settings, report.chats))
    if report.failures:
        failed = len(report.failures)
        raise DeskwrenError(
            f"{failed:,} of {failed + report.files:,} files could not be imported: see above."
        )


def _url_to_read(url: str) -> str:
    """Opening a SQLite file that is not there would create it."""
    file = sqlite_file(url)
    return "sqlite:///:memory:" if file and not file.exists() else url


@contextmanager
def _progress() -> Iterator[OnProgress]:
    """A bar in a terminal; elsewhere, a line every few seconds."""
    columns = (
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.MofNCompleteColumn(),
    )
    with rich.progress.Progress(
        *columns, console=STDERR, transient=True, disable=not STDERR.is_terminal
    ) as bar:
        step, printed_at = "", -float(_PROGRESS_SECONDS)

        def show(progress: Progress) -> None:
            nonlocal step, printed_at
            doing = printable(f"{'Reading' if progress.total is None else 'Storing'} {progress.file}")
            if doing != step:
                step = doing
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(doing, total=progress.total)
            bar.update(bar.task_ids[0], completed=progress.done)
            if bar.disable and time.monotonic() - printed_at >= _PROGRESS_SECONDS:
                printed_at = time.monotonic()
                of = f" of {progress.total:,}" if progress.total else ""
                tell(f"{doing}: {progress.done:,}{of}" if progress.done else doing)

        yield show


def _show(report: ImportReport) -> None:
    for line in [*report.warning_lines(), *map(str, report.failures)]:
        tell(printable(line))
    rows = report.rows()
    width = max(len(label) for label, _ in rows)
    for label, count in rows:
        print(printable(f"{label:<{width}}  {count:>9,}"))
    for line in [report.chats_line(), *report.read_lines()]:
        print(printable(line))
    if report.dry_run:
        print("This was a dry run: nothing was stored.")
    elif report.import_id:
        print(f"To take it back: deskwren imports undo {report.import_id}")


async def _summarise(store: Store, settings: Settings, chats: Sequence[str]) -> None:
    # The SDK takes most of a second to import, which a plain import need not pay.
    from deskwren.llm.client import open_models

    counter = load_counter(settings)
    memory = MemoryService(settings, counter)
    summariser = Summariser(store, memory, settings, counter)
    async with open_models(settings, counter) as models:
        for done, chat in enumerate(chats):
            tell(f"Summarising chat {done + 1:,} of {len(chats):,}")
            await summariser.catch_up(chat, models.memory)
            with store.reading() as tx:
                if memory.fold_before(tx, chat):
                    raise DeskwrenError(
                        "The messages are imported, but the model failed to summarise them: "
                        "run the same command again, or let each chat be summarised when it is next used."
                    )


@app.command("list")
def list_imports() -> None:
    """List the imports, oldest first."""
    with open_shop() as (settings, store), store.reading() as tx:
        imports = tx.imports.all()
    if not imports:
        tell("Nothing has been imported.")
        return
    print(f"{'Id':>4}  {'When':<16}  {'Chats':>7}  {'Messages':>9}  Files")
    for one in imports:
        files = one_line(one.first_file) + (f" and {one.files - 1:,} more" if one.files > 1 else "")
        when = f"{one.at.astimezone(settings.timezone):%Y-%m-%d %H:%M}"
        state = "" if one.finished else " (not finished)"
        print(printable(f"{one.id:>4}  {when}  {one.chats:>7,}  {one.messages:>9,}  {files}{state}"))


@app.command()
def undo(import_id: Annotated[int, typer.Argument(metavar="ID", help="As `imports list` shows it.")]) -> None:
    """Remove an import's messages, and the facts, search terms and summaries that came from them."""
    with open_shop() as (settings, store):
        undone = undo_import(store, Recorder(settings.order_pattern), import_id)
    print(f"Import {import_id} is undone. Messages removed: {undone.messages:,}. Chats: {undone.chats:,}.")
