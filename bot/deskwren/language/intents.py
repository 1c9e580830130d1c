"""Recognising what words ask for or promise, by the cues in each language's catalogue.

Customers mix languages, so every language's cues apply to every message.
"""

import re
from functools import cache

from deskwren_prompts import LANGUAGES, locale
from deskwren_prompts.spelling import bare

# A full stop inside an email, a link or a price ends no sentence.
_SENTENCE = re.compile(r"(?:[^.!?。！？\n]|\.(?=[a-z0-9]))++[.!?。！？]*+")
_SIGNS = re.compile(r"[\W_]+")
_SPACES = re.compile(r"[^\S\n]+")
# A cue says nothing by standing somewhere in a long paste, and a bound keeps every pattern quick.
_LONGEST_READ = 4000
_LONGEST_SMALL_TALK = 120


@cache
def _pattern(cue: str, languages: tuple[str, ...] = LANGUAGES) -> re.Pattern[str]:
    patterns = (pattern for language in languages for pattern in locale(language)["cues"].get(cue, ()))
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns) or "(?!)")


def _plain(text: str) -> str:
    return _SPACES.sub(" ", bare(text[:_LONGEST_READ])[:_LONGEST_READ]).strip()


def has_cue(cue: str, text: str) -> bool:
    return _pattern(cue).search(_plain(text)) is not None


def sentence_with(cue: str, text: str) -> str:
    """The first sentence that has the cue, and nothing that cancels it in that language, or empty text."""
    for sentence in _SENTENCE.finditer(text[:_LONGEST_READ]):
        plain = _plain(sentence[0])
        if any(
            _pattern(cue, (language,)).search(plain) and not _pattern(f"not_{cue}", (language,)).search(plain)
            for language in LANGUAGES
        ):
            return sentence[0].strip()
    return ""


def is_small_talk(text: str) -> bool:
    """Whether it is nothing but greetings, thanks and emoji."""
    return len(text) <= _LONGEST_SMALL_TALK and not _SIGNS.sub(
        "", _pattern("small_talk").sub("", _plain(text))
    )
