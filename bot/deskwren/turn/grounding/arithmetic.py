"""Recomputing the sums that a model gives for its figures.

Each operand takes its meaning from the sources, and only operations that make sense for those meanings
have a result. A price times a count is a price, but a price plus a count is nothing, and counts alone
never make a price. This keeps a model from reaching any figure that it likes.
"""

import operator
import re
from collections.abc import Iterator, Sequence, Set
from decimal import Decimal
from enum import Enum, auto
from itertools import product
from typing import NamedTuple

from deskwren.turn.grounding.amounts import value_of
from deskwren.turn.grounding.figures import Figures
from deskwren.turn.grounding.normalized_text import NormalizedText

MAX_OPERANDS = 6
MAX_SUMS = 8
MAX_CHARS = 200
SMALL_COUNT = 10
_LARGEST = 10**9

_SIGNS = str.maketrans("×·÷[]", "**/()")
_TOKEN = re.compile(r"\d{1,3}(?: \d{3})+(?:[.,]\d+)?%?|[.,]?\d+(?:[.,]\d+)*%?|[-+*/()]")
_TIMES = re.compile(r"(?<![^\W\d])[x\u0445](?![^\W\d])")
_OPERAND = r"\(?[$€£¥]?\d[\d.,]{0,12}+ ?[%$€£¥]?\)?"
_EQUATION = re.compile(rf"(?<![\d.,]){_OPERAND}(?: ?[-+*/×x÷] ?{_OPERAND}){{1,5}}(?= ?=)")
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class Unit(Enum):
    MONEY = auto()
    PERIOD = auto()
    MEASURE = auto()
    """A weight, a size or a count of stock."""
    COUNT = auto()
    PERCENT = auto()
    FACTOR = auto()
    """A percentage as a share of one."""
    RATIO = auto()
    MONEY_PERCENT = auto()
    """Money times a percentage, which is still to be divided by a hundred."""
    HUNDRED = auto()


class Value(NamedTuple):
    unit: Unit
    number: Decimal


_QUANTITIES = (Unit.MONEY, Unit.PERIOD, Unit.MEASURE)
_PRODUCTS = {
    **{(unit, by): unit for unit in _QUANTITIES for by in (Unit.COUNT, Unit.FACTOR, Unit.RATIO)},
    (Unit.COUNT, Unit.COUNT): Unit.COUNT,
    (Unit.COUNT, Unit.FACTOR): Unit.FACTOR,
    (Unit.FACTOR, Unit.FACTOR): Unit.FACTOR,
    (Unit.MONEY, Unit.MEASURE): Unit.MONEY,
    (Unit.MONEY, Unit.PERIOD): Unit.MONEY,
    (Unit.MONEY, Unit.PERCENT): Unit.MONEY_PERCENT,
    (Unit.RATIO, Unit.HUNDRED): Unit.PERCENT,
}
_UNIT_OF = {
    "+": {(unit, unit): unit for unit in (*_QUANTITIES, Unit.COUNT, Unit.PERCENT, Unit.FACTOR, Unit.RATIO)},
    "*": _PRODUCTS | {(right, left): unit for (left, right), unit in _PRODUCTS.items()},
    "/": {
        **{(unit, by): unit for unit in _QUANTITIES for by in (Unit.COUNT, Unit.FACTOR)},
        **{(unit, unit): Unit.RATIO for unit in _QUANTITIES},
        (Unit.MONEY, Unit.MEASURE): Unit.MONEY,
        (Unit.MONEY, Unit.PERIOD): Unit.MONEY,
        (Unit.MONEY_PERCENT, Unit.HUNDRED): Unit.MONEY,
        (Unit.PERCENT, Unit.HUNDRED): Unit.FACTOR,
    },
}


def equations_in(reply: str) -> list[str]:
    """The sums that a reply shows, as in "4 × $24 = $96"."""
    return _EQUATION.findall(reply.replace("**", "").replace("−", "-")) if "=" in reply else []


