"""The words in a date: months, parts of the day and eras, from the data files beside this one."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

_WORD = re.compile(r"[\u3400-\u9fff]|[^\s,،\u3400-\u9fff]+")
_ERA = re.compile(r"([^\W\d]{1,2}) ?(\d{1,3})(?=[/.\-年])")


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
                if spelling in _day_parts():
                    return _day_parts()[spelling]
    return None


def are_fillers(text: str) -> bool:
    return {word.strip(".") for word in _WORD.findall(text)} <= _fillers()


def without_era(text: str) -> str:
    """Plain text, with a Gregorian year in place of an era and its year at the start."""
    if found := _ERA.match(text):
        for era, offset in _data("words")["eras"].items():
            if plain(era) == found[1]:
                return f"{int(found[2]) + offset}{text[found.end() :]}"
    return text


@cache
def _data(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def _months() -> dict[str, int]:
    return {
        name[:length]: number
        for number, names in enumerate(_data("words")["months"], 1)
        for name in map(plain, names)
        for length in range(3, len(name) + 1)
    }


@cache
def _day_parts() -> dict[str, int]:
    parts = _data("day_parts").items()
    return {plain(phrase).replace(" ", ""): int(hour) for hour, phrases in parts for phrase in phrases}


@cache
def _fillers() -> frozenset[str]:
    return frozenset(["", *map(plain, _data("words")["fillers"])])
