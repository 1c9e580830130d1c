"""How often the right article is found, how often small talk finds one, and how long a search takes."""

import argparse
import json
import re
import sqlite3
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from operator import attrgetter
from pathlib import Path
from statistics import fmean, median

from benchmarks.conversations import DEFAULT_FOLDER
from deskwren.knowledge.articles import add_articles, add_text
from deskwren.knowledge.search.corpus import Corpus
from deskwren.knowledge.search.searcher import find as find_passages
from deskwren_storage.repositories.knowledge.articles import ArticleKind
from deskwren_storage.store import Store

SMALL_TALK = Path(__file__).with_name("small_talk.txt")
COPIES = 60

Finder = Callable[[str], list[str]]


def plain_bm25(db: sqlite3.Connection, texts: dict[str, str]) -> Finder:
    """SQLite's own full-text ranking, with Porter stems."""
    db.execute("CREATE VIRTUAL TABLE peer USING fts5(source UNINDEXED, text, tokenize='porter')")
    db.executemany("INSERT INTO peer VALUES (?, ?)", texts.items())

    def find(question: str) -> list[str]:
        query = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question)) or '""'
        rows = db.execute("SELECT source FROM peer WHERE peer MATCH ? ORDER BY rank LIMIT 3", [query])
        return [source for (source,) in rows]

    return find


def finders(store: Store, db: sqlite3.Connection, texts: dict[str, str]) -> dict[str, Finder]:
    with store.reading() as tx:
        corpus = Corpus(tx)

    def through(positions) -> Finder:
        def find(question: str) -> list[str]:
            with store.reading() as tx:
                found = positions(find_passages(tx, corpus, [question]))
            return [passage.source for passage in corpus.best_of_each(found, ArticleKind.ARTICLE)[:3]]

        return find

    return {
        "search": through(attrgetter("ranked")),
        "no-model mode": through(attrgetter("relevant")),
        "FTS5": plain_bm25(db, texts),
    }


def milliseconds(find: Finder, questions: Sequence[str]) -> float:
    spent = []
    for question in questions:
        start = time.process_time()
        find(question)
        spent.append(time.process_time() - start)
    return 1000 * median(spent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DEFAULT_FOLDER)
    shop = parser.parse_args().data / "shop"
    texts = {path.name: path.read_text(encoding="utf-8") for path in sorted((shop / "articles").iterdir())}
    questions = [json.loads(line) for line in (shop / "questions.jsonl").read_text("utf-8").splitlines()]
    talk = [line for line in SMALL_TALK.read_text("utf-8").splitlines() if not line.startswith("#")]
    asked = [one["question"] for one in questions[:200]]

    print("| Right article in three | Tuning half | Other half | All | Fires on small talk | CPU ms |")
    print("| --- | --- | --- | --- | --- | --- |")
    with Store.open("sqlite:///:memory:") as store, closing(sqlite3.connect(":memory:")) as db:
        add_articles(store, [shop / "articles"])
        for name, find in finders(store, db, texts).items():
            right = [one["article"] in find(one["question"]) for one in questions]
            shares = " | ".join(f"{fmean(part):.3f}" for part in (right[::2], right[1::2], right))
            fired = sum(bool(find(line)) for line in talk)
            print(f"| {name} | {shares} | {fired} of {len(talk)} | {milliseconds(find, asked):.1f} |")

    many = {f"{copy}/{source}": text for copy in range(COPIES) for source, text in texts.items()}
    with (
        tempfile.TemporaryDirectory() as folder,
        Store.open(f"sqlite:///{folder}/desk.db") as store,
        closing(sqlite3.connect(f"{folder}/peer.db")) as db,
    ):
        with store.writing() as tx:
            for source, text in many.items():
                add_text(tx, source, text)
        spent = {name: milliseconds(find, asked) for name, find in finders(store, db, many).items()}
    ours, peer = spent["search"], spent["FTS5"]
    print(f"\nWith {len(many):,} articles a search takes {ours:.1f} ms, {ours / peer:.2f} of FTS5's.")


if __name__ == "__main__":
    main()
