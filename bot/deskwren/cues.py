"""Recognising what words ask for or promise, by the cues in each language's catalogue."""

import re
from functools import cache

from deskwren_prompts import LANGUAGES, catalogue

_SENTENCE = re.compile(r"[^.!?。！？\n]+[.!?。！？]*")
_SIGNS = re.compile(r"[\W_]+")
# A cue says nothing by standing somewhere in a long paste, and a bound keeps every pattern quick.
_LONGEST_READ = 4000
_LONGEST_SMALL_TALK = 120


@cache
def _pattern(cue: str) -> re.Pattern[str]:
    # Customers mix languages, so every language's cues apply to every message.
    patterns = (pattern for language in LANGUAGES for pattern in catalogue(language)["cues"].get(cue, ()))
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.IGNORECASE)


def _plain(text: str) -> str:
    return text[:_LONGEST_READ].replace("’", "'")


def has_cue(cue: str, text: str) -> bool:
    return _pattern(cue).search(_plain(text)) is not None


def sentence_with(cue: str, text: str) -> str:
    """The first sentence that has the cue, and nothing that cancels it, or empty text."""
    if not has_cue(cue, text):
        return ""
    found = (one for one in _SENTENCE.findall(text) if has_cue(cue, one) and not has_cue(f"not_{cue}", one))
    return str(next(found, "")).strip()


def is_small_talk(text: str) -> bool:
    """Whether it is nothing but greetings, thanks and emoji."""
    return len(text) <= _LONGEST_SMALL_TALK and not _SIGNS.sub(
        "", _pattern("small_talk").sub("", _plain(text))
    )
