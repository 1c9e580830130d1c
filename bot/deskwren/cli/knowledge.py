"""What the commands for articles and for products share: the end of a load, and searching."""

import asyncio
import json
import sys
from collections.abc import Iterable
from dataclasses import asdict

from rich.progress import Progress

from deskwren.cli.common import STDERR, open_shop, tell
from deskwren.config.settings import Settings
from deskwren.knowledge.search.embedding import embed_missing
from deskwren.knowledge.search.fit import describe_fit
from deskwren.knowledge.search.records import Passage
from deskwren.knowledge.search.searcher import Searcher
from deskwren.llm.embeddings import open_embedder
from deskwren.text.sanitize import one_line, printable, storable
from deskwren_storage.repositories.knowledge.articles import ArticleKind
from deskwren_storage.store import Store

_EXCERPT_CHARACTERS = 200


def finish_load(settings: Settings, store: Store, report: Iterable[str]) -> None:
    """Print the report, embed what is new, and say whether the shop fits the prompt."""
    print(printable("\n".join(report)), flush=True)
    asyncio.run(_embed(settings, store))
    print(describe_fit(settings, store).text)


async def _embed(settings: Settings, store: Store) -> None:
    async with open_embedder(settings) as embedder:
        if embedder is None:
            return
        with Progress(console=STDERR, transient=True, disable=not STDERR.is_terminal) as bar:
            task = bar.add_task("Embedding", total=None)

            def show(done: int, total: int) -> None:
                bar.update(task, completed=done, total=total)
                if bar.disable:
                    tell(f"Embedding: {done:,} of {total:,}")

            report = await embed_missing(store, embedder, show)
    if report.embedded:
        print(f"Embedded {report.embedded:,} new or changed texts with {embedder.model}.")
    if report.failure:
        tell(f"Warning: {report.warning()}")


def print_search(kind: ArticleKind, question: list[str], limit: int, none_yet: str, *, as_json: bool) -> None:
    """A question of `-` stands for each line of standard input."""
    piped = question == ["-"]

    async def search(settings: Settings, store: Store) -> None:
        async with open_embedder(settings) as embedder:
            searcher = Searcher(store, embedder)
            for asked in sys.stdin if piped else [" ".join(question)]:
                corpus = await searcher.corpus()
                ranked = (await searcher.search(corpus, storable(asked))).ranked
                found = corpus.best_of_each(ranked, kind)[:limit]
                if as_json or piped:
                    # Escaped, because some readers take U+2028 and its kin for the end of a line.
                    print(json.dumps([asdict(passage) for passage in found]), flush=True)
                else:
                    _show(found, kind)

    with open_shop() as (settings, store):
        with store.reading() as tx:
            if not tx.articles.listed(kind):
                tell(none_yet)
        asyncio.run(search(settings, store))


def _show(found: list[Passage], kind: ArticleKind) -> None:
    if not found:
        tell(f"No {kind} shares a word with that question.")
    for rank, passage in enumerate(found, 1):
        text = one_line(passage.text)
        excerpt = text if len(text) <= _EXCERPT_CHARACTERS else f"{text[:_EXCERPT_CHARACTERS]}…"
        print(printable(f"{rank}. {passage.title} ({passage.source})\n   {excerpt}"))
