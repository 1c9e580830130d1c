"""True and invented replies that a real turn stops: `python -m benchmarks.replies [DATA_FOLDER] [--list]`."""

import argparse
import asyncio
import json
import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.conversations import DEFAULT_FOLDER
from deskwren.app import open_parts
from deskwren.channels.terminal import Direct
from deskwren.config.settings import Settings
from deskwren.knowledge.articles import add_articles
from deskwren.knowledge.orders import load_orders
from deskwren.knowledge.products.loader import load_products
from deskwren.turn.burst import Burst
from deskwren.turn.details_check import objections_to
from deskwren_storage.records import Message, Role
from deskwren_storage.store import Store

TODAY = datetime(2026, 12, 25, 12, tzinfo=UTC)
TEA_REPLIES = Path(__file__).with_name("tea_replies.txt")
OWN_SHOPS = {"Bike hire shop": "hire_shop", "Kitchen shop": "kitchen_shop", "Flower shop": "flower_shop"}
TEA_ORDERS = """order_id,email,status,items,total,tracking
T-2041,mia@example.com,shipped,Genmaicha 100 g,18.69,9400111899223100000011
T-2042,mia@example.com,processing,Dragon Well 50 g,20.69,
T-2043,mia@example.com,refunded,Kitchen Matcha 100 g,24.55,
"""


class Case(NamedTuple):
    is_true: bool
    customer: str
    reply: str
    sums: list[str]


def listed_cases(path: Path) -> Iterator[Case]:
    """Read lines of "label | reply | sums". A reply's line breaks and bars are escaped."""
    customer = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith(">"):
            customer = line[2:]
        elif not line.startswith("#"):
            label, reply, *sums = line.split(" | ")
            reply = reply.replace(r"\n", "\n").replace(r"\|", "|")
            yield Case(label == "true", customer, reply, sums[0].split("; ") if sums else [])


def written_cases(path: Path) -> Iterator[Case]:
    """The data has no sums, so they are kept here, under the figure that each explains."""
    sums = json.loads(Path(__file__).with_name("reply_sums.json").read_text(encoding="utf-8"))
    for one in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        given = [sum_ for figure, sum_ in sums.items() if figure in one["text"]]
        yield Case(one["label"] == "true", one["customer"], one["text"], given)


async def measure(name: str, shop: Path, orders: Path, cases: list[Case], listing: bool) -> None:
    settings = Settings(tokenizer="estimate", prompt_tokens=12_000, embedding_model="off")
    stopped: dict[bool, list[bool]] = {True: [], False: []}
    times = []
    with Store.open("sqlite:///:memory:") as store:
        add_articles(store, [shop / "articles"])
        load_orders(store, orders, settings)
        if (shop / "products.csv").exists():
            load_products(store, shop / "products.csv")
        async with open_parts(settings, store) as parts:
            builder = parts.answerer.context_builder
            for chat, case in enumerate(cases):
                with store.writing() as tx:
                    said = parts.memory.recorder.append(tx, str(chat), Message(Role.CUSTOMER, case.customer))
                    turn = replace(builder.read(tx, Burst(str(chat), [said])), now=TODAY)
                turn = await builder.with_sections(turn, Direct().check)
                start = time.perf_counter()
                objections = await objections_to(store, settings, "", turn, case.reply, case.sums)
                times.append(time.perf_counter() - start)
                stopped[case.is_true].append(bool(objections))
                if listing and bool(objections) == case.is_true:
                    print(case.is_true, case.customer, case.reply, *objections, sep="\t")
    shares = (f"{sum(one)} of {len(one)}" for one in (stopped[False], stopped[True]))
    print(f"| {name} | {' | '.join(shares)} | {median(times) * 1000:.1f} ms |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=DEFAULT_FOLDER)
    parser.add_argument("--list", action="store_true", help="also print each reply that is judged wrongly")
    arguments = parser.parse_args()
    tea, replies = arguments.folder / "tea_shop", arguments.folder / "understanding/replies"
    print("| Replies | Invented, stopped | True, stopped | Median time |\n| --- | ---: | ---: | ---: |")
    with TemporaryDirectory() as folder:
        orders = Path(folder, "orders.csv")
        orders.write_text(TEA_ORDERS, encoding="utf-8")
        asyncio.run(measure("Tea shop", tea, orders, list(listed_cases(TEA_REPLIES)), arguments.list))
    cases, shop = list(written_cases(replies / "written.jsonl")), replies / "shop"
    asyncio.run(measure("Small shop", shop, shop / "orders.csv", cases, arguments.list))
    for name, folder in OWN_SHOPS.items():
        shop = Path(__file__).with_name(folder)
        cases = list(listed_cases(shop / "replies.txt"))
        asyncio.run(measure(name, shop, shop / "orders.csv", cases, arguments.list))


if __name__ == "__main__":
    main()
