"""A message as the rules read it, and the patterns for parts of a sentence that the rules share."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from deskwren.language.cues import pattern
from deskwren.memory.facts.evidence import blanked

Span = tuple[int, int]

QUOTE_CHARS = 200

# Stands where another rule's value was. It is no letter, digit or space, so it ends a word and a clause.
HIDDEN = "\0"

# NFKC is quadratic in a run of combining marks, and it changes lengths. Short pieces bound the first and
# give a map for the second. A piece keeps the marks that compose with its last letter.
_PIECE = re.compile(r".{1,32}[\u0300-\u036f\u1160-\u11ff\u3099\u309a\uff9e\uff9f]{0,4}", re.DOTALL)

# How far before a value its cue may stand. A fixed reach keeps the time linear.
REACH_CHARS = 72

GAP = r"""[\s:#=.,"'“”‘«»「」【】()\[\]*`°—–-]"""
LINKS = rf"(?:{GAP}*+<talk.links|talk.number_words>){{0,5}}{GAP}*+"
LEAD_INS = r"(?:<talk.lead_ins>[\W_]{0,6}?){0,5}"
CLAUSE_END = r"""[ "'”»*)]{0,4}+(?:[,;.!?。、\n\0]|<talk.closings>|\Z)"""
NOTHING_MORE = r"[\W_]{0,12}+(?:<talk.closings|fix.hints>[\W_]{0,12}+){0,2}\Z"

_BREAK = re.compile(r"[,;:.!?。、\n\0(/|—–]|\s-\s|\d ")
_OPENING = rf"[\W_]*+{LEAD_INS}[\W_]*+"


class MessageText(NamedTuple):
    original: str
    text: str
    """The NFKC form, with placeholders blanked. Spans are positions in it."""
    lower: str
    """`text` in lower case with plain apostrophes, position for position."""
    original_cuts: Sequence[int]
    text_cuts: Sequence[int]
    """Where the pieces meet, in `original` and in `text`. Only a long message has them."""

    @classmethod
    def of(cls, original: str) -> "MessageText":
        if len(original) <= QUOTE_CHARS:
            text = blanked(unicodedata.normalize("NFKC", original))
            return cls(original, text, _lower(text), (), ())
        pieces = _PIECE.findall(original)
        normal = [unicodedata.normalize("NFKC", piece) for piece in pieces]
        text = blanked("".join(normal))
        return cls(original, text, _lower(text), _cuts(pieces), _cuts(normal))

    def without(self, spans: Sequence[Span]) -> "MessageText":
        """The same message with `spans` hidden. No position moves."""
        if not spans:
            return self
        characters = list(self.text)
        for start, end in spans:
            characters[start:end] = HIDDEN * (end - start)
        text = "".join(characters)
        return MessageText(self.original, text, _lower(text), self.original_cuts, self.text_cuts)

    def quote(self, span: Span) -> str:
        """A slice of the original that holds `span`: all of a short message, a window of a long one."""
        if not self.text_cuts:
            return self.original
        start = self.original_cuts[bisect_right(self.text_cuts, span[0]) - 1]
        end = self.original_cuts[bisect_left(self.text_cuts, span[1])]
        margin = max(0, QUOTE_CHARS - (end - start)) // 2
        return self.original[max(0, start - margin) : end + margin].strip()


def _lower(text: str) -> str:
    # İ is the one letter whose lower case is two characters long.
    return text.replace("İ", "I").replace("’", "'").lower()


def _cuts(pieces: Sequence[str]) -> list[int]:
    return list(accumulate(map(len, pieces), initial=0))


def before(template: str, lower: str, position: int) -> re.Match[str] | None:
    """The match of `template` that ends at `position`."""
    return pattern(rf"(?:{template})\Z").search(lower, max(0, position - REACH_CHARS), position)


def clause_before(lower: str, position: int) -> str:
    return _BREAK.split(lower[max(0, position - REACH_CHARS) : position])[-1]


def starts_clause(lower: str, position: int) -> bool:
    """Whether only words such as "sure, it's" stand between the last punctuation and `position`."""
    return pattern(_OPENING).fullmatch(clause_before(lower, position)) is not None
