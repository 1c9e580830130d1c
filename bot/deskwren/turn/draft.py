from dataclasses import dataclass, field

from deskwren.llm.model import ModelError
from deskwren_storage.cases import Reason
from deskwren_storage.usage import Usage


@dataclass(frozen=True, slots=True)
class Draft:
    """A reply that is ready to be committed, and what came to light in making it."""

    text: str
    concern: Reason | None = None
    """Why staff should look at the chat."""
    promise: str = ""
    """The sentence in which the reply says that someone will get back."""
    by_model: bool = False
    usages: list[Usage] = field(default_factory=list)
    failure: ModelError | None = None
