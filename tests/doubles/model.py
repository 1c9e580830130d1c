"""A Chat Completions server that records its prompts and answers from a script."""

import json
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from .answers import Answer, text_of
from .double import Double
from .embeddings import EMBEDDING_MODEL, Embedding, hashed_words
from .forms import read_form
from .server import Response
from .shapes import Shape

KEY = "sk-not-a-real-key"
MEMORY_MODEL = "memory-model"
AUDIO_SUFFIXES = (".flac", ".m4a", ".mp3", ".mp4", ".mpeg", ".mpga", ".ogg", ".wav", ".webm")
AUDIO_BYTES = 25 * 2**20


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

    @property
    def images(self):
        """The URL of each image part."""
        lists = [message["content"] for message in self.messages if isinstance(message.get("content"), list)]
        return [part["image_url"]["url"] for parts in lists for part in parts if part["type"] == "image_url"]

    @property
    def marked_prefix(self):
        """The text of the first message up to its cache breakpoint, or None if it has none."""
        content = self.messages[0].get("content")
        marked = isinstance(content, list) and content[0].get("prompt_cache_breakpoint") == {
            "mode": "explicit"
        }
        return content[0]["text"] if marked else None

    def _pairs(self):
        return [(message["role"], text_of(message.get("content"))) for message in self.messages]


@dataclass(frozen=True)
class Transcription:
    model: str
    name: str
    content: bytes
    fields: dict  # the rest of the form, such as `language`


class ModelDouble(Double):
    """`reply` and `summary` are each a string, an Answer, or a function of the Call that gives one.

    `transcript` is the same for a Transcription; an Answer there must be an error.
    `vector` is a function from a text to its embedding.
    A call is recorded when it arrives, whatever becomes of it.
    `shape` is the kind of server that it stands for: one of SHAPES, or by default one that takes any option.
    """

    def __init__(self, key=KEY, shape=None):
        super().__init__()
        self.shape = shape or Shape()
        self.url += self.shape.path + (f"?{self.shape.query}" if self.shape.query else "")
        self.key = key
        self.models = {"reply-model", MEMORY_MODEL, "gpt-6-luna", "gpt-transcribe", EMBEDDING_MODEL}
        self.reply = lambda call: f"Reply {call.number}."
        self.summary = "The customer and the agent talked about a purchase."
        self.transcript = "Where is my order?"
        self.vector = hashed_words
        self.embeddings = []
        self.hangs_up = False
        self.can_see = True
        self.can_hear = True
        self.delay_seconds = 0
        self.headers = []  # of every request
        self.refused = []  # the calls that were refused for an option
        self._cached = set()
        self._transcriptions = []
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

    @property
    def transcriptions(self):
        with self._changed:
            return list(self._transcriptions)

    def fail(self, answer, *, model=None, times=1):
        """Give the next calls this Answer or status; with `times=None`, all until `heal()`."""
        if isinstance(answer, int):
            answer = Answer.too_fast() if answer == 429 else Answer.error(answer)
        self._add_fault(_matcher(model), answer, times)

    def hold(self, model=None):
        """Keep new calls waiting. Their answers are chosen on release."""
        return self._add_gate(_matcher(model))

    def _respond(self, request):
        self.headers.append(request.headers)
        if self.hangs_up:
            return None
        key, address = self.shape.key_in(request.headers), urlsplit(request.path)
        if refusal := self.shape.refuse_query(address.query):
            return refusal.response_to(None)
        if address.path == f"{self.shape.path}/chat/completions":
            return self._complete(key, self._record(json.loads(request.body)))
        if address.path == f"{self.shape.path}/audio/transcriptions":
            return self._transcribe(key, self._record_audio(read_form(request)))
        if address.path == f"{self.shape.path}/embeddings":
            return self._embed(key, Embedding(json.loads(request.body)))
        return _no_route(request.path).response_to(None)

    def _embed(self, key, call):
        with self._changed:
            self.embeddings.append(call)
            self._changed.notify_all()
        refusal = self._rejection(key, call) or call.refusal()
        self._pass_gates(call)
        if refusal := refusal or self._take_fault(call):
            return refusal.response_to(call)
        return Response(200, call.answer(self.vector))

    def _complete(self, key, call):
        answer = self._rejection(key, call)
        if not answer and (answer := self._refusal(call)):
            self.refused.append(call)
        if not answer and call.images and not self.can_see:
            answer = Answer.error(400, "Invalid content type. image_url is only supported by certain models.")
        if not answer:
            scripted = self._answer(call, "summary" if call.model == MEMORY_MODEL else "reply")
            answer = self.shape.write(scripted, call.body)
            if self.shape.caches and answer.body is None:
                answer = replace(answer, prompt_details=self._use_cache(call))
        return answer.response_to(call)

    def _refusal(self, call):
        refusal = self.shape.refuse_options(call.body)
        return refusal or (call.marked_prefix and self.shape.refuse_breakpoint(call.messages[0]["content"]))

    def _use_cache(self, call):
        """Only a marked prefix of 1,024 tokens is cached, and only the very same text finds it."""
        tokens = len((call.marked_prefix or "").encode()) // 4
        details = {"cached_tokens": 0, "cache_write_tokens": 0}
        if tokens >= 1024:
            key = (call.model, call.marked_prefix)
            details["cached_tokens" if key in self._cached else "cache_write_tokens"] = tokens
            self._cached.add(key)
        return details

    def _transcribe(self, key, call):
        if not self.can_hear:
            return _no_route("/v1/audio/transcriptions").response_to(None)
        answer = self._rejection(key, call) or _audio_rejection(call) or self._answer(call, "transcript")
        return Response(200, {"text": answer.content}) if answer.body is None else answer.response_to(call)

    def _record_audio(self, form):
        model, file = form.pop("model"), form.pop("file")
        call = Transcription(model, file.name, file.content, form)
        with self._changed:
            self._transcriptions.append(call)
            self._changed.notify_all()
        return call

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
            return self.shape.bad_key(key)
        return None if call.model in self.models else self.shape.no_model(call.model)

    def _answer(self, call, script_name):
        self._pass_gates(call)
        if self.delay_seconds:
            self._closed.wait(self.delay_seconds)
        script = self._take_fault(call) or getattr(self, script_name)
        answer = script(call) if callable(script) else script
        return answer if isinstance(answer, Answer) else Answer(answer)


def _no_route(path):
    return Answer.error(404, f"Invalid URL ({path})")


def _audio_rejection(call):
    if not call.name.lower().endswith(AUDIO_SUFFIXES):
        return Answer.error(
            400, f"Unsupported file format {call.name.rpartition('.')[2]}", code="unsupported_value"
        )
    if len(call.content) > AUDIO_BYTES:
        return Answer.error(413, "Maximum content size limit exceeded.")
    return None


def _matcher(model):
    return lambda call: model in (None, call.model)
