"""The models that the settings name, ready to call."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

import openai
from pydantic import SecretStr

from deskwren.llm.breaker import Breaker
from deskwren.llm.chat import ChatModel
from deskwren.llm.ears import Ears
from deskwren.llm.failures import Target
from deskwren.llm.lineup import Lineup
from deskwren.llm.model import ModelError
from deskwren.llm.tokens import TokenCounter
from deskwren.settings import Settings

_OPENAI = "https://api.openai.com/v1"
_PROBE_TOKENS = 16
_PROBE_SECONDS = 15


@dataclass(frozen=True, slots=True)
class Models:
    reply: Lineup
    memory: Lineup
    ears: Ears

    @property
    def outage(self) -> ModelError | None:
        """Why the first model is no longer asked for replies, while that is so."""
        return self.reply.first.cause

    async def probe(self) -> bool:
        """Try each model that is down, if its time has come. True when the first has just come back."""
        seconds = min(self.reply.seconds, _PROBE_SECONDS)
        others = (self.reply.second, self.memory.first, self.memory.second)
        down = [breaker.probe(seconds) for breaker in others if breaker and breaker.cause]
        came_back = await asyncio.gather(self.reply.first.probe(seconds), *down)
        return came_back[0]


@asynccontextmanager
async def open_models(
    settings: Settings, counter: TokenCounter, now: Callable[[], float] = time.monotonic
) -> AsyncIterator[Models]:
    def guarded(
        client: openai.AsyncOpenAI, target: Target, tokens: int | None, temperature: float | None = None
    ) -> Breaker:
        effort = settings.reasoning_effort or ("none" if target.name.startswith("gpt-6") else None)
        options = {"temperature": temperature, "reasoning_effort": effort, "store": False}
        # Several local servers ignore the newer name without a word; those that refuse the older one say so.
        cap = "max_completion_tokens" if str(client.base_url).startswith(_OPENAI) else "max_tokens"
        model, brief = (
            ChatModel(client, target, options | {cap: n}, counter) for n in (tokens, _PROBE_TOKENS)
        )
        return Breaker(model, brief, now)

    async with AsyncExitStack() as stack:
        url = settings.openai_base_url or _OPENAI
        client = await stack.enter_async_context(_client(url, settings.openai_api_key))
        first = Target(settings.model, "DESKWREN_MODEL")
        memory = Target(settings.memory_model, "DESKWREN_MEMORY_MODEL") if settings.memory_model else first
        replies = [guarded(client, first, settings.reply_tokens, settings.temperature)]
        summaries = [guarded(client, memory, _summary_cap(settings))]
        if second := _second(settings):
            other = await stack.enter_async_context(_second_client(settings, url))
            replies.append(guarded(other, second, settings.reply_tokens, settings.temperature))
            summaries.append(guarded(other, second, _summary_cap(settings)))
        hearing = Target(settings.transcription_model, "DESKWREN_TRANSCRIPTION_MODEL", "transcription model")
        seconds = settings.model_seconds
        yield Models(Lineup(seconds, *replies), Lineup(seconds, *summaries), Ears(client, hearing, seconds))


def _client(url: str, key: SecretStr | None) -> openai.AsyncOpenAI:
    return openai.AsyncOpenAI(
        # The SDK insists on a key, and local servers want none.
        api_key=key.get_secret_value() if key else "none",
        base_url=url,
        max_retries=0,
        timeout=openai.Timeout(None, connect=5),
    )


def _second(settings: Settings) -> Target | None:
    if not (settings.fallback_model or settings.fallback_base_url or settings.fallback_api_key):
        return None
    return Target(
        settings.fallback_model or settings.model,
        "DESKWREN_FALLBACK_MODEL",
        "second model",
        "DESKWREN_FALLBACK_API_KEY",
        "DESKWREN_FALLBACK_BASE_URL",
    )


def _second_client(settings: Settings, first_url: str) -> openai.AsyncOpenAI:
    if settings.fallback_base_url in (None, first_url):
        return _client(first_url, settings.fallback_api_key or settings.openai_api_key)
    client = _client(settings.fallback_base_url or first_url, settings.fallback_api_key)
    # The SDK takes these from the environment, where they describe the first model's account.
    client.organization = client.project = None
    return client


def _summary_cap(settings: Settings) -> int:
    """Room for a summary that overshoots, the facts beside it, and any reasoning, which counts too."""
    reasons = settings.reasoning_effort not in (None, "none")
    return 4 * settings.summary_tokens + (8800 if reasons else 800)
