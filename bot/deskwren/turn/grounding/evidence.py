"""Looking for a reply's details in one source after another."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

from deskwren.language.cues import pattern
from deskwren.turn.grounding.addresses import extract_addresses
from deskwren.turn.grounding.amounts import extract_amounts, may_spell_amount
from deskwren.turn.grounding.details import Detail, Key, may_hold_detail
from deskwren.turn.grounding.normalized_text import LETTERS, NormalizedText
from deskwren.turn.grounding.numbers import offered_numbers

# Past this many terms nearly every amount is some sum, and the work grows with their square.
MAX_TERMS = 60


class Sums:
    """The totals of two or three amounts from the sources."""

    def __init__(self) -> None:
        self._terms: Counter[int] = Counter()
        self._pairs: set[int] = set()

    @property
    def is_full(self) -> bool:
        return len(self._terms) >= MAX_TERMS

    def add(self, amount: int, times: int, wanted: set[int], *, quoted: bool) -> set[int]:
        """Allow `amount` up to `times` times in a sum, and return the wanted totals that this makes.

        Room is kept for amounts that the reply quotes, since those are what it is likely to add up.
        """
        reached: set[int] = set()
        if amount in self._terms or len(self._terms) < MAX_TERMS * (2 if quoted else 1):
            while self._terms[amount] < min(times, 3):
                rests = ((total, total - amount) for total in wanted)
                reached |= {total for total, rest in rests if self._terms[rest] or rest in self._pairs}
                self._pairs |= {amount + term for term in self._terms}
                self._terms[amount] += 1
        return reached


_SEVERAL = (
    rf"<details.several>|(?<![{LETTERS}])"
    rf"(?:[23] ?[x×]|[x×] ?[23]|(?<![0-9.,$€£¥])[23](?= [{LETTERS}]))(?![{LETTERS}])"
)
# A tracking link is a source for the number in it, and a wa.me link for its phone.
_IN_LINK = re.compile(r"(?<=[/=])\+?([a-z0-9-]{4,40}+)(?![^/&?#])")


def _digits(key: Key) -> str:
    return re.sub("[^0-9]+", "", str(key))


def _codes_in(links: Iterable[str]) -> list[str]:
    return [code.replace("-", "") for link in links for code in _IN_LINK.findall(link)]


@lru_cache(maxsize=4)
def stable_keys(records: tuple[str, ...], order_pattern: re.Pattern[str] | None) -> frozenset[Key]:
    """The keys of every detail in the shop's own texts, which are read once for all turns."""
    keys: set[Key] = set()
    for record in records:
        normalized = NormalizedText(record)
        addresses = [address for _, address in extract_addresses(normalized)]
        keys.update(addresses, _codes_in(addresses))
        keys.update(amount for _, amount in extract_amounts(NormalizedText(normalized.text), in_source=True))
        extract_amounts(normalized)
        keys.update(offered_numbers(normalized, order_pattern))
    return frozenset(keys)


class Evidence:
    def __init__(self, details: list[Detail], reply: str, order_pattern: re.Pattern[str] | None) -> None:
        self._order_pattern = order_pattern
        self._missing = dict.fromkeys(details)
        self._kinds = Counter(detail.kind for detail in self._missing)
        self._waiting: defaultdict[Key, list[Detail]] = defaultdict(list)
        for detail in self._missing:
            for key in (*detail.keys, *detail.parts):
                self._waiting[key].append(detail)
        self._seen: set[Key] = set()
        self._quoted = {key for key in self._waiting if isinstance(key, int)}
        self._amounts = set(self._quoted)
        self._sums = Sums()
        # Digits that every spelling has. Most old messages lack them, and need no closer reading.
        self._number_ends = {
            _digits(key)[-3:]
            for detail in details
            if detail.kind == "number"
            for key in (*detail.keys, *detail.parts)
        }
        self._amount_starts = {_digits(amount).rstrip("0")[:3] for amount in self._quoted}
        self._counts_items = pattern(_SEVERAL).search(reply.lower()) is not None

    @property
    def is_complete(self) -> bool:
        return not self._missing

    def missing(self) -> list[Detail]:
        return list(self._missing)

    def read(self, source: str, *, adds_up: bool) -> None:
        spells = self._kinds["amount"] and may_spell_amount(source.lower())
        if not (
            spells or may_hold_detail(source) or (self._order_pattern and self._order_pattern.search(source))
        ):
            return
        normalized = NormalizedText(source)
        addresses = [address for _, address in extract_addresses(normalized)]
        self._mark_found(addresses)
        digits = _digits(normalized.text + "".join(addresses))
        if self._kinds["amount"] and (
            spells
            or (adds_up and not self._sums.is_full)
            or any(start in digits for start in self._amount_starts)
        ):
            found = extract_amounts(NormalizedText(normalized.text), in_source=True)
            amounts = Counter(amount for _, amount in found)
            self._mark_found(amounts)
            self._amounts -= amounts.keys()
            if adds_up:
                self.add_up(amounts)
        if self._kinds["number"] and any(end in digits for end in self._number_ends):
            self._mark_found(_codes_in(addresses))
            extract_amounts(normalized)
            self._mark_found(offered_numbers(normalized, self._order_pattern))

    def add_up(self, amounts: Counter[int]) -> None:
        for amount, times in amounts.items():
            # Without a word such as "two" or "each", double a price is more likely made up than worked out.
            uses = 3 if self._counts_items else times
            reached = self._sums.add(amount, uses, self._amounts, quoted=amount in self._quoted)
            self._mark_found(reached)
            self._amounts -= reached

    def _mark_found(self, keys: Iterable[Key]) -> None:
        for key in keys:
            for detail in self._waiting.pop(key, ()):
                self._seen.add(key)
                if detail in self._missing and (key in detail.keys or self._seen.issuperset(detail.parts)):
                    del self._missing[detail]
                    self._kinds[detail.kind] -= 1
