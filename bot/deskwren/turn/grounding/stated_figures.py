"""Judging the periods, dates, times, percentages, stock counts and promo codes that a reply states."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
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
        times = known.figures.times | {known.now.hour * 60 + known.now.minute}
        spans = [
            *(span for span, code in self._codes if code not in known.figures.codes),
            *(span for span, meant in self._times if times.isdisjoint(meant)),
            *(span for span, rate in self._percentages if not _is_known_rate(rate, known)),
            *(span for span, period in self._periods if not self._is_known_period(span, period, known)),
            *(span for span, count in self._stock if not self._is_known_stock(span, count, known)),
            *self._unknown_days(known),
        ]
        return list(dict.fromkeys(self._text.as_written(span) for span in sorted(spans)))

    def _promises_delivery(self, clause: Span) -> bool:
        arrives = pattern("<figures.arrives>").search(self._whole, *clause)
        return bool(arrives and not pattern("<figures.doubts>").search(self._whole, clause[0], arrives.end()))

    def _is_promised(self, span: Span) -> bool:
        return any(start <= span[0] < end for start, end in self._promises)

    def _is_known_period(self, span: Span, period: Period, known: Known) -> bool:
        if any(period.lengths & one.lengths for one in known.figures.periods):
            return True
        if Value(Unit.PERIOD, period.number) in known.results:
            return True
        if period.unit == "hour" and not self._text.before(r"<figures.within> ?\Z", span[0]):
            # In French, Spanish, Portuguese and Russian, "18 hours" is also a time of day.
            return period.number * 60 in known.figures.times
        today = known.now.date()
        dates = _dates(known.at_hand, today)
        ends = dates | {
            end for day in dates for one in known.at_hand.periods for end in dates_after(day, one)
        }
        days = {"day": 1, "week": 7}.get(period.unit)
        return days is not None and any(round(abs(end - today).days / days) == period.number for end in ends)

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
            dates = promised if self._is_promised(span) else _other_dates(known)
            if not any(day.is_on(one) for day in days for one in dates):
                yield span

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


def _is_known_rate(rate: Decimal, known: Known) -> bool:
    """A full refund is 100%, and with 10% off one pays 90%."""
    worked_out = [number for unit, number in known.results if unit is Unit.PERCENT]
    worked_out += [number * 100 for unit, number in known.results if unit is Unit.RATIO]
    return (
        rate == 100
        or rate in known.figures.percentages
        or (rate > 50 and 100 - rate in known.at_hand.percentages)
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
