"""The models that the settings name, ready to call."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace

import openai

from deskwren.config.settings import Settings
from deskwren.llm.capabilities import Capabilities
from deskwren.llm.chat import ChatModel, Tuning
from deskwren.llm.connection import connect
from deskwren.llm.failures import Target
from deskwren.llm.fallback import CircuitBreaker, FallbackModel
from deskwren.llm.model import OPENAI_URL, ModelError
from deskwren.llm.tokens import TokenCounter
from deskwren.llm.transcription import Transcriber

_REASONING_TOKENS = 8000
_PROBE_TOKENS = 16
_PROBE_SECONDS = 15


@dataclass(frozen=True, slots=True)
class Models:
    reply: FallbackModel
    memory: FallbackModel
    transcriber: Transcriber

    @property
    def outage(self) -> ModelError | None:
        """Why the first model is not being asked for replies. None while it works."""
        return self.reply.first.cause

    async def probe(self) -> bool:
        """Try each model that is down, if its probe is due. True when the first has just recovered."""
        seconds = min(self.reply.seconds, _PROBE_SECONDS)
        others = (self.reply.second, self.memory.first, self.memory.second)
        down = [breaker.probe(seconds) for breaker in others if breaker and breaker.cause]
        recovered = await asyncio.gather(self.reply.first.probe(seconds), *down)
        return recovered[0]


@asynccontextmanager
async def open_models(
    settings: Settings, counter: TokenCounter, now: Callable[[], float] = time.monotonic
) -> AsyncIterator[Models]:
    by_model: dict[tuple[str, str], Capabilities] = {}

    def with_breaker(client: openai.AsyncOpenAI, target: Target, tuning: Tuning) -> CircuitBreaker:
        capabilities = by_model.setdefault((str(client.base_url), target.name), Capabilities(target))
        effort = settings.reasoning_effort or ("none" if target.name.startswith("gpt-6") else None)
        probe = Tuning(tokens=_PROBE_TOKENS, temperature=tuning.temperature)
        model, probe_model = (
            ChatModel(client, target, capabilities, replace(one, effort=effort), counter)
            for one in (tuning, probe)
        )
        return CircuitBreaker(model, probe_model, now)

    reply = Tuning(tokens=settings.reply_tokens, temperature=settings.temperature)
    # The cap has room for a summary that overshoots, and for the facts beside it.
    summary = Tuning(tokens=4 * settings.summary_tokens + 800, reasoning_tokens=_REASONING_TOKENS)
    async with AsyncExitStack() as stack:
        url = settings.openai_base_url or OPENAI_URL
        client = await stack.enter_async_context(connect(url, settings.openai_api_key))
        first = Target(settings.model, "DESKWREN_MODEL")
        memory = Target(settings.memory_model, "DESKWREN_MEMORY_MODEL") if settings.memory_model else first
        replies, summaries = [with_breaker(client, first, reply)], [with_breaker(client, memory, summary)]
        if second := _fallback_target(settings):
            other = await stack.enter_async_context(_fallback_client(settings, url))
            replies.append(with_breaker(other, second, reply))
            summaries.append(with_breaker(other, second, summary))
        speech = Target(settings.transcription_model, "DESKWREN_TRANSCRIPTION_MODEL", "transcription model")
        seconds = settings.model_seconds
        yield Models(
            FallbackModel(seconds, *replies),
            FallbackModel(seconds, *summaries),
            Transcriber(client, speech, seconds),
        )


def _fallback_target(settings: Settings) -> Target | None:
    if not (settings.fallback_model or settings.fallback_base_url or settings.fallback_api_key):
        return None
    return Target(
        settings.fallback_model or settings.model,
        "DESKWREN_FALLBACK_MODEL",
        "second model",
        "DESKWREN_FALLBACK_API_KEY",
        "DESKWREN_FALLBACK_BASE_URL",
    )


def _fallback_client(settings: Settings, first_url: str) -> openai.AsyncOpenAI:
    if settings.fallback_base_url in (None, first_url):
        return connect(first_url, settings.fallback_api_key or settings.openai_api_key)
    return connect(settings.fallback_base_url or first_url, settings.fallback_api_key, own_account=False)
