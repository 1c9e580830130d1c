"""Loading the shop's orders."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from deskwren.cli.common import open_shop
from deskwren.errors import DeskwrenError
from deskwren.knowledge.orders import load_orders
from deskwren.knowledge.orders.columns import NAMEABLE
from deskwren.text.sanitize import printable

app = typer.Typer(no_args_is_help=True, help="Load the shop's orders.")

# A header may have a comma of its own, so only a comma before `word=` separates two pairs.
_BETWEEN_PAIRS = re.compile(r",\s*(?=\w+\s*=)")


@app.command()
def load(
    file: Annotated[Path, typer.Argument(help="A CSV or .xlsx export, with a row per order or per item.")],
    columns: Annotated[
        list[str] | None, typer.Option(help="The file's headers, such as number=Ref,email=Buyer.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Drop the orders that the file lacks.")] = False,
    encoding: Annotated[
        str | None, typer.Option(help="The file's encoding, such as cp1250, if the detected one is wrong.")
    ] = None,
) -> None:
    """Add a file's orders and update those already loaded. A failed load changes nothing."""
    named = _named(columns or ())
    with open_shop() as (settings, store):
        report = load_orders(store, file, settings, named, replace=replace, encoding=encoding)
    print(printable("\n".join(report.lines())))


def _named(options: Sequence[str]) -> dict[str, str]:
    pairs = [pair.partition("=") for option in options for pair in _BETWEEN_PAIRS.split(option)]
    named = {name.strip().lower(): header.strip() for name, _, header in pairs}
    if not all(name in NAMEABLE and header for name, header in named.items()):
        raise DeskwrenError(
            f"--columns takes pairs such as number=Ref,email=Buyer, for any of {', '.join(NAMEABLE)}."
        )
    return named
