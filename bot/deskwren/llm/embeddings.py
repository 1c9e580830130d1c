"""What search needs of an embedding model, and which model the settings choose."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from deskwren.config.settings import Settings
from deskwren.llm.model import OPENAI_URL

Vectors = NDArray[np.float32]
"""One row for each text, each of length 1."""

_OPENAI_MODEL = "text-embedding-3-small"


class Embedder(Protocol):
    model: str
    dimensions: int | None
    """The length of the vectors that the server last gave."""

    async def embed(self, texts: Sequence[str], seconds: float, *, retry: bool = True) -> Vectors:
        """Raises ModelError unless every text gets a usable vector within the time."""


def embedding_model(settings: Settings) -> str | None:
    """None if search is by words alone."""
    url = settings.embedding_base_url or settings.openai_base_url or OPENAI_URL
    if not (settings.has_model or settings.embedding_base_url or settings.embedding_api_key):
        return None
    name = settings.embedding_model or (_OPENAI_MODEL if url.rstrip("/") == OPENAI_URL else None)
    return None if name and name.lower() == "off" else name


@asynccontextmanager
async def open_embedder(settings: Settings) -> AsyncIterator[Embedder | None]:
    if (name := embedding_model(settings)) is None:
        yield None
        return
    # Imported here: the SDK takes a second to load, which commands that embed nothing need not pay.
    from deskwren.llm.embedding_client import open_client

    async with open_client(settings, name) as client:
        yield client
