"""Whether the shop fits the prompt, and the embedding model that searches what does not."""

import asyncio
import time
from collections.abc import Iterator

from deskwren.cli.setup.checks import Finding, Verdict
from deskwren.cli.setup.checks.settings import LoadedSettings
from deskwren.config.settings import Settings
from deskwren.errors import SettingsError
from deskwren.knowledge.search.fit import describe_fit
from deskwren.knowledge.search.searcher import SEARCH_SECONDS
from deskwren.llm.embeddings import open_embedder
from deskwren.llm.model import ModelError
from deskwren_storage.store import Store

_CALL_SECONDS = 20
NOTHING_LOADED = Finding(
    Verdict.WARNING,
    "knowledge",
    "The bot has no articles or products to answer from: run `deskwren articles add PATH_OR_URL`.",
)


def fit_findings(settings: Settings, store: Store) -> Iterator[Finding]:
    with store.reading() as tx:
        is_empty = not tx.articles.live_passages()
    if is_empty:
        yield NOTHING_LOADED
    if is_empty or not settings.has_model:
        return
    try:
        report = describe_fit(settings, store)
    except SettingsError as error:
        yield Finding(Verdict.SKIPPED, "knowledge", str(error))
    else:
        yield Finding(Verdict.OK if report.is_good else Verdict.WARNING, "knowledge", report.text)


def check_embeddings(loaded: LoadedSettings) -> Iterator[Finding]:
    if bad := loaded.first_invalid("DESKWREN_EMBEDDING_") or loaded.first_invalid("OPENAI_"):
        yield Finding(Verdict.SKIPPED, "embeddings", f"Mend {bad} first.")
    elif finding := asyncio.run(_embed(loaded.settings)):
        yield finding


async def _embed(settings: Settings) -> Finding | None:
    async with open_embedder(settings) as embedder:
        if embedder is None:
            if not (settings.embedding_base_url and settings.embedding_model is None):
                return None
            text = "DESKWREN_EMBEDDING_BASE_URL is not used until DESKWREN_EMBEDDING_MODEL is set."
            return Finding(Verdict.WARNING, "embeddings", text)
        started = time.monotonic()
        try:
            await embedder.embed(["Do you deliver?"], _CALL_SECONDS)
        except ModelError as error:
            return Finding(Verdict.WARNING, "embeddings", f"{error} Until then, search is by words alone.")
        seconds = time.monotonic() - started
    text = f"{embedder.model} answered in {seconds:.1f} s."
    if seconds > SEARCH_SECONDS:
        text += f" A search waits only {SEARCH_SECONDS} s: if this repeats, choose a faster server."
    return Finding(Verdict.WARNING if seconds > SEARCH_SECONDS else Verdict.OK, "embeddings", text)
