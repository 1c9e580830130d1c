"""Embedding a shop on an awkward server, and reading it again after a change."""

import asyncio

import pytest

from deskwren.config.settings import Settings
from deskwren.knowledge.articles import add_text
from deskwren.knowledge.search import searcher
from deskwren.knowledge.search.corpus import Corpus
from deskwren.knowledge.search.embedding import embed_missing
from deskwren.llm.embeddings import open_embedder
from tests.doubles import Answer
from tests.doubles.embeddings import EMBEDDING_MODEL, Embedding


@pytest.fixture(autouse=True)
def _stock(store):
    with store.writing() as tx:
        for number in range(40):
            add_text(tx, f"{number}.md", f"# Lamp\n\nIt has {number} bulbs.")


@pytest.mark.parametrize(
    ("refuses", "missing"),
    [
        (lambda texts: len(texts) > 10, 0),
        (lambda texts: any("has 17 bulbs" in text for text in texts), 1),
        (lambda texts: True, 40),
    ],
)
def test_a_refused_batch_is_halved(store, model, monkeypatch, refuses, missing):
    async def embed():
        async with open_embedder(Settings.load(embedding_model=EMBEDDING_MODEL)) as embedder:
            return await embed_missing(store, embedder)

    monkeypatch.setattr(Embedding, "refusal", lambda call: refuses(call.texts) and Answer.error(413))
    report = asyncio.run(embed())
    assert (report.missing, bool(report.failure)) == (missing, missing > 0)
    assert "DESKWREN_PROMPT_TOKENS" not in report.warning()
    assert len(model.embeddings) <= 16


@pytest.mark.parametrize(("most_awaited", "seen_meanwhile"), [(10, 40), (1000, 41)])
def test_other_chats_do_not_wait_while_a_large_shop_is_read(store, monkeypatch, most_awaited, seen_meanwhile):
    async def read():
        shop = searcher.Searcher(store, None)
        await shop.corpus()
        with store.writing() as tx:
            add_text(tx, "new.md", "# New\n\nA new lamp.")
        async with shop._loading:
            other = asyncio.create_task(shop.corpus())
            if most_awaited < 40:
                await asyncio.wait_for(other, 10)
        return len((await other).passages), len((await shop.corpus()).passages)

    monkeypatch.setattr(searcher, "_MOST_AWAITED", most_awaited)
    assert asyncio.run(read()) == (seen_meanwhile, 41)


@pytest.mark.parametrize("question", ["Which lamp has 17 bulbs?", "lamp", "Do you sell rugs?"])
def test_the_index_in_memory_finds_what_the_database_does(store, question):
    with store.reading() as tx:
        corpus = Corpus(tx)
        assert corpus.index
        from_memory = searcher.find(tx, corpus, [question])
        corpus.index = None
        assert searcher.find(tx, corpus, [question]) == from_memory
    assert bool(from_memory.ranked) == ("lamp" in question)
