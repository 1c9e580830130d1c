"""What a Chat Completions server can send back, well formed or not."""

import time
from dataclasses import dataclass, field

from .server import Response


@dataclass(frozen=True)
class Answer:
    """A completion holding `content`, unless `body` replaces the whole response."""

    content: object = None  # a string, None, or a list of blocks
    finish_reason: str = "stop"
    message_fields: dict = field(default_factory=dict)  # such as `refusal` or `reasoning_content`
    choice_fields: dict = field(default_factory=dict)  # such as `error`
    usage: bool = True
    prompt_details: dict | None = None
    reasoning_tokens: int = 0
    reasoning_in_total_only: bool = False
    status: int = 200
    body: object = None  # a string goes out as it is, anything else as JSON
    content_type: str = "application/json"
    headers: dict = field(default_factory=dict)

    @classmethod
    def error(cls, status, message="The request failed.", *, code=None, type=None, headers=None):
        type = type or ("server_error" if status >= 500 else "invalid_request_error")
        body = {"error": {"message": message, "type": type, "param": None, "code": code}}
        return cls(status=status, body=body, headers=headers or {})

    @classmethod
    def out_of_money(cls, code="insufficient_quota"):
        return cls.error(429, "You exceeded your current quota.", code=code, type="insufficient_quota")

    @classmethod
    def too_fast(cls, code="rate_limit_exceeded", retry_after_seconds=None):
        headers = {} if retry_after_seconds is None else {"Retry-After": retry_after_seconds}
        return cls.error(429, "Rate limit reached for requests.", code=code, type="requests", headers=headers)

    @classmethod
    def prompt_too_long(cls, *, llama_cpp=False):
        if llama_cpp:
            message = "the request exceeds the available context size"
            return cls.error(400, message, code=400, type="exceed_context_size_error")
        return cls.error(400, "The messages exceed the context length.", code="context_length_exceeded")

    @classmethod
    def html(cls):
        return cls(body="<html><body>Sign in to continue</body></html>", content_type="text/html")

    @classmethod
    def not_json(cls):
        return cls(body='{"choices": [')

    @classmethod
    def error_with_200(cls):
        return cls.error(200, "The upstream provider failed.", type="server_error")

    @classmethod
    def failed_before_writing(cls, code, message="Provider returned error"):
        """OpenRouter has sent its 200 by the time that its provider fails."""
        return cls(body={"error": {"code": code, "message": message}})

    @classmethod
    def failed_while_writing(cls, text, code=None):
        error = {"error": {"code": code, "message": "Provider disconnected"}} if code else {}
        return cls(text, "error", choice_fields=error)

    @classmethod
    def no_choices(cls):
        return cls(body={"id": "chatcmpl-0", "object": "chat.completion", "choices": []})

    @classmethod
    def no_text(cls, finish_reason="length"):
        return cls("", finish_reason)

    @classmethod
    def refusal(cls, text="I cannot help with that."):
        return cls(message_fields={"refusal": text})

    def response_to(self, call):
        body = self._completion(call) if self.body is None else self.body
        return Response(self.status, body, self.content_type, self.headers)

    def _completion(self, call):
        message = {"role": "assistant", "content": self.content, "refusal": None, **self.message_fields}
        completion = {
            "id": f"chatcmpl-{call.number}",
            "object": "chat.completion",
            "created": int(time.time()),
            "model": call.model,
            "choices": [
                {"index": 0, "message": message, "finish_reason": self.finish_reason, **self.choice_fields}
            ],
        }
        if self.usage:
            prompt = _tokens(call.text) + 4 * len(call.messages)
            written = _tokens(text_of(self.content))
            reported = 0 if self.reasoning_in_total_only else self.reasoning_tokens
            completion["usage"] = {
                "prompt_tokens": prompt,
                "completion_tokens": written + reported,
                "total_tokens": prompt + written + self.reasoning_tokens,
                "prompt_tokens_details": self.prompt_details,
                "completion_tokens_details": {"reasoning_tokens": reported},
            }
        return completion


def text_of(content):
    """The words of a message, whether its content is a string, a list of parts or None."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part["type"] == "text")
    return content or ""


def _tokens(text):
    # Four bytes a token is near enough for both English and Chinese.
    return (len(text.encode(errors="replace")) + 3) // 4
