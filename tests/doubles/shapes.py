"""How real Chat Completions servers differ: their addresses, what they refuse, and their error bodies."""

from dataclasses import dataclass, replace

from .answers import Answer


@dataclass(frozen=True)
class Shape:
    """A server that takes any option, and words its errors as OpenAI does."""

    reasoning_tokens: int = 0  # what its models spend unless told not to reason; 0 if they cannot
    path = "/v1"
    query = ""
    caches = True  # if not, the details of its usage are null
    caps = ("max_tokens", "max_completion_tokens")  # the names that it heeds

    def key_in(self, headers):
        return headers.get("Authorization", "").removeprefix("Bearer ")

    def bad_key(self, key):
        # OpenAI quotes both ends of the key, so a caller must not log this message.
        message = (
            f"Incorrect API key provided: {key[:8]}****{key[-4:]}. "
            "You can find your API key at https://platform.openai.com/account/api-keys."
        )
        return Answer.error(401, message, code="invalid_api_key")

    def no_model(self, name):
        message = f"The model `{name}` does not exist or you do not have access to it."
        return Answer.error(404, message, code="model_not_found")

    def refuse_query(self, query):
        return None

    def refuse_options(self, body):
        return None

    def refuse_breakpoint(self, parts):
        return None

    def write(self, answer, body):
        """The scripted answer, after reasoning has had its share of the cap."""
        if answer.body is not None or not self.reasons(body):
            return answer
        cap = next((body[name] for name in self.caps if name in body), None)
        if cap is not None and cap <= self.reasoning_tokens:
            return self.show_reasoning(replace(Answer.no_text(), reasoning_tokens=cap))
        return self.show_reasoning(replace(answer, reasoning_tokens=self.reasoning_tokens))

    def reasons(self, body):
        return self.reasoning_tokens and body.get("reasoning_effort") != "none"

    def show_reasoning(self, answer):
        return answer


class OpenAI(Shape):
    def refuse_options(self, body):
        if "max_tokens" in body:
            return self._unsupported(
                "max_tokens",
                "Unsupported parameter: 'max_tokens' is not supported with this model. "
                "Use 'max_completion_tokens' instead.",
            )
        if body.get("reasoning_effort") == "minimal":
            message = "Unsupported value: 'reasoning_effort' does not support 'minimal' with this model."
            return self._unsupported("reasoning_effort", message)
        if body.get("temperature", 1) != 1 and self.reasons(body):
            message = (
                f"Unsupported value: 'temperature' does not support {body['temperature']} with this model."
            )
            return self._unsupported("temperature", message)
        return None

    def _unsupported(self, name, message):
        code = "unsupported_value" if "value" in message else "unsupported_parameter"
        error = {"message": message, "type": "invalid_request_error", "param": name, "code": code}
        return Answer(status=400, body={"error": error})


class Azure(OpenAI):
    path = "/openai/deployments/shop"
    query = "api-version=2025-04-01-preview"

    def key_in(self, headers):
        return headers.get("api-key", "")

    def bad_key(self, key):
        return self._error(401, "401", "Access denied due to invalid subscription key or wrong API endpoint.")

    def no_model(self, name):
        return self._error(404, "DeploymentNotFound", "The API deployment for this resource does not exist.")

    def refuse_breakpoint(self, parts):
        name = "messages[0].content[0].prompt_cache_breakpoint"
        return self._unsupported(name, f"Unknown parameter: '{name}'.")

    def refuse_query(self, query):
        if "api-version=" not in query:
            return self._error(404, "404", "Resource not found")
        return None if query == self.query else self._error(400, "BadRequest", "API version not supported")

    def _error(self, status, code, message):
        return Answer(status=status, body={"error": {"code": code, "message": message}})


class Gemini(Shape):
    """Its model cannot stop reasoning."""

    path = "/v1beta/openai"

    def bad_key(self, key):
        return self._error(400, "API key not valid. Please pass a valid API key.")

    def no_model(self, name):
        message = (
            f"models/{name} is not found for API version v1main, or is not supported for generateContent."
        )
        return self._error(404, message, "NOT_FOUND")

    def refuse_options(self, body):
        if "store" in body:
            return self._error(400, 'Invalid JSON payload received. Unknown name "store": Cannot find field.')
        if body.get("reasoning_effort") == "none":
            return self._error(400, "Budget 0 is invalid. This model only works in thinking mode.")
        return None

    def refuse_breakpoint(self, parts):
        return self._error(400, "Request contains an invalid argument.")

    def show_reasoning(self, answer):
        return replace(answer, reasoning_in_total_only=True)

    def _error(self, code, message, status="INVALID_ARGUMENT"):
        return Answer(status=code, body=[{"error": {"code": code, "message": message, "status": status}}])


