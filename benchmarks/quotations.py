"""How often no-model mode quotes the right passage, a wrong one, or none."""

import argparse
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.articles import SMALL_TALK
from benchmarks.conversations import DEFAULT_FOLDER
from benchmarks.evidence import lines_of
from deskwren.knowledge.articles import add_articles, add_text
from deskwren.knowledge.products.loader import load_products
from deskwren.knowledge.products.product import Product, Variant
from deskwren.knowledge.search.corpus import Corpus
from deskwren.knowledge.search.records import Passage
from deskwren.knowledge.search.searcher import find
from deskwren.knowledge.search.writer import replace_sources
from deskwren.text.sanitize import one_line
from deskwren_storage.slices import Slices
from deskwren_storage.store import Store

Cases = Iterator[tuple[str, Callable[[Passage], bool]]]
"""Each message, with the test of a right quotation."""


def bike_shop(store: Store, _: Path) -> Cases:
    shop = tomllib.loads(Path(__file__).with_name("bike_shop.toml").read_text(encoding="utf-8"))
    with store.writing() as tx:
        for title, text in shop["articles"].items():
            add_text(tx, f"{title}.md", f"# {title}\n\n{text}")
    products = [
        Product(name, name, [Variant(price="39.00")], text) for name, text in shop["products"].items()
    ]
    replace_sources(Slices(store), {one.source: [one.as_article()] for one in products})
    for message, title in shop["messages"].items():
        yield message, lambda quoted, title=title: bool(title) and quoted.title.startswith(title)


def tea_shop(store: Store, data: Path) -> Cases:
    add_articles(store, [data / "tea_shop/articles"])
    load_products(store, data / "tea_shop/products.csv")
    for one in lines_of(data / "tea_shop/questions.jsonl"):
        wanted = [one_line(text) for text in one["evidence"]]
        yield (
            one["turns"][-1],
            lambda quoted, wanted=wanted: any(
                text in one_line(f"{quoted.title} {quoted.text}") for text in wanted
            ),
        )


def abcd(store: Store, data: Path) -> Cases:
    add_articles(store, [data / "shop/articles"])
    for one in lines_of(data / "shop/questions.jsonl"):
        yield one["question"], lambda quoted, source=one["article"]: quoted.source == source


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DEFAULT_FOLDER)
    parser.add_argument("--show", nargs="*", default=(), help="the shops whose wrong quotations are listed")
    arguments = parser.parse_args()
    talk = [line for line in SMALL_TALK.read_text("utf-8").splitlines() if not line.startswith("#")]
    print(
        "| Shop | Right | Wrong | Nothing quoted | Quotes for small talk |\n| --- | --- | --- | --- | --- |"
    )
    for shop in (bike_shop, tea_shop, abcd):
        with Store.open("sqlite:///:memory:") as store:
            cases, counts = list(shop(store, arguments.data)), Counter[str]()
            with store.reading() as tx:
                corpus = Corpus(tx)
                for message, is_right in cases:
                    for quoted in map(corpus.passage, find(tx, corpus, [message]).relevant[:1]):
                        counts["right" if is_right(quoted) else "wrong"] += 1
                        if shop.__name__ in arguments.show and not is_right(quoted):
                            print(f"{message} -> {quoted.title}")
                fired = sum(bool(find(tx, corpus, [line]).relevant) for line in talk)
        figures = f"{counts['right']} | {counts['wrong']} | {len(cases) - counts.total()}"
        print(f"| {shop.__name__} | {figures} | {fired} of {len(talk)} |")


if __name__ == "__main__":
    main()
