"""Prompts and fixed messages, kept as text files beside this one."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

_FILES = files(__name__)
_PLACEHOLDER = re.compile(r"\{(\w+)\}")

DEFAULT_LANGUAGE = "en"
LANGUAGES = tuple(sorted(file.name.removesuffix(".toml") for file in (_FILES / "messages").iterdir()))


def fill(template: str, /, **values: object) -> str:
    """Replace the named placeholders in one pass. Other braces, and any inside the values, stay text."""
    return _PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), template)


def placeholders(template: str) -> set[str]:
    return set(_PLACEHOLDER.findall(template))


@cache
def prompt(name: str) -> str:
    return (_FILES / f"{name}.txt").read_text(encoding="utf-8").strip()


@cache
def catalogue(language: str) -> dict[str, Any]:
    """One language's file: its `messages`, and the `cues` by which a customer's words are understood."""
    return tomllib.loads((_FILES / "messages" / f"{language}.toml").read_text(encoding="utf-8"))


@cache
def _notices() -> dict[str, str]:
    return tomllib.loads((_FILES / "notices.toml").read_text(encoding="utf-8"))


def notice(key: str, /, **values: object) -> str:
    """A sentence for the model about this shop or this turn."""
    return fill(_notices()[key], **values)


def translate(language: str, key: str, /, **values: object) -> str:
    """A message that a language lacks is said in English."""
    return fill(
        catalogue(language)["messages"].get(key) or catalogue(DEFAULT_LANGUAGE)["messages"][key], **values
    )
