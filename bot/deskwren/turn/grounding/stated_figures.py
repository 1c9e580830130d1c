"""Judging the periods, dates, times, percentages, stock counts and promo codes that a reply states."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import combinations, permutations
from math import ceil, floor

from deskwren.language.cues import pattern
from deskwren.text.normalize import fold
from deskwren.turn.grounding.addresses import extract_addresses
from deskwren.turn.grounding.amounts import extract_amounts
from deskwren.turn.grounding.arithmetic import Unit, Value
from deskwren.turn.grounding.dates import dates_after, extract_dates, named_days_in, times_in
from deskwren.turn.grounding.figures import Figures
from deskwren.turn.grounding.normalized_text import NormalizedText, Span
from deskwren.turn.grounding.quantities import (
    Period,
    percentages_in,
    periods_in,
    promo_codes_in,
    stock_counts_in,
)
from deskwren.turn.grounding.sentences import statements

_DAYS_IN = {"day": 1, "week": 7, "month": 30.44, "year": 365.25}
_MOST_PERIODS_ADDED = 8
_LONGEST_ADVICE_MINUTES = 60


@dataclass(frozen=True, slots=True)
class Known:
    """What a reply's figures are held against."""

    now: datetime
    """In the shop's time zone."""
    figures: Figures
    at_hand: Figures
    """The part of `figures` that is about this chat or was found for this turn."""
    results: Set[Value]
    counts: Set[Decimal]
    """The whole numbers that the customer gave."""
    dialogue: Sequence[str]
    """Newest first."""
    reports: Sequence[str]
    """What staff wrote, and the orders' records."""
    has_order: bool


