"""One model behind a Chat Completions server."""

import base64
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

import openai
from openai.types.chat import ChatCompletionContentPartParam, ChatCompletionMessageParam

from deskwren.llm.capabilities import BREAKPOINT, Capabilities
from deskwren.llm.connection import call_with_retries, read_json
from deskwren.llm.failures import Target, explain, malformed_response
from deskwren.llm.markup import answer_in
from deskwren.llm.metering import metered
from deskwren.llm.model import OPENAI_URL, CannotSee, Completion, PromptMessage
from deskwren.llm.tokens import MESSAGE_TOKENS, TokenCounter
from deskwren.text.sanitize import storable
from deskwren_storage.repositories.usage import Usage

_SIGNATURES = {"jpeg": rb"\xff\xd8\xff", "png": rb"\x89PNG", "gif": rb"GIF8[79]a", "webp": rb"RIFF....WEBP"}


def data_url(image: bytes) -> str:
    """The bytes themselves are sent, because a link to a Telegram file holds the bot's token."""
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, image, re.DOTALL):
            return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"
    raise CannotSee("An image was not shown to the model, which takes only JPEG, PNG, GIF and WebP.")


PROBE = (PromptMessage("user", "Say OK."),)
_TRIAL_WITH_PREFIX = (PromptMessage("system", "Be brief. Be kind.", stable_length=len("Be brief.")), *PROBE)

_LEAST_CACHED_TOKENS = 1024
# Enough text to hold that many tokens, so that a long prefix is not counted whole on every call.
_COUNTED_CHARACTERS = 8 * _LEAST_CACHED_TOKENS


@dataclass(frozen=True, slots=True)
class Tuning:
    """What a kind of call asks for. None leaves the choice to the server."""

    effort: str | None = None
    tokens: int | None = None
    temperature: float | None = None
    reasoning_tokens: int = 0
    """How far the cap may be raised for a model that spends it on reasoning."""


