"""Finding the numbers that could be cards, however they are spaced and whatever numbers adjoin them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from deskwren.memory.cards.issuers import ANY_MAESTRO, ISSUED, passes_luhn

_SEPARATOR = r"[\s.,·．，－ー−\u00ad\u200b-\u2015\u2060-]"
_RUN = re.compile(rf"\d(?:{_SEPARATOR}{{0,4}}+\d){{11,}}+")
_GROUP = re.compile(r"\d+")
_MOST_DIGITS = 19
_LONGEST_NUMBER_CHARS = 48
# The sizes of the groups in which cards are printed.
_PRINTED = re.compile(r"\d+|4 4 4 [1-7]|4 4 4 4 [1-3]|4 6 [45]|4 4 5|6 13")
_LIST_OR_DATE = re.compile(r"[,，\n]|\b(?:\d{4}([.-])\d\d\1\d\d|\d\d([.-])\d\d\2\d{4})\b")
_EXPIRY = re.compile(r"(?:0[1-9]|1[0-2])[2-4]\d")
_USPS = re.compile(r"9[1-5]\d\d(?: \d{4}){4,5}(?: \d\d)?")


class Candidate(NamedTuple):
    start: int
    end: int
    digits: str
    """In ASCII."""
    doubtful: bool
    """Whether it is a card only if the words around it say so."""
    within: tuple[str, ...]
    """The longer number that it may be a part of, as written and as digits."""


def find_candidates(text: str) -> Iterator[Candidate]:
    """Candidates may overlap. The likelier one then comes first."""
    for run in _RUN.finditer(text):
        yield from _Run(text, run).candidates()


def _ascii(digits: str) -> str:
    return digits if digits.isascii() else "".join(str(int(digit)) for digit in digits)


class _Run:
    """Groups of digits with only separators between them. A card is made of whole groups."""

    def __init__(self, text: str, run: re.Match[str]) -> None:
        self._text = text
        self._spans = [group.span() for group in _GROUP.finditer(text, *run.span())]
        self._groups = [_ascii(text[start:end]) for start, end in self._spans]
        self._whole = (run[0], "".join(self._groups)) if len(run[0]) <= _LONGEST_NUMBER_CHARS else ()
        self._is_parcel = _USPS.fullmatch(run[0]) is not None

    def candidates(self) -> list[Candidate]:
        found = dict(self._valid())
        firsts = {first for first, _ in found}

        def unlikeliness(place: tuple[int, int]) -> tuple[int, ...]:
            first, stop = place
            number = found[place]
            gaps = set(_GROUP.split(self._text[number.start : number.end])[1:-1])
            following = self._groups[stop] if stop < len(self._groups) and stop not in firsts else ""
            strands_a_group = len(following) == 4 and not _EXPIRY.fullmatch(following)
            # Sixteen digits and three more are a card and its CVV, but for UnionPay, where 19 are common.
            usual = 19 if number.digits.startswith("62") and self._sizes(first, stop)[-1:] == [3] else 16
            return number.doubtful, len(gaps) > 1, strands_a_group, abs(len(number.digits) - usual), first

        return [found[place] for place in sorted(found, key=unlikeliness)]

    def _sizes(self, first: int, stop: int) -> list[int]:
        return [len(group) for group in self._groups[first:stop]]

    def _valid(self) -> Iterator[tuple[tuple[int, int], Candidate]]:
        for first, group in enumerate(self._groups):
            # Only at the start of a run can a card be spaced in a way of its own.
            if first and len(group) < 4:
                continue
            digits = ""
            for stop, following in enumerate(self._groups[first : first + _MOST_DIGITS], first + 1):
                digits += following
                if len(digits) > _MOST_DIGITS:
                    break
                could_be = ISSUED.fullmatch(digits) or ANY_MAESTRO.fullmatch(digits)
                if could_be and passes_luhn(digits) and (number := self._candidate(first, stop, digits)):
                    yield (first, stop), number

    def _candidate(self, first: int, stop: int, digits: str) -> Candidate | None:
        start, end = self._spans[first][0], self._spans[stop - 1][1]
        whole = stop - first == len(self._groups)
        if _PRINTED.fullmatch(" ".join(map(str, self._sizes(first, stop)))):
            doubtful = self._is_parcel
        elif first:
            return None
        else:
            usual = 15 if digits.startswith(("34", "37")) else 16
            doubtful = not whole or len(digits) != usual or bool(_LIST_OR_DATE.search(self._text, start, end))
        return Candidate(
            start, end, digits, doubtful or not ISSUED.fullmatch(digits), () if whole else self._whole
        )
