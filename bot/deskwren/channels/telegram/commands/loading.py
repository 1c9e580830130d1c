"""`/orders` and `/articles`: loading the shop's knowledge from a file."""

from collections.abc import Callable
from pathlib import Path

from deskwren.channels.telegram.commands.uploads import document_of, without_folder, work_on
from deskwren.channels.telegram.visit import Visit
from deskwren.errors import DeskwrenError
from deskwren.knowledge.articles import add_articles
from deskwren.knowledge.orders import load_orders


async def orders(visit: Visit) -> None:
    shop = visit.shop
    await _load(visit, "orders", "load", lambda path: load_orders(shop.store, path, shop.settings).lines())


async def articles(visit: Visit) -> None:
    await _load(visit, "articles", "add", lambda path: add_articles(visit.shop.store, [path]).lines())


async def _load(visit: Visit, name: str, verb: str, load: Callable[[Path], list[str]]) -> None:
    outcome = visit.words("load_usage", command=f"/{name}")
    if document := document_of(visit):
        try:
            outcome = await work_on(
                visit,
                document,
                lambda path, _: without_folder("\n".join(load(path)), path),
                instead=f"deskwren {name} {verb} FILE",
            )
        except DeskwrenError as error:
            outcome = str(error)
    await visit.reply(outcome)
