import json
from dataclasses import asdict
from datetime import timedelta
from typing import Annotated

import typer

from deskwren.cli.opening import open_shop
from deskwren.desk.stats import figures, report
from deskwren.text import printable


def stats(
    days: Annotated[int, typer.Option(min=1, max=9999, help="How far back to look.")] = 7,
    as_json: Annotated[bool, typer.Option("--json", help="Write the figures as JSON.")] = False,
) -> None:
    """Show chats, waiting times, ratings, tokens and the questions that found no article."""
    with open_shop() as (settings, store), store.reading() as tx:
        found = figures(tx, timedelta(days=days))
    print(
        json.dumps(asdict(found), ensure_ascii=False)
        if as_json
        else printable(report(found, settings.staff_language))
    )
