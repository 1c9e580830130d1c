"""`/orders` and `/articles`: loading the shop's knowledge from a file."""

from collections.abc import Callable
from pathlib import Path

from deskwren.channels.telegram.commands.uploads import (
    caption_options,
    document_of,
    last_value,
    without_folder,
    work_on,
)
from deskwren.channels.telegram.visit import Visit
from deskwren.errors import DeskwrenError
from deskwren.knowledge.articles import add_articles
from deskwren.knowledge.orders import load_orders


async def orders(visit: Visit) -> None:
    def load(path: Path, encoding: str | None) -> list[str]:
        return load_orders(visit.shop.store, path, visit.shop.settings, encoding=encoding).lines()

    await _load(visit, "orders", "load", load)


async def articles(visit: Visit) -> None:
    def load(path: Path, encoding: str | None) -> list[str]:
        return add_articles(visit.shop.store, [path], encoding=encoding).lines()

    await _load(visit, "articles", "add", load)


async def _load(visit: Visit, name: str, verb: str, load: Callable[[Path, str | None], list[str]]) -> None:
    _, options = caption_options(visit, "encoding")
    encoding = last_value(options, "encoding")
    outcome = visit.words("load_usage", command=f"/{name}")
    if (document := document_of(visit)) and encoding != "":
        try:
            outcome = await work_on(
                visit,
                document,
                lambda path, _: without_folder("\n".join(load(path, encoding)), path),
                instead=f"deskwren {name} {verb} FILE",
            )
        except DeskwrenError as error:
            outcome = str(error)
    await visit.reply(outcome)
