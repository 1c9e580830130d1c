"""The name that follows a cue such as "my name is" or "I'm", and its rank."""

import re
from collections.abc import Iterator
from functools import lru_cache

from deskwren.language.cues import ENGLISH, languages_of, pattern, words
from deskwren.memory.facts.rules.dialogue import Dialogue
from deskwren.memory.facts.rules.grammar import before, starts_clause
from deskwren.memory.facts.rules.message_text import MessageText
from deskwren.memory.facts.rules.name_places import CUES, IS_HAN, TITLE, Name, is_addressed, name_end
from deskwren.memory.facts.rules.spaced_names import Confidence, is_given_name, is_ordinary
from deskwren_storage.records import Rank

_GAP = rf"""[ :,"'“«「*—–-]{{0,4}}+(?:<name.fillers> ){{0,2}}{TITLE}"""
# The language of a message is told by its start.
_HEAD_CHARS = 600


def introductions(passage: MessageText, dialogue: Dialogue) -> Iterator[Name]:
    lower = passage.lower
    position = 0
    introduced = False
    while cue := pattern(f"<{CUES}>").search(lower, position):
        position = cue.end()
        gap = pattern(_GAP).match(lower, cue.end())
        place = _place_after(lower, cue)
        if gap is None or place is None or ("," in gap[0] and not _takes_comma(cue[0])):
            continue
        # "My name is Ana and I'm Vegan": the second cue says what she is.
        if introduced and place < Confidence.SURE:
            continue
        place = max(place, Confidence.LIKELY) if gap["title"] else place
        end = name_end(passage, gap.end(), place, ENGLISH | languages_of(CUES, cue[0]))
        if end is None:
            continue
        span, value = (gap.end(), end), passage.text[gap.end() : end]
        if place is Confidence.SURE:
            position, introduced = end, True
            yield Name(span, Rank.STATED)
        elif _is_in_own_language(cue[0], value, passage, dialogue) and not is_addressed(
            passage, span, dialogue
        ):
            position, introduced = end, True
            rank = rank_by_shape(
                value, titled=bool(gap["title"]), first_person=cue[0] in words("name.weak_cues")
            )
            if dialogue.was_just_asked("name"):
                rank = max(rank, Rank.ANSWER)
            corrects = rank is Rank.ANSWER and before(r"<fix.cues|fix.hints|fix.noes>\W+", lower, cue.start())
            yield Name(span, Rank.STATED if corrects else rank)


def rank_by_shape(name: str, *, titled: bool = False, first_person: bool = False) -> Rank:
    """A weak cue gives a guess. A known given name or a title raises it one rank, and so does a surname."""
    first, *rest = name.split()
    known = titled or is_given_name(first) or bool(IS_HAN(name))
    unusual = not any(is_ordinary(part, ENGLISH) for part in (first, *rest))
    full = bool(rest) and (known or (first_person and unusual))
    return Rank(Rank.GUESS + known + full)


def _is_in_own_language(cue: str, name: str, passage: MessageText, dialogue: Dialogue) -> bool:
    """Whether a weak cue belongs to the language of its message."""
    own, head = languages_of(CUES, cue), passage.text[:_HEAD_CHARS]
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


def _place_after(lower: str, cue: re.Match[str]) -> Confidence | None:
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
