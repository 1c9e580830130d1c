"""Text as search terms: stems without stop words, and pairs of characters for Chinese and Japanese.

Index a text by `terms(text)`, and look a question up by `query_words(question)`.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from deskwren.language.cues import any_of
from deskwren.language.stemming import likeliest, stem, written_with
from deskwren.text.normalize import fold

# Scripts that put no spaces between words, or glue endings to them: Thai, kana, Han and Hangul.
_UNSPACED = r"\u0e01-\u0e4e\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f"
_RUN = re.compile(f"[{_UNSPACED}]+")
# Indic vowel signs are marks, which \w leaves out.
_WORD = re.compile(rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+")
_ASCII_WORD = re.compile("[a-z0-9]+")
_LONGEST_WORD = 40


class Word(NamedTuple):
    text: str
    """As it was written, folded."""
    forms: tuple[str, ...]
    """A text holds the word if it has any of these terms."""

    @property
    def unspaced(self) -> bool:
        """Whether it is a character or two cut from a run, and so perhaps no word at all."""
        return _RUN.match(self.text) is not None


def terms(text: str) -> list[str]:
    """The terms under which to index a text, with repeats."""
    folded = fold(text)
    found = [term for _, term, _ in _spaced_words(folded)]
    for run in _unspaced_runs(folded):
        found += run
        found += _pairs(run)
    return found


def query_words(text: str, characters: bool = False) -> list[Word]:
    """The distinct words to look up.

    A short text seldom shows its language for sure, so each word has its stem in every language of its
    script. With `characters`, each Chinese character counts too, which finds more but is less exact.
    """
    folded = fold(text)
    words: dict[str, Word] = {}
    for word, term, script in _spaced_words(folded):
        if term not in words:
            stems = (stem(word, language) for language in written_with(script))
            words[term] = Word(word, tuple(dict.fromkeys([term, *stems])))
    for run in _unspaced_runs(folded):
        for piece in _pairs(run) + (list(run) if characters or len(run) == 1 else []):
            words[piece] = Word(piece, (piece,))
    return list(words.values())


def _spaced_words(folded: str) -> Iterator[tuple[str, str, str]]:
    """Each word but stop words, with its term and its script. The script is empty if it has no stemmers."""
    words = (_ASCII_WORD if folded.isascii() else _WORD).findall(folded)
    by_script = {}
    for word in words:
        script = "latin" if word.isascii() else "cyrillic" if "а" <= word[0] <= "я" else ""
        if not script or not word.isalpha() or len(word) > _LONGEST_WORD:
            yield word, word[:_LONGEST_WORD], ""
            continue
        if script not in by_script:
            by_script[script] = likeliest(words, script)
        if word not in by_script[script].stop:
            yield word, stem(word, by_script[script]), script


def _unspaced_runs(folded: str) -> list[str]:
    if folded.isascii() or not _RUN.search(folded):
        return []
    return _RUN.findall(_unspaced_stop().sub(" ", folded))


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]


@cache
def _unspaced_stop() -> re.Pattern[str]:
    return re.compile(any_of(word for language in written_with("han") for word in language.stop))
