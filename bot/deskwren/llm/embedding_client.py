"""Turning texts into vectors through an OpenAI-compatible `/embeddings` endpoint."""

import base64
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

import numpy as np
import openai

from deskwren.config.settings import Settings
from deskwren.llm.connection import call_with_retries, connect, read_json
from deskwren.llm.embeddings import Vectors
from deskwren.llm.failures import Target, explain
from deskwren.llm.model import OPENAI_URL, ModelError, PromptTooLong
from deskwren.text.sanitize import storable


class EmbeddingClient:
    def __init__(self, client: openai.AsyncOpenAI, target: Target) -> None:
        self._client = client
        self._target = target
        self.model = target.name
        self.dimensions: int | None = None

    async def embed(self, texts: Sequence[str], seconds: float, *, retry: bool = True) -> Vectors:
        async def request() -> Vectors:
            create = self._client.embeddings.with_raw_response.create
            body = await read_json(create(model=self.model, input=list(map(storable, texts))))
            return _vectors_in(body, len(texts))

        def explained(error: Exception) -> ModelError:
            if isinstance(error, TimeoutError):
                return ModelError(f"The embedding model did not answer in {seconds:g} seconds.", outage=True)
            failure = explain(error, self._target)
            if isinstance(failure, PromptTooLong):
                return ModelError(
                    "A text is too long for the embedding model: check DESKWREN_EMBEDDING_MODEL."
                )
            return failure if retry else ModelError(str(failure), outage=failure.outage)

        vectors = await call_with_retries(request, explained, seconds)
        self.dimensions = vectors.shape[1]
        return vectors


def _vectors_in(body: Any, count: int) -> Vectors:
    try:
        # Gemini leaves out an index of 0.
        by_index = {item.get("index") or 0: item["embedding"] for item in body["data"]}
        with np.errstate(over="ignore"):
            vectors = np.array([_numbers(by_index[index]) for index in range(count)], np.float32)
    except (KeyError, TypeError, AttributeError, OverflowError):
        raise ValueError("The response lacks a vector for each text.") from None
    with np.errstate(all="ignore"):
        units: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    if units.ndim != 2 or units.shape[1] < 2 or not (np.isfinite(units).all() and units.any(axis=1).all()):
        raise ValueError("The response has a vector that cannot be compared.")
    return units


def _numbers(embedding: object) -> object:
    """The SDK asks for base64, and many servers send a list all the same."""
    return np.frombuffer(base64.b64decode(embedding), "<f4") if isinstance(embedding, str) else embedding


@asynccontextmanager
async def open_client(settings: Settings, name: str) -> AsyncIterator[EmbeddingClient]:
    first_url = settings.openai_base_url or OPENAI_URL
    url = settings.embedding_base_url or first_url
    # The first model's key never goes to another server.
    own_account = url.rstrip("/") == first_url.rstrip("/")
    key = settings.embedding_api_key or (settings.openai_api_key if own_account else None)
    target = Target(
        name,
        "DESKWREN_EMBEDDING_MODEL",
        "embedding model",
        "DESKWREN_EMBEDDING_API_KEY" if settings.embedding_api_key or not own_account else "OPENAI_API_KEY",
        "DESKWREN_EMBEDDING_BASE_URL" if settings.embedding_base_url else "OPENAI_BASE_URL",
    )
    async with connect(url, key, own_account=own_account) as client:
        yield EmbeddingClient(client, target)
