"""Prompts and fixed messages, kept as text files beside this one."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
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
        for name, table in _read_toml(file).items()
    }


def language_name(language: str) -> str:
    """The name in English, or else the code, which a model understands too."""
    return str(locale(language).get("language", {}).get("name", language))


def _read_toml(file: Traversable) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{file} is not valid TOML in UTF-8: {error}") from None


@cache
def _notices() -> dict[str, str]:
    return _read_toml(_FILES / "notices.toml")


def notice(key: str, /, **values: object) -> str:
    """A sentence for the model about this shop or this turn."""
    return fill(_notices()[key], **values)


def translate(language: str, key: str, /, **values: object) -> str:
    """A message that a language lacks is given in English."""
    translated = locale(language).get("messages", {}).get(key)
    return fill(translated or locale(DEFAULT_LANGUAGE)["messages"][key], **values)
