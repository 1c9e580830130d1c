"""The figures that texts are a source for, each with what it measures."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache

from deskwren.language.cues import pattern
from deskwren.turn.grounding.addresses import extract_addresses
from deskwren.turn.grounding.amounts import extract_amounts
from deskwren.turn.grounding.dates import Day, extract_dates, plain_hours_in, short_dates_in, times_in
from deskwren.turn.grounding.normalized_text import NormalizedText
from deskwren.turn.grounding.quantities import (
    Period,
    codes_offered,
    implied_periods_in,
    measures_in,
    percentages_in,
    periods_in,
    shares_in,
    stock_counts_in,
    years_in,
)

_LONGEST_TITLE = 120


@dataclass(slots=True)
class Figures:
    amounts: set[Decimal] = field(default_factory=set)
    periods: set[Period] = field(default_factory=set)
    percentages: set[Decimal] = field(default_factory=set)
    measures: set[Decimal] = field(default_factory=set)
    days: set[Day] = field(default_factory=set)
    years: set[int] = field(default_factory=set)
    """Those that stand alone, as in "since 2009"."""
    times: set[int] = field(default_factory=set)
    codes: set[str] = field(default_factory=set)
    stock: set[tuple[str, Decimal]] = field(default_factory=set)
    """Each count with its product's name, which is empty where the text is no product's record."""
    products: set[str] = field(default_factory=set)

    def __or__(self, other: "Figures") -> "Figures":
        return Figures(*(getattr(self, name) | getattr(other, name) for name in Figures.__slots__))

    def read(self, text: str) -> None:
        normalized = NormalizedText(text)
        extract_addresses(normalized)
        self.codes.update(codes_offered(normalized))
        self.days.update(day for _, days in extract_dates(normalized) for day in days)
        self.days.update(short_dates_in(normalized))
        self.times.update(time for _, times in times_in(normalized) for time in times)
        self.times.update(plain_hours_in(normalized))
        if pattern("<figures.noon>").search(normalized.lower):
            self.times.add(12 * 60)
        self.periods.update(implied_periods_in(normalized))
        self.percentages.update(rate for _, rate in percentages_in(normalized))
        periods = list(periods_in(normalized, in_source=True))
        self.periods.update(period for _, period in periods)
        normalized.blank(span for span, _ in periods)
        self.percentages.update(shares_in(normalized))
        self.measures |= measures_in(normalized)
        self.amounts.update(Decimal(cents) / 100 for _, cents in extract_amounts(normalized, in_source=True))
        self.years.update(years_in(normalized))
        self._read_stock(text, [count for _, count in stock_counts_in(normalized)])

    def _read_stock(self, text: str, counts: list[Decimal]) -> None:
        title, colon, _ = text[:_LONGEST_TITLE].partition(": ")
        product = title if colon and pattern("<figures.in_stock|figures.sold_out>").search(text) else ""
        if product:
            self.products.add(product)
        if counts:
            # A product's variants may be counted together.
            self.stock.update((product, count) for count in (*counts, sum(counts, Decimal(0))))


def figures_in(texts: Iterable[str]) -> Figures:
    figures = Figures()
    for text in texts:
        figures.read(text)
    return figures


@lru_cache(maxsize=4)
def stable_figures(records: tuple[str, ...]) -> Figures:
    """Only for the shop's own texts: a customer's must not outlive erasure in a cache."""
    return figures_in(records)
