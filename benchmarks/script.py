"""The scripted model's answers. `docs/developers/benchmarks.md` states their assumptions."""

import re
from functools import cache

from langchain_classic.memory.prompt import (
    ENTITY_EXTRACTION_PROMPT,
    ENTITY_SUMMARIZATION_PROMPT,
    SUMMARY_PROMPT,
)

from benchmarks.conversations import Conversation, Turn
from deskwren_prompts import prompt
from tests.doubles import Call, ModelDouble

SUMMARY_WORDS = 120
WORDS_FOR_ONE = 5


class Script:
    def __init__(self, model: ModelDouble) -> None:
        self._turn = Turn("", "", ())
        self._name_words: set[str] = set()
        model.reply = lambda call: self._turn.agent
        model.summary = self._memory_answer

    def cue(self, conversation: Conversation, turn: Turn) -> None:
        """Set the turn that the next calls belong to."""
        self._turn = turn
        labels = (label for one in conversation.turns for label in one.labels if label.kind == "name")
        self._name_words = {word for label in labels for word in label.value.casefold().split()}

    def _memory_answer(self, call: Call) -> str:
        task = call.dialogue[-1][1]
        if _slots(ENTITY_EXTRACTION_PROMPT.template, task):
            return ", ".join(label.value for label in self._turn.labels) or "NONE"
        if slots := _slots(ENTITY_SUMMARIZATION_PROMPT.template, task):
            kinds = {label.value: label.kind for label in self._turn.labels}
            return f"{slots['entity']} is the customer's {kinds[slots['entity']]}."
        if slots := _slots(SUMMARY_PROMPT.template, task) or _slots(prompt("summary"), task):
            return self._summary(slots["summary"], slots["new_lines"])
        raise ValueError(f"The script has no answer to a prompt that starts with {task[:60]!r}.")

    def _summary(self, so_far: str, new_lines: str) -> str:
        """Text of a summary's length, with no name, number or address in it."""
        spoken = re.sub(r"(?m)^\w+: ", "", new_lines).split()
        words = (word.strip(".,!?") for word in spoken)
        plain = [word for word in words if word.isalpha() and word.casefold() not in self._name_words]
        return " ".join([*so_far.split(), *plain[::WORDS_FOR_ONE]][-SUMMARY_WORDS:]) or "Greetings"


def _slots(template: str, text: str) -> re.Match[str] | None:
    """What was filled into a template to make the text, if it was made from that template."""
    return _pattern(template).match(text.strip())


@cache
def _pattern(template: str) -> re.Pattern[str]:
    pieces = re.split(r"\{(\w+)\}", template.strip())
    pattern = re.escape(pieces[0])
    for name, literal in zip(pieces[1::2], pieces[2::2], strict=True):
        slot = f"(?P<{name}>.*?)"
        pattern += (f"(?P={name})" if slot in pattern else slot) + re.escape(literal)
    return re.compile(pattern + r"\Z", re.DOTALL)
