"""Finding the numbers that could be cards, however they are spaced and whatever numbers adjoin them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ISSUERS = {
    "Visa": r"4(?:\d{12}|\d{15}|\d{18})",
    "Mastercard": r"(?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}",
    "American Express": r"3[47]\d{13}",
    "Discover": r"(?:6011|64[4-9]\d|65\d\d)\d{12,15}",
    "JCB": r"35(?:2[89]|[3-8]\d)\d{12,15}",
    "UnionPay": r"(?:62\d\d|81[0-6]\d|817[01])\d{12,15}",
    "Diners Club": r"(?:30[0-5]\d|3095|3[689]\d\d)\d{10,15}",
    "Mir": r"220[0-4]\d{12,15}",
    "Maestro": r"(?:5018|5020|5038|5893|6304|6759|676[1-3])\d{12,15}",
}
ISSUED = re.compile("|".join(_ISSUERS.values()))
# All that Maestro may use. It takes in so many parcel and phone numbers that it needs a card cue.
ANY_MAESTRO = re.compile(r"(?:5[06-9]|6\d)\d{10,17}")

_DOUBLED = str.maketrans("0123456789", "0246813579")


def passes_luhn(digits: str) -> bool:
    return sum(map(int, digits[::-2] + digits[-2::-2].translate(_DOUBLED))) % 10 == 0


# A bar stands between the cells of a table's row.
_SEPARATOR = r"[\s|.,·．，－ー−\u00ad\u200b-\u2015\u2060-]"
_RUN = re.compile(rf"\d(?:{_SEPARATOR}{{0,4}}+\d){{11,}}+")
_GROUP = re.compile(r"\d+")
_MOST_DIGITS = 19
_LONGEST_NUMBER_CHARS = 48
# The sizes of the groups in which cards are printed.
_PRINTED = re.compile(r"\d+|4 4 4 [1-7]|4 4 4 4 [1-3]|4 6 [45]|4 4 5|6 13")
_LIST_OR_DATE = re.compile(r"[,，\n]|\b(?:\d{4}([.-])\d\d\1\d\d|\d\d([.-])\d\d\2\d{4})\b")
_EXPIRY = re.compile(r"(?:0[1-9]|1[0-2])[2-4]\d")
_USPS = re.compile(r"9[1-5]\d\d(?: \d{4}){4,5}(?: \d\d)?")


class CardCandidate(NamedTuple):
    start: int
    end: int
    digits: str
    """In ASCII."""
    doubtful: bool
    """Whether it is a card only if the words around it say so."""
    within: tuple[str, ...]
    """The longer number that it may be a part of, as written and as digits."""


def find_candidates(text: str) -> Iterator[CardCandidate]:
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

    def candidates(self) -> list[CardCandidate]:
        found = dict(self._valid())
        firsts = {first for first, _ in found}

        def unlikeliness(place: tuple[int, int]) -> tuple[int, ...]:
            first, stop = place
            number = found[place]
            gaps = set(_GROUP.split(self._text[number.start : number.end])[1:-1])
            following = self._groups[stop] if stop < len(self._groups) and stop not in firsts else ""
            leaves_a_group = len(following) == 4 and not _EXPIRY.fullmatch(following)
            # Sixteen digits and three more are a card and its CVV, but for UnionPay, where 19 are common.
            usual = 19 if number.digits.startswith("62") and self._sizes(first, stop)[-1:] == [3] else 16
            return number.doubtful, len(gaps) > 1, leaves_a_group, abs(len(number.digits) - usual), first

        return [found[place] for place in sorted(found, key=unlikeliness)]

    def _sizes(self, first: int, stop: int) -> list[int]:
        return [len(group) for group in self._groups[first:stop]]

    def _valid(self) -> Iterator[tuple[tuple[int, int], CardCandidate]]:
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

    def _candidate(self, first: int, stop: int, digits: str) -> CardCandidate | None:
        start, end = self._spans[first][0], self._spans[stop - 1][1]
        whole = stop - first == len(self._groups)
        if _PRINTED.fullmatch(" ".join(map(str, self._sizes(first, stop)))):
            doubtful = self._is_parcel
        elif first:
            return None
        else:
            usual = 15 if digits.startswith(("34", "37")) else 16
            doubtful = not whole or len(digits) != usual or bool(_LIST_OR_DATE.search(self._text, start, end))
        return CardCandidate(
            start, end, digits, doubtful or not ISSUED.fullmatch(digits), () if whole else self._whole
        )
