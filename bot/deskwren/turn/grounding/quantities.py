"""Finding periods, percentages, stock counts and promo codes in a text."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from deskwren.language.cues import meaning, meanings, pattern, words
from deskwren.turn.grounding.amounts import value_of
from deskwren.turn.grounding.normalized_text import LETTERS, NormalizedText, Span

_DIGITS = r"(?<![0-9a-z#])(?<![0-9][.,:/])[0-9]{1,4}(?:[.,][0-9]{1,3})?(?![0-9])"
_HAN_NUMERAL = f"[{''.join(sorted(words('figures.numerals')))}]"
_NUMBER = rf"(?:{_DIGITS}|(?<!{_HAN_NUMERAL})(?<!y-)<figures.numbers>)"
_RANGE = rf"(?:(?P<low>{_NUMBER}) ?(?:[-~—]|<figures.range>) ?)?"

_MINUTES_IN = {"minute": 1, "hour": 60, "day": 1440, "business_day": 1440, "week": 10_080}
_MONTHS_IN = {"month": 1, "year": 12}
_UNITS = "|".join(f"(?P<{unit}><figures.{unit}>)" for unit in (*_MINUTES_IN, *_MONTHS_IN))
_LISTED = r"(?P<listed>(?<![0-9a-z#.,])(?:[0-9]{1,2}, ){1,5})?"
_HALF = "(?:[ -]?(?:½|1/2|<figures.and_a_half>))"
_PERIOD = (
    "<figures.named_periods>"
    rf"|{_LISTED}{_RANGE}(?:(?P<high>{_NUMBER})(?P<half>{_HALF})?|<figures.article>)\)?[ -]?(?:{_UNITS})"
)
_HALF_MORE = rf"{_HALF}(?![ -]?<details.units>)"
_MINUTES_MORE = (
    r" ?(?:<figures.plus> )?(?P<minutes>[0-5]?[0-9]) ?<figures.minute>"
    r"| (?P<bare>[0-5][05])(?![0-9]|[.,][0-9]| ?(?:[%$€£]|(?!<figures.article>)<details.units>))"
)
_PERCENTAGE = rf"{_RANGE}(?P<high>{_NUMBER}) ?(?:%|<figures.percent>)(?! <figures.no_rate>)"
_TENTHS_PAID = rf"(?P<digits>[1-9]\.?[1-9]?|{_HAN_NUMERAL}{{1,2}}) ?<figures.tenths_paid>"
_MONEY_WORD = "<details.price|details.paying|figures.discount>"
_NEARBY = r"[^.!?。\n]{0,20}"
_AGE = (
    r"<figures.age>[^.!?。\n0-9]{0,12}([0-9]{1,2})(?:-([0-9]{1,2}))?(?![0-9])"
    r"|(?<![^ (])([0-9]{1,2})\+(?! ?[0-9])"
)
_YEAR = re.compile(r"(?<![0-9a-z#-])(?:1[6-9]|20)[0-9]{2}(?![0-9a-z-])")
_NO_COUNT = r"(?! ?(?:%|<figures.no_pieces>|(?!<figures.pieces>)<details.units>))"
_PIECES = "(?: ?<figures.pieces>){0,2}"
_STOCK = (
    rf"(?P<first>{_NUMBER}){_NO_COUNT}{_PIECES} ?<figures.left|figures.in_stock>"
    rf"|<figures.stock_is> ?(?:[{LETTERS}]{{4,6}} )?(?P<last>{_DIGITS}){_NO_COUNT}"
    rf"|(?P<apart>{_DIGITS}){_NO_COUNT}(?: (?!<figures.no_pieces>)[{LETTERS}]+){{1,5}} <figures.in_stock>"
)
_SIZES = r"<figures.size> ?(?:(?:[0-9.]+, )*[0-9.]+(?:-|,? <figures.range> ))?\Z"
_CODE = re.compile(r"(?<![A-Za-z0-9-])[A-Za-z0-9]++(?:[-_][A-Za-z0-9]++)*+")
_CODE_LABEL = r"<figures.code>(?:[ :\"'«“]|<details.links>){0,6}\Z"
_CODE_SHAPE = re.compile("[A-Z]{4,}[0-9]{1,4}")


class Period(NamedTuple):
    number: Decimal
    unit: str

    @property
    def minutes(self) -> Decimal:
        """Roughly, by the calendar."""
        minutes = next(length for scale, length in self.lengths if scale == "minutes")
        return minutes * 7 / 5 if self.unit == "business_day" else minutes

    @property
    def lengths(self) -> set[tuple[str, Decimal]]:
        """Two periods are the same if they share one of these."""
        if self.unit in _MONTHS_IN:
            months = self.number * _MONTHS_IN[self.unit]
            days = months * 30 if months < 12 else months * 365 / 12
            return {("minutes", days * _MINUTES_IN["day"])}
        lengths = {("minutes", round(self.number * _MINUTES_IN[self.unit], 2))}
        if self.unit == "week":
            lengths.add(("working weeks", self.number))
        elif self.unit == "business_day":
            lengths.add(("working weeks", self.number / 5))
        return lengths


def periods_in(normalized: NormalizedText, *, in_source: bool = False) -> Iterator[tuple[Span, Period]]:
    """Both ends of a range are periods. A source is read more freely, since a reply may reword it."""
    read_to = 0
    while match := pattern(_PERIOD).search(normalized.lower, read_to):
        read_to = match.end()
        if (unit := match.lastgroup) is None:
            number, unit = meaning("figures.named_periods", match[0]).split()
            yield match.span(), Period(Decimal(number), unit)
            continue
        counts = _ends(match) or [Decimal(1)]
        part, read_to = _part_of_unit(match, unit)
        counts[-1] += part
        if in_source and match["listed"] and match["low"]:
            counts += map(Decimal, match["listed"].split(", ")[:-1])
        is_meant = in_source and counts == [1] and unit in ("hour", "month", "year")
        span = (match.end("listed") if match["listed"] else match.start(), read_to)
        if is_meant or part or not _is_no_period(normalized, match, unit, counts[-1]):
            yield from ((span, Period(count, unit)) for count in counts)


def _part_of_unit(period: re.Match[str], unit: str) -> tuple[Decimal, int]:
    """What "and a half" or further minutes add to a period's number, and where the period then ends."""
    if period["half"]:
        return Decimal("0.5"), period.end()
    if half := pattern(_HALF_MORE).match(period.string, period.end()):
        return Decimal("0.5"), half.end()
    if unit == "hour" and (more := pattern(_MINUTES_MORE).match(period.string, period.end())):
        return Decimal(more["minutes"] or more["bare"]) / 60, more.end()
    return Decimal(0), period.end()


