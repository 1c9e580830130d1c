"""One model behind a Chat Completions server."""

import json
import re
from collections.abc import Sequence
from functools import partial
from typing import Any

import openai

from deskwren.llm.failures import Target, explain, garbage, says_too_long, too_long
from deskwren.llm.images import data_url
from deskwren.llm.metering import metered
from deskwren.llm.model import Completion, PromptMessage
from deskwren.llm.reasoning import answer_in
from deskwren.llm.retries import persist
from deskwren.llm.tokens import TokenCounter
from deskwren.text import storable
from deskwren_storage.usage import Usage

_OTHER_NAME = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}


class ChatModel:
    def __init__(
        self, client: openai.AsyncOpenAI, target: Target, options: dict[str, Any], counter: TokenCounter
    ) -> None:
        self._client = client
        self._target = target
        self._options = {option: value for option, value in options.items() if value is not None}
        self._counter = counter

    @metered
    async def complete(self, messages: Sequence[PromptMessage], seconds: float) -> Completion:
        request = partial(self._request, [_as_sent(message) for message in messages])
        images = any(message.images for message in messages)
        response = await persist(request, partial(explain, target=self._target, images=images), seconds)
        match response:
            case {"choices": [{"message": dict(message)} as choice, *_]}:
                ending = choice.get("finish_reason")
                text = "" if ending == "content_filter" else answer_in(message.get("content"))
                return Completion(text, self._usage(messages, text, response), ending == "length")
            case {"error": error} if says_too_long(error):
                raise too_long(self._target)
        raise garbage(self._target)

    async def _request(self, messages: list[dict[str, object]]) -> Any:
        """Servers differ in the options that they take, so one that is refused by name is not sent again."""
        options, refused = self._options, set[str]()
        while True:
            body = {"model": self._target.name, "messages": messages, **options}
            try:
                # `chat.completions.create` sends the same, but first walks every message against its types.
                response = await self._client.post("/chat/completions", body=body, cast_to=bytes)
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                named = {option for option in options if re.search(rf"\b{option}\b", error.message)}
                if not named or says_too_long(error.body):
                    raise
                refused |= named
                renamed = {_OTHER_NAME.get(option, option): options[option] for option in named}
                options = {name: value for name, value in (options | renamed).items() if name not in refused}
            else:
                if refused:
                    self._options = options
                return json.loads(response)

    def _usage(self, messages: Sequence[PromptMessage], text: str, response: object) -> Usage:
        match response:
            case {"usage": {"prompt_tokens": int(prompt), "completion_tokens": int(completion)}}:
                return Usage(self._target.name, prompt, completion)
        prompt = sum(self._counter.count_message(message.content) for message in messages)
        return Usage(self._target.name, prompt, self._counter.count(text), estimated=True)


def _as_sent(message: PromptMessage) -> dict[str, object]:
    text = storable(message.content)
    if not message.images:
        return {"role": message.role, "content": text}
    words = [{"type": "text", "text": text}] if text else []
    images = [{"type": "image_url", "image_url": {"url": data_url(image)}} for image in message.images]
    return {"role": message.role, "content": [*words, *images]}
