"""Picking out the words that say what a text is about."""

import re
from functools import cache

from deskwren.language.cues import any_of, pattern, words
from deskwren.language.stemming import stems
from deskwren.language.terms import Word, query_words
from deskwren.text.normalize import fold

_READ_CHARACTERS = 2000


def readable(text: str) -> str:
    """Folded, and of a long text only the two ends, where people put what they want."""
    half = _READ_CHARACTERS // 2
    return fold(text if len(text) <= _READ_CHARACTERS else f"{text[:half]}\n{text[-half:]}")


def is_question(text: str) -> bool:
    return pattern(r"[?？¿]|<recall.question_endings>\W{0,3}$").search(text) is not None


def subject_words(text: str) -> list[Word]:
    """The words that could name a subject."""
    return [word for word in words_outside("recall.vague", text) if not _is_too_short(word)]


def words_outside(name: str, text: str) -> list[Word]:
    """The text's words, except those in the list `name`."""
    found = query_words(_unspaced(name).sub(" ", text))
    # A word is also compared as written, as its text may have been too short to show its language.
    stemmed, written = stems(name), words(name, folded=True)
    return [word for word in found if word.forms[0] not in stemmed and word.text not in written]


def _is_too_short(word: Word) -> bool:
    """A small number or a lone letter is more often a count than a name."""
    return not word.unspaced and len(word.text) < (3 if word.text.isdigit() else 2)


@cache
def _unspaced(name: str) -> re.Pattern[str]:
    """Chinese entries are cut out before pairing, or half of one would pair with its neighbour."""
    return re.compile(
        any_of(word for word in words(name, folded=True) if len(word) > 1 and Word(word, ()).unspaced)
    )