def _is_no_period(normalized: NormalizedText, match: re.Match[str], unit: str, count: Decimal) -> bool:
    """A year's number, or a phrase such as "one minute", "a nice day" or "once a week"."""
    if unit == "year" and count > 99:
        return True
    if unit == "minute" and (count == 1 or normalized.before(r"<figures.waiting>[^.!?]*\Z", match.start())):
        return True
    if match["high"] is None and unit in ("hour", "day"):
        return True
    is_vague = match["high"] is None or (count == 1 and unit == "day" and not match["high"].isdigit())
    return is_vague and not normalized.before(r"<figures.within> ?\Z", match.start())


def percentages_in(normalized: NormalizedText) -> Iterator[tuple[Span, Decimal]]:
    for match in pattern(_PERCENTAGE).finditer(normalized.lower):
        yield from ((match.span(), rate) for rate in _ends(match))
    for match in pattern(_TENTHS_PAID).finditer(normalized.lower):
        written = (one for one in match["digits"] if one.isdigit() or one in meanings("figures.numbers"))
        digits = "".join(str(_number(digit)) for digit in written)
        if digits:
            yield match.span(), 100 - Decimal(digits.ljust(2, "0"))


def shares_in(normalized: NormalizedText) -> Iterator[Decimal]:
    """The percentages in "half price" or "a third off". Blank out periods such as "half an hour" first."""
    for share in pattern("<figures.shares>").finditer(normalized.lower):
        is_before_price = pattern(_NEARBY + _MONEY_WORD).match(normalized.lower, share.end())
        if is_before_price or normalized.before(rf"{_MONEY_WORD}{_NEARBY}\Z", share.start()):
            rate = Decimal(100) / int(meaning("figures.shares", share[0]))
            yield from (round(rate, places) for places in range(3))


