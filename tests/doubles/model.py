"""A Chat Completions server that records its prompts and answers from a script."""

import json
from dataclasses import dataclass

from .answers import Answer, text_of
from .double import Double

KEY = "sk-not-a-real-key"
MEMORY_MODEL = "memory-model"


@dataclass(frozen=True)
class Call:
    body: dict
    number: int  # from 1; replies and summaries are counted apart

    @property
    def model(self):
        return self.body["model"]

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def text(self):
        return "\n".join(content for _, content in self._pairs())

    @property
    def system(self):
        return "\n".join(content for role, content in self._pairs() if role == "system")

    @property
    def dialogue(self):
        return [(role, content) for role, content in self._pairs() if role != "system"]

    def _pairs(self):
        return [(message["role"], text_of(message.get("content"))) for message in self.messages]


class ModelDouble(Double):
    """`reply` and `summary` are each a string, an Answer, or a function of the Call that gives one.

    A call is recorded when it arrives, whatever becomes of it.
    """

    def __init__(self, key=KEY):
        super().__init__()
        self.url += "/v1"
        self.key = key
        self.models = {"reply-model", MEMORY_MODEL, "gpt-6-luna"}
        self.reply = lambda call: f"Reply {call.number}."
        self.summary = "The customer and the agent talked about a purchase."
        self.delay_seconds = 0
        self._calls = []
        self._replies = []
        self._summaries = []

    @property
    def calls(self):
        with self._changed:
            return list(self._calls)

    @property
    def replies(self):
        with self._changed:
            return list(self._replies)

    @property
    def summaries(self):
        with self._changed:
            return list(self._summaries)

    def fail(self, answer, *, model=None, times=1):
        """Give the next calls this Answer or status; with `times=None`, all until `heal()`."""
        if isinstance(answer, int):
            answer = Answer.too_fast() if answer == 429 else Answer.error(answer)
        self._add_fault(_matcher(model), answer, times)

    def hold(self, model=None):
        """Keep new calls waiting. Their answers are chosen on release."""
        return self._add_gate(_matcher(model))

    def _respond(self, request):
        if request.path != "/v1/chat/completions":
            return Answer.error(404, f"Invalid URL ({request.path})").response_to(None)
        call = self._record(json.loads(request.body))
        key = request.headers.get("Authorization", "").removeprefix("Bearer ")
        return (self._rejection(key, call) or self._answer(call)).response_to(call)

    def _record(self, body):
        with self._changed:
            of_its_kind = self._summaries if body["model"] == MEMORY_MODEL else self._replies
            call = Call(body, len(of_its_kind) + 1)
            of_its_kind.append(call)
            self._calls.append(call)
            self._changed.notify_all()
            return call

    def _rejection(self, key, call):
        if key != self.key:
            # OpenAI quotes both ends of the key, so a caller must not log this message.
            message = (
                f"Incorrect API key provided: {key[:8]}****{key[-4:]}. "
                "You can find your API key at https://platform.openai.com/account/api-keys."
            )
            return Answer.error(401, message, code="invalid_api_key")
        if call.model not in self.models:
            message = f"The model `{call.model}` does not exist or you do not have access to it."
            return Answer.error(404, message, code="model_not_found")
        return None

    def _answer(self, call):
        self._pass_gates(call)
        if self.delay_seconds:
            self._closed.wait(self.delay_seconds)
        script = self._take_fault(call) or (self.summary if call.model == MEMORY_MODEL else self.reply)
        answer = script(call) if callable(script) else script
        return answer if isinstance(answer, Answer) else Answer(answer)


def _matcher(model):
    return lambda call: model in (None, call.model)
