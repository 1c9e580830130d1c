"""The command line. Results go to standard output; progress, logs and errors to standard error."""

import io
import re
import sys
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from deskwren.cli import articles, chat, database, imports, maintenance, orders, products, records, run
from deskwren.cli.evaluate import evaluate
from deskwren.cli.setup.commands import doctor, init
from deskwren.cli.sync import sync
from deskwren.errors import DeskwrenError
from deskwren.text.sanitize import printable
from deskwren_storage.errors import StorageError, ValueRefused


class _Commands(TyperGroup):
    def __init__(self, **options: Any) -> None:
        """`--help` lists each command's first sentence whole, where Typer would cut it at the line's end."""
        super().__init__(**options)
        for command in self.commands.values():
            command.short_help = re.split(r"(?<=\.)\s", command.help or "")[0]


app = typer.Typer(
    cls=_Commands,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

# A Telegram group's id starts with a minus sign, which would otherwise read as an option.
_TAKES_CHAT = {"ignore_unknown_options": True}

app.command()(init)
app.command()(doctor)
app.command()(run.run)
app.command()(chat.chat)
app.command("eval")(evaluate)
app.command()(records.stats)
app.command(context_settings=_TAKES_CHAT)(records.memory)
app.command(context_settings=_TAKES_CHAT)(records.why)
app.command(context_settings=_TAKES_CHAT)(records.export)
app.command(context_settings=_TAKES_CHAT)(records.find)
app.command(context_settings=_TAKES_CHAT)(maintenance.rebuild)
app.command(context_settings=_TAKES_CHAT)(maintenance.forget)
app.command()(sync)
app.command()(maintenance.retry)
app.command()(database.backup)
app.command()(database.copy_db)
app.command()(imports.import_transcript)
app.add_typer(imports.app, name="imports", cls=_Commands)
app.add_typer(orders.app, name="orders", cls=_Commands)
app.add_typer(products.app, name="products", cls=_Commands)
app.add_typer(articles.app, name="articles", cls=_Commands)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"deskwren {version('deskwren')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A Telegram customer-service bot that never asks a customer the same thing twice."""


def main() -> None:
    # Chats are in any language, whatever the locale of the terminal or pipe.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="deskwren")
    except (DeskwrenError, StorageError, ValueRefused) as error:
        sys.exit(printable(str(error)))
