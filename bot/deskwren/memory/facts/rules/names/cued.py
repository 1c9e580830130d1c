"""Names that follow a cue: an introduction such as "my name is", or a sign-off such as "regards"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from deskwren.language.cues import ENGLISH, languages_of, pattern, words
from deskwren.memory.facts.rules.dialogue import Dialogue
from deskwren.memory.facts.rules.message_text import MessageText, Span, before, starts_clause
from deskwren.memory.facts.rules.names.boundaries import (
    IS_HAN,
    Confidence,
    is_given_name,
    is_ordinary,
    name_end,
)
from deskwren_storage.records import Rank, Role

CUES = (
    "name.cues|name.impersonal_cues|name.labels|name.weak_cues|name.openers|name.doubtful_cues|name.nouns|"
    "name.greeted_cues"
)
TITLE = r"(?P<title>(?:<name.titles>\.? {1,3}){1,2})?"

_GAP = rf"""[ :,"'“«「*—–-]{{0,4}}+(?:<name.fillers> ){{0,2}}{TITLE}"""
# The language of a message is told by its start.
_HEAD_CHARS = 600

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


class Name(NamedTuple):
    span: Span
    rank: Rank


def is_agents_name(message: MessageText, span: Span, dialogue: Dialogue) -> bool:
    """Whether this is the agent's own name, or a guess at it: "this is Sam?"."""
    if message.text[span[1] : span[1] + 1] == "?" and " " not in message.text[slice(*span)]:
        return True
    name = re.escape(message.lower[slice(*span)])
    cues = pattern(f"<{CUES}> ")
    texts = (text.lower().replace("’", "'") for text in dialogue.texts(Role.AGENT))
    return any(re.match(rf"{name}\b", text[cue.end() :]) for text in texts for cue in cues.finditer(text))


def introductions(message: MessageText, dialogue: Dialogue) -> Iterator[Name]:
    lower = message.lower
    position = 0
    introduced = False
    for cue in _overlapping_cues(lower):
        if cue.end() <= position:
            continue
        position = cue.end()
        gap = pattern(_GAP).match(lower, cue.end())
        confidence = _cue_confidence(lower, cue)
        if gap is None or confidence is None or ("," in gap[0] and not _takes_comma(cue[0])):
            continue
        # "My name is Ana and I'm Vegan": the second cue says what she is.
        if introduced and confidence < Confidence.SURE:
            continue
        confidence = max(confidence, Confidence.LIKELY) if gap["title"] else confidence
        end = name_end(message, gap.end(), confidence, ENGLISH | languages_of(CUES, cue[0]))
        if end is None:
            continue
        span, value = (gap.end(), end), message.text[gap.end() : end]
        if confidence is Confidence.SURE:
            position, introduced = end, True
            yield Name(span, Rank.STATED)
        elif _is_in_own_language(cue[0], value, message, dialogue) and not is_agents_name(
            message, span, dialogue
        ):
            position, introduced = end, True
            rank = rank_by_shape(
                value, titled=bool(gap["title"]), first_person=cue[0] in words("name.weak_cues")
            )
            if dialogue.was_just_asked("name"):
                rank = max(rank, Rank.ANSWER)
            corrects = rank is Rank.ANSWER and before(r"<fix.cues|fix.hints|fix.noes>\W+", lower, cue.start())
            yield Name(span, Rank.STATED if corrects else rank)


def _overlapping_cues(lower: str) -> Iterator[re.Match[str]]:
    """One cue may start inside another, as in "the order is under the name ..."."""
    start = 0
    while cue := pattern(f"<{CUES}>").search(lower, start):
        yield cue
        start = cue.start() + 1


def rank_by_shape(name: str, *, titled: bool = False, first_person: bool = False) -> Rank:
    """A weak cue gives a guess. A known given name or a title raises it one rank, and so does a surname."""
    first, *rest = name.split()
    known = titled or is_given_name(first) or bool(IS_HAN(name))
    unusual = not any(is_ordinary(part, ENGLISH) for part in (first, *rest))
    full = bool(rest) and (known or (first_person and unusual))
    return Rank(Rank.GUESS + known + full)


def _is_in_own_language(cue: str, name: str, message: MessageText, dialogue: Dialogue) -> bool:
    """Whether a weak cue belongs to the language of its message."""
    own, head = languages_of(CUES, cue), message.text[:_HEAD_CHARS]
    rivals = languages_of("name.stop_words|name.non_names", cue) - own
    if not rivals:
        return bool(own & dialogue.languages_for(head))
    # The cue is an everyday word elsewhere, as "im" is in German, so only the other words tell the language.
    others = dialogue.languages_for(_without(cue, head))
    if others & own and not others & rivals:
        return True
    return bool(others & own or not others) and is_given_name(name.split()[0])


@lru_cache(maxsize=8)
def _without(cue: str, text: str) -> str:
    return re.sub(rf"(?i)\b{re.escape(cue)}\b", " ", text)


def _takes_comma(cue: str) -> bool:
    """A name follows in "use my name, Ana Ruiz", but "here I am, Sam" speaks to the agent."""
    return cue in words("name.cues|name.impersonal_cues|name.labels|name.nouns")


def _cue_confidence(lower: str, cue: re.Match[str]) -> Confidence | None:
    phrase = " ".join(cue[0].split())
    if before(r"""<talk.reported>[:,]? ?["“«'](?:<name.greetings>\W{1,2})?""", lower, cue.start()):
        return None
    if phrase in words("name.greeted_cues"):
        return Confidence.DOUBTFUL if before(r"<name.greetings>\W{1,3}", lower, cue.start()) else None
    if phrase in words("name.cues|name.impersonal_cues"):
        return Confidence.SURE
    if phrase in words("name.weak_cues"):
        return Confidence.LIKELY
    # Within a clause, "name:" is a product's or a street's, and "this is" points at a thing.
    if not starts_clause(lower, cue.start()) and not pattern("<talk.mine>").match(phrase):
        greeted = before(r"<name.greetings>,? \w+ ", lower, cue.start())
        if not greeted and not (
            phrase in words("name.labels|name.nouns") and before("<talk.joins> ", lower, cue.start())
        ):
            return None
    if phrase in words("name.labels"):
        return Confidence.SURE
    if phrase in words("name.nouns"):
        return Confidence.SURE if pattern(" ?[:=-]").match(lower, cue.end()) else Confidence.LIKELY
    return Confidence.LIKELY if phrase in words("name.openers") else Confidence.DOUBTFUL


def signatures(message: MessageText, dialogue: Dialogue) -> Iterator[Span]:
    """The names that may sign the message, the likeliest first."""
    for start, confidence, ending in _signature_starts(message, dialogue):
        end = name_end(
            message, start, confidence or Confidence.DOUBTFUL, dialogue.vocabularies_for(message.text)
        )
        if end is None or not pattern(ending).match(message.lower, end):
            continue
        parts = message.text[start:end].split()
        if confidence is None and (len(parts) < 2 or not is_given_name(parts[0])):
            continue
        if not is_agents_name(message, (start, end), dialogue):
            yield start, end


def _signature_starts(
    message: MessageText, dialogue: Dialogue
) -> Iterator[tuple[int, Confidence | None, str]]:
    """Where a signature may start, how surely, and what must follow it. None takes only a known full name."""
    lower = message.lower
    tail = max(0, len(lower) - _TAIL_CHARS)
    for sign_off in pattern(_SIGN_OFF).finditer(lower, tail):
        confidence = _sign_off_confidence(message, sign_off, dialogue)
        yield sign_off.end(), confidence, _END_OF_SIGNATURE if confidence is Confidence.SURE else _END
    for mark in pattern(_SET_APART).finditer(lower, tail):
        yield mark.end(), Confidence.LIKELY, _END
    for sentence in pattern(_LAST_SENTENCE).finditer(lower, tail):
        start = sentence.end()
        # "Thanks, Sam" and "Thanks, Mr Hale" thank the agent.
        is_full = message.text[start : start + 1].isupper() and pattern(r"\S++ ++\w").match(lower, start)
        if is_full and not pattern("<name.titles>").match(lower, start):
            yield start, Confidence.DOUBTFUL if sentence["thanks"] else None, _END
    # The sign-off may have been sent as a message of its own.
    if dialogue.earlier and dialogue.earlier[-1].role is Role.CUSTOMER:
        last = MessageText.of(dialogue.earlier[-1].text[-_TAIL_CHARS:]).lower
        if before(r"<name.sign_offs|name.weak_sign_offs>\W*", last, len(last)):
            yield 0, Confidence.LIKELY, _END_OF_SIGNATURE
        elif before(rf"{_THANKS}\W*", last, len(last)):
            yield 0, Confidence.DOUBTFUL, _END


def _sign_off_confidence(
    message: MessageText, sign_off: re.Match[str], dialogue: Dialogue
) -> Confidence | None:
    lower, start = message.lower, sign_off.start()
    on_next_line = "\n" in sign_off["gap"]
    opens = starts_clause(lower, start) or before("<talk.closings> (?:<talk.joins> )?", lower, start)
    if weak_in := languages_of("name.weak_sign_offs", sign_off["phrase"]):
        if not (opens and on_next_line) and not weak_in & dialogue.languages_for(message.text):
            return None
        # "LG Fernseher" and "mein LG Fernseher" name a product.
        if not (opens and (start or on_next_line)):
            return Confidence.DOUBTFUL
    if sign_off["yours"]:
        return Confidence.DOUBTFUL
    capital = message.text[sign_off.end() : sign_off.end() + 1].isupper()
    return Confidence.SURE if capital and (opens or on_next_line) else Confidence.LIKELY
