"""A text without markup or full-width characters, in which parts that have been read are blanked out."""

import re
from collections.abc import Iterable
from functools import cached_property

from deskwren.language.cues import pattern

Span = tuple[int, int]

# Han is left out, because Chinese runs into a number or an address with no space.
LETTERS = "a-zß-öø-ÿа-яё"

# The full-width comma and its like stay: they end a clause, and are never part of a number or a link.
_ORDINARY = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F) if chr(code) not in "，；！？"}
_ORDINARY |= dict.fromkeys(map(ord, "‐‑‒–−"), "-")
_ORDINARY |= dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000"), " ")
# İ is the one letter that grows in lower case, which would shift every position after it.
_ORDINARY |= {ord(odd): plain for odd, plain in zip("’￥￡İ", "'¥£I", strict=True)}
_WIDE_COMMA = re.compile("(?<=[０-９])，(?=[０-９]{3}(?![０-９]))")
# Three stars before a digit hide the start of a number; fewer are emphasis.
_MARKUP = re.compile(
    r"[`\u00ad\u200b-\u200f\u2060\ufeff]|\\(?=[^\w\s]|_)|~~|</?(?:b|i|u|code|strong|em)>"
    r"|(?<!\*)(?:(?<![0-9])\*{1,2}+(?!\*)|\*{1,3}+(?![*0-9]))"
)
_BLANK = "\0"
_REACH_CHARS = 60


class NormalizedText:
    def __init__(self, text: str) -> None:
        self._written = text
        self._ordinary = _WIDE_COMMA.sub(",", text).translate(_ORDINARY)
        self.text = _MARKUP.sub("", self._ordinary)
        """Parts that have been read are overwritten with NUL, so positions never change."""
        self.lower = self.text.lower()

    def blank(self, spans: Iterable[Span]) -> None:
        characters = list(self.text)
        for start, end in spans:
            characters[start:end] = _BLANK * (end - start)
        self.text = "".join(characters)
        self.lower = self.text.lower()

    def before(self, template: str, position: int) -> re.Match[str] | None:
        """The match of a template that ends in `\\Z`, if there is one just before the position."""
        return pattern(template).search(self.lower, max(0, position - _REACH_CHARS), position)

    def as_written(self, span: Span) -> str:
        return self._written[self._origins[span[0]] : self._origins[span[1] - 1] + 1]

    @cached_property
    def _origins(self) -> list[int]:
        dropped = {position for mark in _MARKUP.finditer(self._ordinary) for position in range(*mark.span())}
        return [position for position in range(len(self._ordinary)) if position not in dropped]
