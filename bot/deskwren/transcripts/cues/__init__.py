"""The words by which chat logs mark what nobody wrote and who wrote the rest, in a file for each format."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def cues(format: str, kind: str) -> tuple[str, ...]:
    table = tomllib.loads((files(__name__) / f"{format}.toml").read_text(encoding="utf-8"))
    return tuple(cue.casefold() for cue in table[kind])
