"""A turn's CPU in a shop of 20,000 passages and 10,000 variants, and in one a tenth that size.

The model double runs in another process. It also prints the cost of reading the shop again after a change.
"""

import asyncio
import random
import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from functools import partial
from itertools import accumulate
from multiprocessing import Pipe, Process
from multiprocessing.connection import Connection
from statistics import median

import numpy as np

from deskwren.app import open_parts
from deskwren.channels.terminal import Direct
from deskwren.config.settings import Settings
from deskwren.knowledge.products.product import Product, Variant
from deskwren.knowledge.search.corpus import Corpus, digest_of, embedded_text
from deskwren.knowledge.search.records import Article, ArticleSection
from deskwren.knowledge.search.vectors import packed
from deskwren.knowledge.search.writer import replace_sources
from deskwren.turn.burst import Burst
from deskwren_storage.records import Message, Role
from deskwren_storage.slices import Slices
from deskwren_storage.store import Store
from tests.doubles import KEY, ModelDouble
from tests.doubles.embeddings import EMBEDDING_MODEL, hashed_words

PASSAGES, VARIANTS, DIMENSIONS, TURNS = 20_000, 10_000, 1536, 60
vector_of = partial(hashed_words, dimensions=DIMENSIONS)
_random = random.Random(1)
_WORDS = ["".join(_random.choices("bdfgklmnprtvz", k=3)) + vowel + "k" for vowel in "aiou" * 1500]
# As in real text, a word's frequency is inverse to its rank.
_WEIGHTS = list(accumulate(1 / rank for rank in range(20, 20 + len(_WORDS))))


def words(count: int) -> str:
    return " ".join(_random.choices(_WORDS, cum_weights=_WEIGHTS, k=count))


def stock(store: Store, divisor: int) -> None:
    sources = {
        f"{number}.md": [Article(words(3), [ArticleSection((words(2),), words(20)) for _ in range(5)])]
        for number in range(PASSAGES // divisor // 5)
    }
    for number in range(VARIANTS // divisor // 4):
        variants = [Variant(size, f"{number}.50") for size in ("S", "M", "L", "XL")]
        product = Product(str(number), words(3), variants, words(15))
        sources[product.source] = [product.as_article()]
    replace_sources(Slices(store), sources)
    with store.writing() as tx:
        passages = tx.articles.live_passages()
        vectors = {digest_of(one): packed(np.array(vector_of(embedded_text(one)))) for one in passages}
        tx.embeddings.save(EMBEDDING_MODEL, DIMENSIONS, vectors)


def _serve(pipe: Connection) -> None:
    with ModelDouble() as model:
        model.vector = vector_of
        pipe.send(model.url)
        pipe.recv()


@contextmanager
def model_url() -> Iterator[str]:
    ours, theirs = Pipe()
    Process(target=_serve, args=[theirs], daemon=True).start()
    yield ours.recv()
    ours.send(None)


async def turn(parts, chat: int, text: str) -> tuple[float, float]:
    """Its CPU and its wait, in milliseconds."""
    cpu, wall = time.process_time(), time.monotonic()
    await parts.answerer.answer(Burst(str(chat), [Message(Role.CUSTOMER, text)]), Direct())
    return 1000 * (time.process_time() - cpu), 1000 * (time.monotonic() - wall)


async def measure(settings: Settings, stores: list[Store]) -> None:
    async with AsyncExitStack() as stack:
        shops = [await stack.enter_async_context(open_parts(settings, store)) for store in stores]
        spent = []
        for number in range(TURNS):
            question = f"Do you have {words(5)}?"
            spent.append([(await turn(parts, number // 3, question))[0] for parts in shops])
        small, large = map(median, zip(*spent, strict=True))
        print(
            f"A turn's CPU: {small:.1f} ms with a tenth, {large:.1f} ms with all: {large / small:.2f} times."
        )

        await stores[-1].write(lambda tx: tx.articles.mark_changed())
        started, waits = time.monotonic(), []
        reading = asyncio.create_task(shops[-1].searcher.corpus())
        while not reading.done():
            await asyncio.sleep(0.02)
            waits.append((await turn(shops[-1], TURNS + len(waits), f"Do you have {words(5)}?"))[1])
        seconds = time.monotonic() - started
        print(
            f"Reading it again took {seconds:.1f} s. {len(waits)} turns ran, in at most {max(waits):.0f} ms."
        )


def main() -> None:
    with (
        model_url() as url,
        tempfile.TemporaryDirectory() as folder,
        Store.open(f"sqlite:///{folder}/small.db") as small,
        Store.open(f"sqlite:///{folder}/large.db") as large,
    ):
        stock(small, 10)
        stock(large, 1)
        settings = Settings(
            openai_base_url=url, openai_api_key=KEY, tokenizer="estimate", embedding_model=EMBEDDING_MODEL
        )
        asyncio.run(measure(settings, [small, large]))
        tracemalloc.start()
        with large.reading() as tx:
            corpus = Corpus(tx, EMBEDDING_MODEL)
        kept, peak = (size / 2**20 for size in tracemalloc.get_traced_memory())
        print(f"Its {len(corpus.passages):,} passages keep {kept:.0f} MB, and take {peak:.0f} MB to read.")


if __name__ == "__main__":
    main()