class ChatModel:
    def __init__(
        self,
        client: openai.AsyncOpenAI,
        target: Target,
        capabilities: Capabilities,
        tuning: Tuning,
        counter: TokenCounter,
    ) -> None:
        self._client = client
        self._target = target
        self._capabilities = capabilities
        self._tuning = tuning
        self._counter = counter
        # Local servers ignore the newer name with no error. One that refuses the older gets the newer.
        self._cap = "max_completion_tokens" if str(client.base_url).startswith(OPENAI_URL) else "max_tokens"
        self._needs_reasoning_tokens = tuning.effort not in (None, "none")

    @property
    def left_out(self) -> list[str]:
        """The options that the server has refused so far."""
        return self._capabilities.left_out(self._options())

    @metered
    async def complete(self, messages: Sequence[PromptMessage], seconds: float) -> Completion:
        deadline = time.monotonic() + seconds
        options = self._options()
        first, reasoned = await self._ask(messages, options, seconds)
        if not (first.cut_off and reasoned):
            return first
        self._needs_reasoning_tokens = True
        if self._options() == options:
            return first
        second, _ = await self._ask(messages, self._options(), deadline - time.monotonic())
        usage = replace(
            second.usage,
            prompt_tokens=first.usage.prompt_tokens + second.usage.prompt_tokens,
            completion_tokens=first.usage.completion_tokens + second.usage.completion_tokens,
            cached_tokens=first.usage.cached_tokens + second.usage.cached_tokens,
            cache_write_tokens=first.usage.cache_write_tokens + second.usage.cache_write_tokens,
        )
        return replace(second, usage=usage)

    def _options(self) -> dict[str, object]:
        tuning = self._tuning
        # Reasoning counts towards a cap, so a model that reasons by default is asked not to.
        effort = tuning.effort or ("none" if tuning.tokens and self._capabilities.reasons else None)
        extra = tuning.reasoning_tokens if self._needs_reasoning_tokens else 0
        options = {
            "store": False,
            "reasoning_effort": effort,
            "temperature": tuning.temperature,
            self._cap: tuning.tokens and tuning.tokens + extra,
        }
        return {name: value for name, value in options.items() if value is not None}

    async def _ask(
        self, messages: Sequence[PromptMessage], options: dict[str, object], seconds: float
    ) -> tuple[Completion, bool]:
        """The completion, and whether the model used reasoning tokens for it."""
        images = any(message.images for message in messages)
        # An unexplained refusal of a prompt with images is taken to be about the images.
        # So such a prompt is never the first to try the breakpoint.
        marked = self._is_worth_caching(messages) and (
            not images or self._capabilities.has_accepted(BREAKPOINT)
        )
        if marked:
            options = options | dict([BREAKPOINT])
        trial = None if images else partial(self._request, _TRIAL_WITH_PREFIX if marked else PROBE)
        request = partial(self._request, messages)
        response = await call_with_retries(
            partial(self._capabilities.send, options, request, trial),
            partial(explain, target=self._target, images=images),
            seconds,
        )
        match response:
            case {"choices": [{"message": dict(message)} as choice, *_]}:
                finish_reason = choice.get("finish_reason")
                text = "" if finish_reason == "content_filter" else answer_in(message.get("content"))
                usage = self._usage(messages, text, response)
                completion = Completion(text, usage, finish_reason in ("length", "model_length"))
                reasoned = self._reasoned(message, completion)
                self._capabilities.reasons |= reasoned
                return completion, reasoned
        raise malformed_response(self._target)

    def _is_worth_caching(self, messages: Sequence[PromptMessage]) -> bool:
        prefix = "".join(one.content[: min(one.stable_length, _COUNTED_CHARACTERS)] for one in messages)
        return self._counter.count_message(prefix) - MESSAGE_TOKENS >= _LEAST_CACHED_TOKENS

    async def _request(self, messages: Sequence[PromptMessage], options: dict[str, Any]) -> Any:
        options = dict(options)
        marked = options.pop(BREAKPOINT[0], None) is not None
        sent = [_message_param(message, marked) for message in messages]
        create = self._client.chat.completions.with_raw_response.create
        # The SDK walks through each argument by its type hints, but takes `extra_body` as it is.
        return await read_json(
            create(model=self._target.name, messages=[], extra_body={"messages": sent, **options})
        )

    def _reasoned(self, message: dict[str, object], completion: Completion) -> bool:
        """Some servers hide reasoning, which then shows only as tokens that the text cannot account for."""
        return bool(
            message.get("reasoning")
            or message.get("reasoning_content")
            or (completion.cut_off and not completion.text)
            or completion.usage.completion_tokens > 2 * self._counter.count(completion.text) + 20
        )

    def _usage(self, messages: Sequence[PromptMessage], text: str, response: object) -> Usage:
        match response:
            case {"usage": {"prompt_tokens": int(prompt), "completion_tokens": int(written)} as usage}:
                # Gemini counts reasoning only in the total.
                if isinstance(total := usage.get("total_tokens"), int):
                    written = max(written, total - prompt)
                cached, stored = (
                    _detail(usage, name, prompt) for name in ("cached_tokens", "cache_write_tokens")
                )
                return Usage(
                    self._target.name, prompt, written, cached_tokens=cached, cache_write_tokens=stored
                )
        prompt = sum(self._counter.count_message(message.content) for message in messages)
        return Usage(self._target.name, prompt, self._counter.count(text), estimated=True)


def _detail(usage: Any, name: str, prompt_tokens: int) -> int:
    """A part of the prompt's tokens. Servers leave out the details, or send null for them or for one."""
    details = usage.get("prompt_tokens_details")
    tokens = details.get(name) if isinstance(details, dict) else None
    return max(0, min(tokens, prompt_tokens)) if isinstance(tokens, int) else 0


def _with_breakpoint(message: PromptMessage) -> ChatCompletionMessageParam:
    name, mode = BREAKPOINT
    stable, rest = message.content[: message.stable_length], message.content[message.stable_length :]
    parts = [{"type": "text", "text": storable(stable), name: {"mode": mode}}]
    if rest:
        parts.append({"type": "text", "text": storable(rest)})
    return cast(ChatCompletionMessageParam, {"role": "system", "content": parts})


def _message_param(message: PromptMessage, marked: bool) -> ChatCompletionMessageParam:
    if marked and message.role == "system" and message.stable_length:
        return _with_breakpoint(message)
    text = storable(message.content)
    if message.role == "system":
        return {"role": "system", "content": text}
    if message.role == "assistant":
        return {"role": "assistant", "content": text}
    if not message.images:
        return {"role": "user", "content": text}
    parts: list[ChatCompletionContentPartParam] = [{"type": "text", "text": text}] if text else []
    for image in message.images:
        parts.append({"type": "image_url", "image_url": {"url": data_url(image)}})
    return {"role": "user", "content": parts}
