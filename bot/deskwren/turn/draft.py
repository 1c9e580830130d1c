"""A reply before it is committed."""

from collections.abc import Sequence
from dataclasses import dataclass

from deskwren.llm.model import ModelError
from deskwren.turn.burst import Reply
from deskwren_storage.repositories.desk.cases import Reason
from deskwren_storage.repositories.usage import Usage


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    concern: Reason | None = None
    """Why staff should look at the chat."""
    promise: str = ""
    """The sentence in which the reply says that someone will get back."""
    by_model: bool = False
    postscripts: Sequence[str] = ()
    usages: Sequence[Usage] = ()
    failure: ModelError | None = None
    """Why the first model did not answer. If the draft is by a model all the same, a second one did."""

    def reply(self, *more: str) -> Reply:
        markdown, plain = (self.text, "") if self.by_model else ("", self.text)
        return Reply(markdown, "\n\n".join(filter(None, [plain, *self.postscripts, *more])))
