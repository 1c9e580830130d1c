"""Telling which of our languages a customer writes in."""

import re
from collections.abc import Iterable

from deskwren_prompts import DEFAULT_LANGUAGE, LANGUAGES

_HAN = re.compile("[\u4e00-\u9fff]")
_KANA = re.compile("[\u3040-\u30ff]")
_LATIN_WORD = re.compile(r"(?<![\w@./])[A-Za-z']{2,}(?![\w@])")


def written_in(texts: Iterable[str]) -> str | None:
    """The language of the first text that shows one. A bare number or email shows none."""
    for text in texts:
        if _KANA.search(text):
            return None
        han, words = len(_HAN.findall(text)), len(_LATIN_WORD.findall(text))
        if han > words:
            return "zh"
        if words > 1:
            return "en"
    return None


def choose_language(texts: Iterable[str], hint: str | None = None) -> str:
    """Go by what the customer wrote, newest first, then by a tag such as `zh-hans`."""
    hinted = (hint or "").partition("-")[0].lower()
    return written_in(texts) or (hinted if hinted in LANGUAGES else DEFAULT_LANGUAGE)
