"""The interface to a model: prompts, completions and errors."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from deskwren.errors import DeskwrenError
from deskwren_storage.repositories.usage import Usage

OPENAI_URL = "https://api.openai.com/v1"


class ModelError(DeskwrenError):
    """A model call failed. The message never quotes the server, which may quote the prompt."""

    def __init__(self, message: str, *, outage: bool = False, retry_seconds: float | None = None) -> None:
        super().__init__(message)
        self.outage = outage
        """Whether the model fails for everybody, rather than for this request."""
        self.retry_seconds = retry_seconds
        """The least wait after which the same request may succeed. None if waiting will not help."""


class PromptTooLong(ModelError):
    """A shorter prompt may succeed."""


class CannotSee(ModelError):
    """The same prompt may succeed without its images."""


@dataclass(frozen=True, slots=True)
class PromptMessage:
    role: Literal["system", "user", "assistant"]
    content: str
    images: Sequence[bytes] = field(default=(), repr=False)
    stable_length: int = 0
    """How many of the content's first characters are the same in every chat, and so worth caching."""


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    """Holds no reasoning. Empty when the model said nothing usable; the call was paid for all the same."""
    usage: Usage
    cut_off: bool = False
    first_failure: ModelError | None = None
    """Why the first model did not answer, when the second did."""


class Model(Protocol):
    async def complete(self, messages: Sequence[PromptMessage]) -> Completion: ...