def results_of(sums: Sequence[str], figures: Figures, counts: Set[Decimal]) -> set[Value]:
    """What the sums come to. One that is malformed, too long or has an unsourced operand gives nothing.

    `counts` are the whole numbers that the customer gave. A sum may use the result of an earlier one.
    """
    results: set[Value] = set()
    if not sums:
        return results
    known = set(_operands(figures, counts))
    for written in sums[:MAX_SUMS]:
        for side in written.split("=") if len(written) <= MAX_CHARS else ():
            found = {Value(unit, abs(number)) for unit, number in _evaluate(side, known)}
            found = {value for value in found if value.unit in (*_QUANTITIES, Unit.PERCENT, Unit.RATIO)}
            results |= found
            known |= found | {Value(unit, round(number, 2)) for unit, number in found}
    return results


def _operands(figures: Figures, counts: Set[Decimal]) -> Iterator[Value]:
    yield from (Value(Unit.MONEY, amount) for amount in figures.amounts)
    yield from (Value(Unit.PERIOD, period.number) for period in figures.periods)
    yield from (Value(Unit.MEASURE, one) for one in figures.measures | {count for _, count in figures.stock})
    yield from (Value(Unit.COUNT, count) for count in {*counts, *map(Decimal, range(1, SMALL_COUNT + 1))})
    yield Value(Unit.HUNDRED, Decimal(100))
    yield Value(Unit.RATIO, Decimal(1))
    for rate in figures.percentages:
        for percent in (rate, 100 - rate, 100 + rate, Decimal(100)):
            yield Value(Unit.PERCENT, percent)
            yield Value(Unit.FACTOR, percent / 100)


def _evaluate(written: str, known: Set[Value]) -> set[Value]:
    # Multiplication signs are set aside first, because normalising takes stars for emphasis.
    text = NormalizedText(written.replace("*", "×")).lower.translate(_SIGNS).replace(" %", "%")
    # "10% of 24" is a product in any language.
    text = re.sub(r"%[^-+*/()\d]+(?=\d)", "% * ", _TIMES.sub("*", text))
    tokens = _TOKEN.findall(text)
    if "^" in text or not 2 <= sum(token[-1] not in "+-*/()" for token in tokens) <= MAX_OPERANDS:
        return set()
    parser = _Parser(tokens[::-1], known)
    values = parser.sum()
    return set() if parser.tokens else values


class _Parser(NamedTuple):
    """Each rule returns every value that its part may have, and none if the part is malformed."""

    tokens: list[str]
    """The next one is last."""
    known: Set[Value]

    def sum(self) -> set[Value]:
        values = self._term()
        while sign := self._take("+", "-"):
            is_share = bool(self.tokens) and self.tokens[-1].endswith("%")
            right = self._term()
            if is_share:
                # As on a till, "24 - 10%" takes off a tenth of 24.
                factors = _combine({Value(Unit.FACTOR, Decimal(1))}, sign, right)
                values = _combine(values, sign, right) | _combine(values, "*", factors)
            else:
                values = _combine(values, sign, right)
        return values

    def _term(self) -> set[Value]:
        values = self._operand()
        while sign := self._take("*", "/"):
            values = _combine(values, sign, self._operand())
        return values

    def _operand(self) -> set[Value]:
        if self._take("("):
            values = self.sum()
            return values if self._take(")") else set()
        if not self.tokens or (token := self.tokens.pop()) in "+-*/)":
            return set()
        figure = token.rstrip("%")
        numbers = {value_of(figure)}
        if re.fullmatch(r"\d[.,]\d{3}", figure):
            numbers.add(Decimal(figure.replace(",", ".")))
        if figure != token:
            meant = {Value(Unit.FACTOR, number / 100) for number in numbers}
            meant |= {Value(Unit.PERCENT, number) for number in numbers}
        else:
            meant = {Value(unit, number) for unit in Unit for number in numbers}
        return {value for value in meant if value in self.known}

    def _take(self, *signs: str) -> str:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in signs else ""


def _combine(lefts: set[Value], sign: str, rights: set[Value]) -> set[Value]:
    values = set()
    for left, right in product(lefts, rights):
        unit = _UNIT_OF["+" if sign == "-" else sign].get((left.unit, right.unit))
        if unit and (right.number or sign != "/"):
            values.add(Value(unit, _OPERATIONS[sign](left.number, right.number)))
    return {value for value in values if abs(value.number) < _LARGEST}
