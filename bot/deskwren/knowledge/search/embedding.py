"""Giving each passage a vector: after a load, and in the worker for those that lack one."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from deskwren.knowledge.search.corpus import digest_of, embedded_text
from deskwren.knowledge.search.vectors import packed
from deskwren.llm.embeddings import Embedder, Vectors
from deskwren.llm.model import ModelError
from deskwren_storage.store import Store, Transaction

BATCH_TEXTS = 64
_BATCH_SECONDS = 60
_MOST_REFUSALS_IN_A_ROW = 16
_DELETED_PER_WRITE = 1000

Progress = Callable[[int, int], None]
"""Told how many texts are done, and of how many."""


@dataclass(slots=True)
class EmbeddingReport:
    embedded: int = 0
    missing: int = 0
    failure: ModelError | None = None

    def warning(self) -> str:
        if not self.failure:
            return ""
        return (
            f"{self.failure} Until the worker can embed them, "
            f"{self.missing:,} of the passages will be found by their words alone."
        )


async def embed_missing(
    store: Store, embedder: Embedder, progress: Progress | None = None
) -> EmbeddingReport:
    """Each batch is committed by itself, so a run that is cut short loses little."""
    missing, unused = await store.read(lambda tx: _missing_and_unused(tx, embedder))
    report, digests = EmbeddingReport(missing=len(missing)), list(missing)
    batches = deque(digests[start : start + BATCH_TEXTS] for start in range(0, len(digests), BATCH_TEXTS))
    refusals = 0
    while batches:
        batch = batches.popleft()
        try:
            vectors = await embedder.embed([missing[digest] for digest in batch], _BATCH_SECONDS)
        except ModelError as error:
            refusals += 1
            if error.outage or refusals == _MOST_REFUSALS_IN_A_ROW:
                report.failure = error
                break
            if half := len(batch) // 2:
                # The server may take fewer texts at once, or refuse just one of these.
                batches.extendleft([batch[half:], batch[:half]])
            else:
                report.failure = error
            continue
        refusals = 0
        await _save(store, embedder.model, batch, vectors)
        report.embedded += len(batch)
        report.missing -= len(batch)
        if progress:
            progress(report.embedded, len(digests))
    if report.embedded:
        await store.write(lambda tx: tx.articles.mark_changed())
    for start in range(0, len(unused), _DELETED_PER_WRITE):
        await _delete(store, unused[start : start + _DELETED_PER_WRITE])
    return report


def _missing_and_unused(tx: Transaction, embedder: Embedder) -> tuple[dict[str, str], list[str]]:
    """The texts that need a vector, by digest, and the digests that no passage has any more."""
    texts = {digest_of(passage): embedded_text(passage) for passage in tx.articles.live_passages()}
    stored = tx.embeddings.dimensions(embedder.model)
    usable = {digest for digest, length in stored.items() if embedder.dimensions in (None, length)}
    missing = {digest: text for digest, text in texts.items() if digest not in usable}
    return missing, sorted(tx.embeddings.digests() - texts.keys())


async def _save(store: Store, model: str, digests: list[str], vectors: Vectors) -> None:
    by_digest = dict(zip(digests, map(packed, vectors), strict=True))
    await store.write(lambda tx: tx.embeddings.save(model, vectors.shape[1], by_digest))


async def _delete(store: Store, digests: list[str]) -> None:
    await store.write(lambda tx: tx.embeddings.delete(digests))