class StatedFigures:
    def __init__(self, reply: str) -> None:
        self._text = text = NormalizedText(reply)
        extract_addresses(text)
        self._whole = text.lower
        self._dates = extract_dates(text)
        self._codes = list(promo_codes_in(text))
        self._times = list(times_in(text))
        self._percentages = list(percentages_in(text))
        self._periods = list(periods_in(text))
        text.blank(span for span, _ in self._periods)
        amounts = extract_amounts(text)
        self._rough = [cents for span, cents in amounts if text.before(r"<figures.roughly> ?\Z", span[0])]
        self._stock = list(stock_counts_in(text))
        self._promises = [span for span in statements(self._whole) if self._promises_delivery(span)]

    def __bool__(self) -> bool:
        found = (self._dates, self._codes, self._times, self._percentages, self._periods, self._stock)
        return any(found) or bool(self._promises or self._rough)

    def worked_out_amounts(self, known: Known) -> set[int]:
        """In hundredths: the results of the sums, and round amounts such as "just under $1,300"."""
        results = {number for unit, number in known.results if unit is Unit.MONEY}
        exact = {rounded(number * 100) for number in results for rounded in (floor, ceil)}
        near = results | known.at_hand.amounts
        return exact | {
            cents
            for cents in self._rough
            if cents % 100 == 0 and any(abs(cents - one * 100) <= max(Decimal(99), one * 2) for one in near)
        }

    def unsourced(self, known: Known) -> list[str]:
        """As written, in the reply's order."""
        rates = {rate for _, rate in self._percentages}
        spans = [
            *(span for span, code in self._codes if code not in known.figures.codes),
            *self._unknown_times(known),
            *(span for span, rate in self._percentages if not _is_known_rate(rate, rates, known)),
            *self._unknown_periods(known),
            *(span for span, count in self._stock if not self._is_known_stock(span, count, known)),
            *self._unknown_days(known),
        ]
        return list(dict.fromkeys(self._text.as_written(span) for span in sorted(spans)))

    def _promises_delivery(self, clause: Span) -> bool:
        arrives = pattern("<figures.arrives>").search(self._whole, *clause)
        return arrives is not None and not (
            pattern("<figures.doubts>").search(self._whole, clause[0], arrives.end())
            or pattern("<figures.denials_after>").search(self._whole, arrives.end(), clause[1])
        )

    def _is_promised(self, span: Span) -> bool:
        """In "it shipped on Monday and arrives on Friday", each day goes with the nearer verb."""
        clause = next((one for one in self._promises if one[0] <= span[0] < one[1]), None)
        if clause is None:
            return False
        verbs = pattern("(?P<arrives><figures.arrives>)|<actions.sent>").finditer(self._whole, *clause)
        nearest = min(
            verbs, key=lambda one: (max(span[0] - one.end(), one.start() - span[1]), not one["arrives"])
        )
        return bool(nearest["arrives"])

    def _unknown_times(self, known: Known) -> Iterator[Span]:
        """A time may also be a sourced period away from a sourced time that the reply states."""
        times = {*known.figures.times, known.now.hour * 60 + known.now.minute}
        lengths = {round(one.minutes) for one in known.figures.periods if one.unit in ("minute", "hour")}
        starts = {time for _, meant in self._times for time in meant & times}
        times |= {start + sign * length for start in starts for length in lengths for sign in (1, -1)}
        for span, meant in self._times:
            # "1h30" is also a period.
            if times.isdisjoint(meant) and not ("h" in self._whole[slice(*span)] and min(meant) in lengths):
                yield span

    def _unknown_periods(self, known: Known) -> Iterator[Span]:
        """A period may also be the sum or difference of two that the reply or the new message states."""
        sourced = {period for span, period in self._periods if self._is_known_period(span, period, known)}
        unknown = [(span, period) for span, period in self._periods if period not in sourced]
        if not unknown:
            return
        asked = (period for _, period in periods_in(NormalizedText(known.dialogue[0]), in_source=True))
        terms = [*{one.minutes for one in sourced}, *{one.minutes for one in asked}][:_MOST_PERIODS_ADDED]
        pairs = set(combinations(terms, 2)) - self._ranges
        totals = {abs(first + sign * second) for first, second in pairs for sign in (1, -1)}
        for span, period in unknown:
            unit = Period(Decimal(1), period.unit).minutes
            slack = min(Decimal("0.5"), period.number / 4)
            if not any(abs(total / unit - period.number) <= slack for total in totals):
                yield span

    @property
    def _ranges(self) -> set[tuple[Decimal, Decimal]]:
        """The two ends of a range do not add up."""
        pairs = permutations(self._periods[: 2 * _MOST_PERIODS_ADDED], 2)
        return {(one.minutes, other.minutes) for (here, one), (there, other) in pairs if here == there}

    def _is_known_period(self, span: Span, period: Period, known: Known) -> bool:
        if any(period.lengths & one.lengths for one in known.figures.periods):
            return True
        if Value(Unit.PERIOD, period.number) in known.results or self._is_advice(span, period, known):
            return True
        if self._text.before(r"<figures.roughly> ?\Z", span[0]) and any(
            one.unit not in (period.unit, "business_day")
            and abs(one.minutes - period.minutes) <= period.minutes / 10
            for one in known.figures.periods
        ):
            return True
        if period.unit == "hour" and not self._text.before(r"<figures.within> ?\Z", span[0]):
            # In French, Spanish, Portuguese and Russian, "18 hours" is also a time of day.
            return round(period.number * 60) in known.figures.times
        today = known.now.date()
        if period.unit == "year":
            is_a_floor = self._text.before(r"<figures.at_least> ?\Z", span[0])
            slack = period.number / 2 if is_a_floor else 1
            if any(0 <= today.year - year - period.number <= slack for year in known.figures.years):
                return True
        dates = _dates(known.at_hand, today)
        ends = dates | {
            end for day in dates for one in known.at_hand.periods for end in dates_after(day, one)
        }
        days = _DAYS_IN.get(period.unit)
        return days is not None and any(round(abs(end - today).days / days) == period.number for end in ends)

    def _is_advice(self, span: Span, period: Period, known: Known) -> bool:
        """ "Soak it for 10 minutes" is general knowledge, unless a text at hand gives so short a period."""
        return (
            period.minutes <= _LONGEST_ADVICE_MINUTES
            and self._text.before(r"<figures.lasting> (?:<figures.roughly> )?\Z", span[0]) is not None
            and all(one.minutes > _LONGEST_ADVICE_MINUTES for one in known.at_hand.periods)
        )

    def _is_known_stock(self, span: Span, count: Decimal, known: Known) -> bool:
        clause = next((one for one in statements(self._whole) if one[0] <= span[0] < one[1]), span)
        texts = (self._whole[slice(*clause)], self._whole, *known.dialogue)
        named = next(filter(None, (_products_named(text, known.figures.products) for text in texts)), None)
        counts = {one for name, one in known.figures.stock if not (name and named) or name in named}
        # "Yes, we have 5 in stock" answers a customer who asked for five.
        is_a_floor = count in known.counts or bool(self._text.before(r"<figures.at_least> ?\Z", span[0]))
        is_enough = is_a_floor and count <= max(counts, default=0)
        return count in counts or is_enough or Value(Unit.MEASURE, count) in known.results

    def _unknown_days(self, known: Known) -> Iterator[Span]:
        today = known.now.date()
        if self._promises:
            promised = self._delivery_dates(known)
            for span, meant in named_days_in(self._text, today):
                if self._is_promised(span) and promised.isdisjoint(meant):
                    yield span
        for span, days in self._dates:
            dates = promised if self._is_promised(span) else _other_dates(known) | self._deadlines(known)
            if not any(day.is_on(one) for day in days for one in dates):
                yield span

    def _deadlines(self, known: Known) -> set[date]:
        """The days that are a period of the reply before a date at hand."""
        ends = _dates(known.at_hand, known.now.date())
        back = {Period(-period.number, period.unit) for _, period in self._periods}
        return {day for end in ends for period in back for day in dates_after(end, period)}

    def _delivery_dates(self, known: Known) -> set[date]:
        """Among a shop's periods nearly any day ends one, so few of them count for a promised delivery."""
        today = known.now.date()
        periods = {period for _, period in self._periods}
        if not known.has_order:
            periods |= {period for period in known.figures.periods if period.unit == "business_day"}
        starts = {today} | _dates(known.at_hand, today)
        dates = _dates(known.figures, today)
        for text in known.reports:
            dates.update(day for _, days in named_days_in(NormalizedText(text), today) for day in days)
        return dates | {end for start in starts for period in periods for end in dates_after(start, period)}


