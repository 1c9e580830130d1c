"""Telling which of our languages a customer writes in, by the `[writing]` table of each locale."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from deskwren.language.cues import any_of
from deskwren.text.normalize import fold
from deskwren_prompts import DEFAULT_LANGUAGE, LANGUAGES, LOCALES, locale

# Placeholders such as [photo], then emails, links, commands and codes.
_NOT_PROSE = re.compile(r"\[[^\[\]]*+\]|(?<![!-~])(?=[!-~]*?(?:[@/_0-9]|\.[a-z]{2,3}\b))[!-~]++")
_WORD = re.compile(r"[\u4e00-\u9fff]|[^\W\d_\u4e00-\u9fff]++(?:'[a-z]++)?")
_LONGEST_READ = 600
# One known word in a long text is more likely a word of some language that has no locale.
_MOST_WORDS_PER_VOTE = 7
_MOST_WORDS_IF_SHORT = 5


@dataclass(frozen=True, slots=True)
class _Writing:
    words: frozenset[str]
    signs: re.Pattern[str] | None
    sure: re.Pattern[str] | None

    def votes(self, prose: str, words: list[str]) -> int:
        signs = len(self.signs.findall(prose)) if self.signs else 0
        return signs + sum(map(self.words.__contains__, words))


@cache
def _writings() -> dict[str, _Writing]:
    ours = {code: locale(code).get("writing", {}) for code in LOCALES}
    others = {code: other for table in ours.values() for code, other in table.get("others", {}).items()}
    return {
        code: _Writing(
            frozenset(map(fold, table.get("words", ()))),
            re.compile(any_of(table["signs"])) if "signs" in table else None,
            re.compile(any_of(table["sure"])) if "sure" in table else None,
        )
        for code, table in (others | ours).items()
    }


def likeliest(text: str) -> set[str]:
    """The languages, ours or not, that the text shows most of. There are several when they tie."""
    prose = _NOT_PROSE.sub(" ", text[:_LONGEST_READ])
    writings = _writings()
    if sure := {code for code, writing in writings.items() if writing.sure and writing.sure.search(prose)}:
        return sure
    words = _WORD.findall(fold(prose))
    votes = {code: writing.votes(prose, words) for code, writing in writings.items()}
    most = max(votes.values())
    if not most or most * _MOST_WORDS_PER_VOTE < len(words):
        return set()
    return {code for code, count in votes.items() if count == most}


def is_short(text: str) -> bool:
    """Whether the text has so few words that one of them, such as a name, can decide its language."""
    return len(_WORD.findall(_NOT_PROSE.sub(" ", text[:_LONGEST_READ]))) <= _MOST_WORDS_IF_SHORT


def has_prose(text: str) -> bool:
    """Whether it has any word, besides placeholders, links and codes."""
    return _WORD.search(_NOT_PROSE.sub(" ", text[:_LONGEST_READ])) is not None


def _candidates(texts: Iterable[str]) -> set[str]:
    """The first text that shows anything decides; the texts after it only settle a tie."""
    found: set[str] = set()
    for shown in filter(None, map(likeliest, texts)):
        found = (found & shown or found) if found else shown
        if len(found) == 1:
            break
    return found


def written_in(texts: Iterable[str]) -> str | None:
    """The language of the first text that shows one, or None if that is in doubt or not one of ours."""
    found = _candidates(texts)
    return found.pop() if len(found) == 1 and found.issubset(LANGUAGES) else None


def choose_language(texts: Iterable[str], hint: str | None = None) -> str:
    """Go by what the customer wrote, newest first, then by a tag such as `zh-hans`."""
    hinted = (hint or "").replace("_", "-").partition("-")[0].lower()
    found = _candidates(texts)
    ours = sorted(found.intersection(LANGUAGES))
    if ours and hinted not in found:
        return DEFAULT_LANGUAGE if DEFAULT_LANGUAGE in ours else ours[0]
    return hinted if hinted in LANGUAGES else DEFAULT_LANGUAGE
