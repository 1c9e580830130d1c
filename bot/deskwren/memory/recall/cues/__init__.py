"""Each language's cues for recall, from the TOML files in this folder. `en.toml` explains them."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from deskwren.language.stemming import languages, stem
from deskwren.language.terms import fold

_LETTER = "[a-zа-я]"


@dataclass(frozen=True, slots=True)
class Cues:
    code: str
    data: dict[str, Any]

    def words(self, name: str) -> list[str]:
        entries = self.data[name]
        return [fold(entry) for entry in (entries.split() if isinstance(entries, str) else entries)]

    def numbered(self, name: str) -> dict[str, int]:
        return {fold(cue): int(number) for number, cues in self.data[name].items() for cue in cues}


@cache
def all_cues() -> list[Cues]:
    return [
        Cues(file.name.removesuffix(".toml"), tomllib.loads(file.read_text(encoding="utf-8")))
        for file in sorted(files(__name__).iterdir(), key=lambda file: file.name)
        if file.name.endswith(".toml")
    ]


def any_of(entries: list[str]) -> str:
    return "|".join(map(re.escape, sorted(entries, key=len, reverse=True)))


def whole(pattern: str) -> str:
    """Match at the edges of words only, in scripts whose words have edges."""
    edge = f"(?:(?<!{_LETTER})|(?!{_LETTER}))"
    return f"{edge}(?:{pattern}){edge}"


@cache
def phrases(name: str) -> re.Pattern[str]:
    """Finds any language's entry of a list, in folded text."""
    return re.compile(whole(any_of([entry for cues in all_cues() for entry in cues.words(name)])))


@cache
def stems(name: str) -> frozenset[str]:
    """The entries of a list as search terms."""
    return frozenset(
        stem(word, language) if language.stemmer else word
        for cues in all_cues()
        for language in [languages()[cues.code]]
        for word in cues.words(name)
    )
