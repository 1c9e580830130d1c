"""What the rules for names share: reading a name at a place, and telling it from the agent's."""

import re
from typing import NamedTuple

from deskwren.language.cues import HAN, Languages, pattern
from deskwren.memory.facts.rules.dialogue import Dialogue
from deskwren.memory.facts.rules.han_names import han_name_end
from deskwren.memory.facts.rules.message_text import MessageText, Span
from deskwren.memory.facts.rules.spaced_names import Confidence, spaced_name_end
from deskwren_storage.records import Rank, Role

CUES = (
    "name.cues|name.impersonal_cues|name.labels|name.weak_cues|name.openers|name.doubtful_cues|name.nouns|"
    "name.greeted_cues"
)
TITLE = r"(?P<title>(?:<name.titles>\.? {1,3}){1,2})?"
IS_HAN = re.compile(f"[{HAN}]").match


class Name(NamedTuple):
    span: Span
    rank: Rank


def name_end(passage: MessageText, start: int, place: Confidence, languages: Languages) -> int | None:
    if IS_HAN(passage.text, start):
        return han_name_end(passage.text, start, sure=place is Confidence.SURE)
    return spaced_name_end(passage, start, place, languages)


def is_addressed(passage: MessageText, span: Span, dialogue: Dialogue) -> bool:
    """Whether this is the agent's own name, or a guess at it: "this is Sam?"."""
    if passage.text[span[1] : span[1] + 1] == "?" and " " not in passage.text[slice(*span)]:
        return True
    name = re.escape(passage.lower[slice(*span)])
    cues = pattern(f"<{CUES}> ")
    texts = (text.lower().replace("’", "'") for text in dialogue.texts(Role.AGENT))
    return any(re.match(rf"{name}\b", text[cue.end() :]) for text in texts for cue in cues.finditer(text))
