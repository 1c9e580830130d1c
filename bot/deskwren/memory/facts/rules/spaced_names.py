"""Where a name ends, in scripts that put spaces between words."""

import re

from deskwren.memory.facts.rules.cues import LETTER, pattern, words
from deskwren.memory.facts.rules.passage import Passage

_MAX_WORDS = 4
# Short names end like adjectives too often: Ming, Jared, Emily.
_MIN_SUFFIXED_CHARS = 8

_INITIAL = r"[A-Z]\.(?= ?[A-Z])"
_PLAIN = rf"{LETTER}{{1,30}}+(?:['’-]{LETTER}{{1,30}}+){{0,3}}+(?!{LETTER}|[0-9_@])"
_WORD = re.compile(rf" {{0,2}}({_INITIAL}|{_PLAIN})")


def spaced_name_end(passage: Passage, start: int, *, sure: bool) -> int | None:
    """The end of the name at `start`, if one is there. Unless the place is `sure`, it needs capitals."""
    parts: list[str] = []
    position = end = start
    while word := _WORD.match(passage.text, position):
        part = word[1]
        lower = passage.lower[word.end() - len(part) : word.end()]
        if parts and parts[0][0].isupper() and not part[0].isupper():
            break
        if not _may_be_name(part, lower, first=not parts, sure=sure):
            break
        if lower.endswith("'s") or len(parts) == _MAX_WORDS:
            # "I'm Maria's husband", or a sentence rather than a name.
            return None
        parts.append(part)
        position = word.end()
        if not part.endswith("."):
            end = position
    if end - start < 2:
        return None
    if not sure and pattern(r" {1,3}<name.roles>").match(passage.lower, end):
        return None
    return end


def _may_be_name(part: str, lower: str, *, first: bool, sure: bool) -> bool:
    if lower in words("name.also_words"):
        return part.istitle()
    if lower in words("name.non_names") or lower in words("name.roles"):
        return False
    if part[0].isupper() and (sure or not first):
        return sure or len(part) <= 2 or not part.isupper()
    if not sure and (not part[0].isupper() or (part.isupper() and not part.endswith("."))):
        return False
    return len(lower) < _MIN_SUFFIXED_CHARS or not lower.endswith(tuple(words("name.non_name_endings")))