@dataclass(frozen=True)
class Mistral(Shape):
    nested: bool = True  # whether `detail` comes inside `message`

    def bad_key(self, key):
        return Answer(status=401, body={"detail": "Unauthorized"})

    def no_model(self, name):
        return self._error(400, f"Invalid model: {name}", "invalid_model")

    def refuse_options(self, body):
        detail = [
            {
                "type": "extra_forbidden",
                "loc": ["body", name],
                "msg": "Extra inputs are not permitted",
                "input": value,
            }
            for name, value in body.items()
            if name not in ("model", "messages", "temperature", "max_tokens")
        ]
        return self._invalid(detail) if detail else None

    def refuse_breakpoint(self, parts):
        place = ["body", "messages", 0, "system", "content"]
        extra = [*place, "list[TextChunk]", 0, "prompt_cache_breakpoint"]
        return self._invalid(
            [
                {
                    "type": "string_type",
                    "loc": [*place, "str"],
                    "msg": "Input should be a valid string",
                    "input": parts,
                },
                {"type": "extra_forbidden", "loc": extra, "msg": "Extra inputs are not permitted"},
            ]
        )

    def _invalid(self, detail):
        return (
            self._error(422, {"detail": detail})
            if self.nested
            else Answer(status=422, body={"detail": detail})
        )

    def write(self, answer, body):
        if isinstance(answer.content, str):
            return replace(answer, content=[{"type": "text", "text": answer.content}])
        return answer

    def _error(self, status, message, type="invalid_request_error"):
        body = {"object": "error", "message": message, "type": type, "param": None, "code": None}
        return Answer(status=status, body=body)


class OpenRouter(Shape):
    """A provider's failure comes inside a 200."""

    path = "/api/v1"

    def bad_key(self, key):
        return self._error(401, "User not found.")

    def no_model(self, name):
        return self._error(400, f"{name} is not a valid model ID")

    def refuse_options(self, body):
        if self.reasoning_tokens and body.get("reasoning_effort") == "none":
            return self._error(400, "Reasoning is mandatory for this endpoint and cannot be disabled.")
        return None

    def write(self, answer, body):
        if answer.status != 200:
            return replace(Answer.failed_before_writing(answer.status), headers=answer.headers)
        return super().write(answer, body)

    def show_reasoning(self, answer):
        return replace(answer, message_fields={"reasoning": "Let me see."})

    def _error(self, code, message):
        return Answer(status=code, body={"error": {"code": code, "message": message}})


class Ollama(Shape):
    caps = ("max_tokens",)
    caches = False

    def no_model(self, name):
        return Answer.error(404, f"model '{name}' not found", type="api_error")

    def refuse_options(self, body):
        if not self.reasoning_tokens and body.get("reasoning_effort", "none") != "none":
            return Answer.error(400, f'"{body["model"]}" does not support thinking', type="api_error")
        return None

    def show_reasoning(self, answer):
        return replace(answer, message_fields={"reasoning": "Let me see."})


@dataclass(frozen=True)
class StringsOnly(Shape):
    """A local server whose chat template takes no list of parts, and which fails with a 500."""

    quotes_request: bool = False
    caches = False

    def refuse_breakpoint(self, parts):
        quoted = f"Input should be a valid string, input: {parts}"
        message = quoted if self.quotes_request else 'can only concatenate str (not "list") to str'
        return Answer.error(500, message, type="internal_server_error")


SHAPES = {
    "openai": OpenAI(reasoning_tokens=3000),
    "azure": Azure(reasoning_tokens=3000),
    "gemini": Gemini(reasoning_tokens=3000),
    "mistral": Mistral(),
    "openrouter": OpenRouter(reasoning_tokens=3000),
    "ollama": Ollama(reasoning_tokens=3000),
}