def _dates(figures: Figures, today: date) -> set[date]:
    return {one for day in figures.days for one in day.near(today)}


def _other_dates(known: Known) -> set[date]:
    today = known.now.date()
    starts = {today} | _dates(known.at_hand, today)
    ago = {Period(-period.number, period.unit) for period in known.at_hand.periods}
    dates = _dates(known.figures, today) | {today + timedelta(days) for days in (-1, 0, 1)}
    for text in known.dialogue:
        dates.update(day for _, days in named_days_in(NormalizedText(text), today) for day in days)
    starts |= {start for period in ago for start in dates_after(today, period)}
    return (
        dates
        | starts
        | {end for start in starts for period in known.figures.periods for end in dates_after(start, period)}
    )


def _is_known_rate(rate: Decimal, stated: Set[Decimal], known: Known) -> bool:
    """A full refund is 100%, and with 10% off one pays 90%."""
    worked_out = [number for unit, number in known.results if unit is Unit.PERCENT]
    worked_out += [number * 100 for unit, number in known.results if unit is Unit.RATIO]
    return (
        rate == 100
        or rate in known.figures.percentages
        or (rate > 50 and 100 - rate in known.at_hand.percentages | (known.figures.percentages & stated))
        or any(rate in (floor(one), ceil(one), round(one, 1), round(one, 2)) for one in worked_out)
    )


def _products_named(text: str, products: Set[str]) -> set[str]:
    """Those whose whole name is in the text, or else those with most of its words there."""
    said = _words(text)
    if whole := {name for name in products if _words(name) <= said}:
        return whole
    shared = {name: len(_words(name) & said) for name in products}
    most = max(shared.values(), default=0)
    return {name for name, count in shared.items() if count == most > 0}


def _words(text: str) -> set[str]:
    return {word.rstrip("s") for word in re.findall(r"[a-zа-я]{3,}|[\u3400-\u9fff]", fold(text))}
