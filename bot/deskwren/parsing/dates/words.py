"""The words in a date: months, parts of the day and eras, from the locales."""

import re
import unicodedata
from functools import cache, lru_cache

from deskwren.language.cues import words
from deskwren_prompts import LOCALES, locale

# The signs that follow a number in Chinese and Japanese, each for use in a character class.
YEAR, MONTH, DAY, HOUR, MINUTE, SECOND = (
    "".join(words(f"dates.{unit}")) for unit in ("year", "month", "day", "hour", "minute", "second")
)

_WORD = re.compile(r"[\u3400-\u9fff]|[^\s,،\u3400-\u9fff]+")
_ERA = re.compile(rf"([^\W\d]{{1,2}}) ?(\d{{1,3}})(?=[/.\-{YEAR}])")


def plain(text: str) -> str:
    """Lower case, with ordinary spaces, and no accents or invisible marks."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text.replace("\u2212", "-"))
        text = "".join(one for one in letters if unicodedata.category(one) not in ("Mn", "Cf"))
    return " ".join(text.lower().lstrip("'").split())


def month(word: str) -> int | None:
    return _months().get(word)


@lru_cache(maxsize=256)
def first_hour(text: str) -> int | None:
    """The first of the twelve hours that a part of the day can mean, if the plain text names one."""
    found = _WORD.findall(text)
    for length in range(len(found), 0, -1):
        for start in range(len(found) - length + 1):
            phrase = "".join(found[start : start + length]).lstrip(".")
            for spelling in (phrase, phrase.rstrip(".")):
                if spelling in _numbered("day_parts"):
                    return _numbered("day_parts")[spelling]
    return None


def are_fillers(text: str) -> bool:
    return {word.strip(".") for word in _WORD.findall(text)} <= _fillers()


def without_era(text: str) -> str:
    """Plain text, with a Gregorian year in place of an era and its year at the start."""
    if (found := _ERA.match(text)) and (offset := _numbered("eras").get(found[1])):
        return f"{int(found[2]) + offset}{text[found.end() :]}"
    return text


@cache
def _numbered(table: str) -> dict[str, int]:
    """Each plain word of a table whose lists are named by numbers. A word in two lists takes the higher."""
    lists = sorted(
        (int(key), names) for code in LOCALES for key, names in locale(code).get(table, {}).items()
    )
    return {plain(name).replace(" ", ""): number for number, names in lists for name in names}


@cache
def _months() -> dict[str, int]:
    names = _numbered("months").items()
    return {name[:length]: number for name, number in names for length in range(3, len(name) + 1)}


@cache
def _fillers() -> frozenset[str]:
    return frozenset(["", *map(plain, words("dates.fillers"))])
