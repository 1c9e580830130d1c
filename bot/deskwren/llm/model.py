"""What the rest of deskwren knows of a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from deskwren.errors import DeskwrenError
from deskwren_storage.usage import Usage


@dataclass(frozen=True, slots=True)
class PromptMessage:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    """Empty when the model said nothing usable; the call was paid for all the same."""
    usage: Usage
    cut_off: bool = False


class ModelError(DeskwrenError):
    """A call brought no completion. The message never quotes the server, which may quote the prompt."""


class Model(Protocol):
    async def complete(self, messages: Sequence[PromptMessage]) -> Completion: ...
