"""The name with which a customer signs a message."""

import re
from collections.abc import Iterator

from deskwren.language.cues import languages_of, pattern
from deskwren.memory.facts.rules.dialogue import Dialogue
from deskwren.memory.facts.rules.grammar import before, starts_clause
from deskwren.memory.facts.rules.message_text import MessageText, Span
from deskwren.memory.facts.rules.name_places import TITLE, is_addressed, name_end
from deskwren.memory.facts.rules.spaced_names import Confidence, is_given_name
from deskwren_storage.records import Role

# Long enough for the address and phone that may follow a name.
_TAIL_CHARS = 240

_FROM_PLACE = r"(?: <name.sent_from> [^\n,.!]{2,30}+)?"
_SIGN_OFF = (
    rf"(?P<phrase><name.sign_offs|name.weak_sign_offs>){_FROM_PLACE}(?P<gap>[^\w\0?]{{1,12}}+)"
    rf"(?P<yours><talk.theirs> )?{TITLE}"
)
# A closing other than "please".
_THANKS = "(?!<talk.requests>)<talk.closings>"
_SET_APART = rf"(?:{_THANKS}[,.!]? *+\n\s*+|[\n.!?]\s*+[-—–~]{{1,2}} ?){TITLE}"
_LAST_SENTENCE = rf"(?P<thanks>{_THANKS}[,.!] )|<talk.closings> |(?<=\w\w\w)[.!?]++\s++|(?<![:\s])\s*\n\s*+"
_END = r"[^\w?]*+\Z"
_END_OF_SIGNATURE = rf"{_END}|[ .,]*+(?:[\n\0(]|<order.cues|phone.cues|email.cues|other.accounts>)"


def signatures(passage: MessageText, dialogue: Dialogue) -> Iterator[Span]:
    """The surest first."""
    for start, place, ending in _places(passage, dialogue):
        end = name_end(passage, start, place or Confidence.DOUBTFUL, dialogue.vocabularies_for(passage.text))
        if end is None or not pattern(ending).match(passage.lower, end):
            continue
        parts = passage.text[start:end].split()
        if place is None and (len(parts) < 2 or not is_given_name(parts[0])):
            continue
        if not is_addressed(passage, (start, end), dialogue):
            yield start, end


def _places(passage: MessageText, dialogue: Dialogue) -> Iterator[tuple[int, Confidence | None, str]]:
    """Where a signature may start, how surely, and what must follow it. None takes only a known full name."""
    lower = passage.lower
    tail = max(0, len(lower) - _TAIL_CHARS)
    for sign_off in pattern(_SIGN_OFF).finditer(lower, tail):
        place = _place_after(passage, sign_off, dialogue)
        yield sign_off.end(), place, _END_OF_SIGNATURE if place is Confidence.SURE else _END
    for mark in pattern(_SET_APART).finditer(lower, tail):
        yield mark.end(), Confidence.LIKELY, _END
    for sentence in pattern(_LAST_SENTENCE).finditer(lower, tail):
        start = sentence.end()
        # "Thanks, Sam" and "Thanks, Mr Hale" thank the agent.
        is_full = passage.text[start : start + 1].isupper() and pattern(r"\S++ ++\w").match(lower, start)
        if is_full and not pattern("<name.titles>").match(lower, start):
            yield start, Confidence.DOUBTFUL if sentence["thanks"] else None, _END
    # The sign-off may have been sent as a message of its own.
    if dialogue.earlier and dialogue.earlier[-1].role is Role.CUSTOMER:
        last = MessageText.of(dialogue.earlier[-1].text[-_TAIL_CHARS:]).lower
        if before(r"<name.sign_offs|name.weak_sign_offs>\W*", last, len(last)):
            yield 0, Confidence.LIKELY, _END_OF_SIGNATURE
        elif before(rf"{_THANKS}\W*", last, len(last)):
            yield 0, Confidence.DOUBTFUL, _END


def _place_after(passage: MessageText, sign_off: re.Match[str], dialogue: Dialogue) -> Confidence | None:
    lower, start = passage.lower, sign_off.start()
    on_next_line = "\n" in sign_off["gap"]
    opens = starts_clause(lower, start) or before("<talk.closings> (?:<talk.joins> )?", lower, start)
    if weak_in := languages_of("name.weak_sign_offs", sign_off["phrase"]):
        if not (opens and on_next_line) and not weak_in & dialogue.languages_for(passage.text):
            return None
        # "LG Fernseher" and "mein LG Fernseher" name a product.
        if not (opens and (start or on_next_line)):
            return Confidence.DOUBTFUL
    if sign_off["yours"]:
        return Confidence.DOUBTFUL
    capital = passage.text[sign_off.end() : sign_off.end() + 1].isupper()
    return Confidence.SURE if capital and (opens or on_next_line) else Confidence.LIKELY
