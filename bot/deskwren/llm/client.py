"""Models behind any Chat Completions server."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

import openai

from deskwren.llm.failures import explain
from deskwren.llm.model import Completion, ModelError, PromptMessage
from deskwren.llm.tokens import TokenCounter
from deskwren.settings import Settings
from deskwren.text import storable
from deskwren_storage.usage import Usage

_OPENAI = "https://api.openai.com/v1"
_OTHER_NAME = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}


class ChatModel:
    def __init__(
        self,
        client: openai.AsyncOpenAI,
        name: str,
        options: dict[str, Any],
        deadline_seconds: float,
        counter: TokenCounter,
    ) -> None:
        self._client = client
        self._name = name
        self._options = {option: value for option, value in options.items() if value is not None}
        self._deadline_seconds = deadline_seconds
        self._counter = counter

    async def complete(self, messages: Sequence[PromptMessage]) -> Completion:
        try:
            # The SDK's timeout limits each read, not the call.
            async with asyncio.timeout(self._deadline_seconds):
                response = await self._request(messages)
        except (openai.OpenAIError, TimeoutError, ValueError) as error:
            raise explain(error, self._name) from error
        return self._completion(messages, response)

    async def _request(self, messages: Sequence[PromptMessage]) -> Any:
        """Servers differ in the options that they take, so one that is refused by name is not sent again."""
        body: Any = [{"role": message.role, "content": message.content} for message in messages]
        options, refused = self._options, set[str]()
        while True:
            try:
                response = await self._client.chat.completions.create(
                    model=self._name, messages=body, **options
                )
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                named = {option for option in options if option in error.message}
                if not named or "context" in error.message:
                    raise
                refused |= named
                renamed = {_OTHER_NAME.get(option, option): options[option] for option in named}
                options = {name: value for name, value in (options | renamed).items() if name not in refused}
            else:
                self._options = options
                return response

    def _completion(self, messages: Sequence[PromptMessage], response: Any) -> Completion:
        # The SDK does not validate: it hands over whatever came with a 200, even a web page.
        try:
            choice = response.choices[0]
            content = choice.message.content
        except (AttributeError, LookupError, TypeError):
            raise ModelError(
                "The model's server did not answer with a chat completion: check OPENAI_BASE_URL."
            ) from None
        text = storable(content).strip() if isinstance(content, str) else ""
        return Completion(text, self._usage(messages, text, response.usage), choice.finish_reason == "length")

    def _usage(self, messages: Sequence[PromptMessage], text: str, reported: Any) -> Usage:
        prompt, completion = (
            getattr(reported, name, None) for name in ("prompt_tokens", "completion_tokens")
        )
        if isinstance(prompt, int) and isinstance(completion, int):
            return Usage(self._name, prompt, completion)
        prompt = sum(self._counter.count_message(message.content) for message in messages)
        return Usage(self._name, prompt, self._counter.count(text), estimated=True)


class Models(NamedTuple):
    reply: ChatModel
    memory: ChatModel


@asynccontextmanager
async def open_models(settings: Settings, counter: TokenCounter) -> AsyncIterator[Models]:
    base_url = settings.openai_base_url or _OPENAI
    # The SDK insists on a key, and local servers want none.
    key = settings.openai_api_key.get_secret_value() if settings.openai_api_key else "none"
    async with openai.AsyncOpenAI(api_key=key, base_url=base_url, max_retries=1) as client:

        def model(name: str, **options: Any) -> ChatModel:
            effort = settings.reasoning_effort or ("none" if name.startswith("gpt-6") else None)
            options |= {"reasoning_effort": effort, "store": False}
            return ChatModel(client, name, options, settings.model_seconds, counter)

        # Several local servers ignore the newer name without a word; those that refuse the older one say so.
        cap = "max_completion_tokens" if base_url == _OPENAI else "max_tokens"
        yield Models(
            reply=model(settings.model, temperature=settings.temperature, **{cap: settings.reply_tokens}),
            memory=model(settings.memory_model or settings.model),
        )
