"""The models, each by a real call, and the tokenizer."""

import asyncio
import time
from collections.abc import Iterator

from deskwren.cli.setup.checks import Finding, Verdict
from deskwren.cli.setup.checks.settings import LoadedSettings
from deskwren.config.settings import Settings
from deskwren.errors import SettingsError
from deskwren.llm.chat import PROBE
from deskwren.llm.client import open_models
from deskwren.llm.fallback import CircuitBreaker
from deskwren.llm.model import ModelError
from deskwren.llm.tokens import TokenCounter, estimate, load_counter

LONGEST_CALL_SECONDS = 45
NO_MODEL = (
    "No-model mode: the bot records facts, answers from facts, orders and articles, and hands over to staff. "
    "For full replies, set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server."
)


def check_models(loaded: LoadedSettings, *, first_only: bool = False) -> Iterator[Finding]:
    settings = loaded.settings
    if bad := loaded.first_invalid("OPENAI_"):
        yield Finding(Verdict.SKIPPED, "model", f"Mend {bad} first.")
    elif not settings.has_model:
        expected = settings.model_fields_set & {"model", "memory_model", "fallback_model"}
        yield Finding(Verdict.WARNING if expected else Verdict.NOTE, "model", NO_MODEL)
    else:
        bad = loaded.first_invalid("DESKWREN_FALLBACK_")
        yield from asyncio.run(_call_all(settings, memory=not first_only, second=not (first_only or bad)))
        if bad and not first_only:
            yield Finding(Verdict.SKIPPED, "second model", f"Mend {bad} first.")


async def _call_all(settings: Settings, *, memory: bool, second: bool) -> list[Finding]:
    seconds = min(settings.model_seconds, LONGEST_CALL_SECONDS)
    async with open_models(settings, TokenCounter()) as models:
        # Each is called alone, or the fallback would hide a failure of the first.
        calls = [_call("model", settings.model, models.reply.first, seconds)]
        if memory and settings.memory_model and settings.memory_model != settings.model:
            calls.append(_call("memory model", settings.memory_model, models.memory.first, seconds))
        if second and models.reply.second:
            name = settings.fallback_model or settings.model
            calls.append(_call("second model", name, models.reply.second, seconds))
        return await asyncio.gather(*calls)


async def _call(subject: str, name: str, model: CircuitBreaker, seconds: float) -> Finding:
    started = time.monotonic()
    try:
        answer = await model.complete(PROBE, seconds)
    except ModelError as error:
        return Finding(Verdict.FAILED, subject, str(error))
    if not answer.text:
        remedy = "raise DESKWREN_REPLY_TOKENS, lower DESKWREN_REASONING_EFFORT or choose another model"
        return Finding(Verdict.FAILED, subject, f"{name} answered with no text: {remedy}.")
    text = f"{name} answered in {time.monotonic() - started:.1f} s."
    if model.left_out:
        text += f" Left out, because it refuses them: {', '.join(model.left_out)}."
    return Finding(Verdict.OK, subject, text)


def check_tokenizer(loaded: LoadedSettings) -> Iterator[Finding]:
    settings = loaded.settings
    try:
        counter = load_counter(settings)
    except SettingsError as error:
        yield Finding(Verdict.FAILED, "tokenizer", str(error))
        return
    if counter.count is not estimate:
        yield Finding(Verdict.OK, "tokenizer", "Its vocabulary is loaded.")
    elif settings.has_model and (settings.tokenizer or "").lower() != "estimate":
        yield Finding(
            Verdict.WARNING,
            "tokenizer",
            "The vocabulary could not be downloaded, so tokens are counted by a cautious estimate: "
            "allow the download, or set DESKWREN_TOKENIZER to a .tiktoken file or to estimate.",
        )
    else:
        yield Finding(Verdict.OK, "tokenizer", "Tokens are counted by a cautious estimate.")