def implied_periods_in(normalized: NormalizedText) -> Iterator[Period]:
    """Those that a source gives with no number or no unit, as in "monthly", "ages 8-12" and "18+"."""
    for word in pattern("<figures.implied_periods>").findall(normalized.lower):
        yield Period(Decimal(1), meaning("figures.implied_periods", word))
    for match in pattern(_AGE).finditer(normalized.lower):
        yield from (Period(Decimal(age), "year") for age in match.groups() if age)


def years_in(normalized: NormalizedText) -> Iterator[int]:
    """Blank out amounts first."""
    return (int(year) for year in _YEAR.findall(normalized.lower))


def stock_counts_in(normalized: NormalizedText) -> Iterator[tuple[Span, Decimal]]:
    """Blank out amounts, dates and periods first: "3 days left" is no stock."""
    for match in pattern(_STOCK).finditer(normalized.lower):
        written = match["first"] or match["last"] or match["apart"]
        if not match["last"] and normalized.before(_SIZES, match.start()):
            continue
        # In most languages "one" is also the article.
        if (count := _number(written)) != 1 or written.isdigit():
            yield match.span(), count


def promo_codes_in(normalized: NormalizedText) -> Iterator[tuple[Span, str]]:
    about_discount = pattern("<figures.discount>").search(normalized.lower)
    for match in _CODE.finditer(normalized.text):
        code = match[0]
        if _is_code_like(code) and (
            normalized.before(_CODE_LABEL, match.start()) or (about_discount and _CODE_SHAPE.fullmatch(code))
        ):
            yield match.span(), code.lower()


def codes_offered(normalized: NormalizedText) -> Iterator[str]:
    """People also type a code in lower case, or with no label."""
    for match in _CODE.finditer(normalized.text):
        if _is_code_like(match[0]):
            yield match[0].lower()
    for match in pattern(r"<figures.code>(?:\W|<details.links>){0,6}([a-z]+)").finditer(normalized.lower):
        yield match[1]


def counts_in(normalized: NormalizedText) -> set[Decimal]:
    """Every whole number, in digits or in words."""
    numbers = (_number(match[0]) for match in pattern(_NUMBER).finditer(normalized.lower))
    return {number for number in numbers if number % 1 == 0}


def measures_in(normalized: NormalizedText) -> set[Decimal]:
    """The numbers that have a unit, such as a weight."""
    matches = pattern(rf"({_DIGITS}) ?<details.units>").finditer(normalized.lower)
    return {value_of(match[1]) for match in matches}


def _is_code_like(token: str) -> bool:
    return (
        len(token) >= 4 and token != token.swapcase() and (token.isupper() or bool(re.search(r"\d", token)))
    )


def _ends(match: re.Match[str]) -> list[Decimal]:
    """In "order 1042 and 3 days" the first number opens no range."""
    ends = [_number(end) for end in (match["low"], match["high"]) if end]
    return ends if ends == sorted(ends) else ends[1:]


def _number(written: str) -> Decimal:
    return value_of(written) if written[0].isdigit() else Decimal(meaning("figures.numbers", written))
