"""Prompts and fixed messages, kept as text files beside this one."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

_FILES = files(__name__)
_PLACEHOLDER = re.compile(r"\{(\w+)\}")

DEFAULT_LANGUAGE = "en"
LOCALES = tuple(sorted(folder.name for folder in (_FILES / "locales").iterdir() if folder.is_dir()))
"""Every language that has a folder. Some have only the words by which files are read."""
LANGUAGES = tuple(code for code in LOCALES if (_FILES / "locales" / code / "messages.toml").is_file())
"""The languages in which the bot writes its own messages."""


def fill(template: str, /, **values: object) -> str:
    """Replace the named placeholders in one pass. Other braces, and any inside the values, stay text."""
    return _PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), template)


def placeholders(template: str) -> set[str]:
    return set(_PLACEHOLDER.findall(template))


@cache
def prompt(name: str) -> str:
    return (_FILES / f"{name}.txt").read_text(encoding="utf-8").strip()


@cache
def locale(language: str) -> dict[str, Any]:
    """The tables of all the TOML files in a language's folder, by name."""
    return {
        name: table
        for file in (_FILES / "locales" / language).iterdir()
        if file.name.endswith(".toml")
        for name, table in tomllib.loads(file.read_text(encoding="utf-8")).items()
    }


@cache
def _notices() -> dict[str, str]:
    return tomllib.loads((_FILES / "notices.toml").read_text(encoding="utf-8"))


def notice(key: str, /, **values: object) -> str:
    """A sentence for the model about this shop or this turn."""
    return fill(_notices()[key], **values)


def translate(language: str, key: str, /, **values: object) -> str:
    """A message that a language lacks is said in English."""
    return fill(locale(language)["messages"].get(key) or locale(DEFAULT_LANGUAGE)["messages"][key], **values)
