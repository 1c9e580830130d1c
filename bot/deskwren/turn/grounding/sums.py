"""Which amounts are the sum of two or three others."""

from collections import Counter

# Past this many terms nearly every amount is some sum, and the work grows with their square.
MAX_TERMS = 60


class Sums:
    def __init__(self) -> None:
        self._terms: Counter[int] = Counter()
        self._pairs: set[int] = set()

    @property
    def is_full(self) -> bool:
        return len(self._terms) >= MAX_TERMS

    def add(self, amount: int, times: int, wanted: set[int], *, quoted: bool) -> set[int]:
        """Lets `amount` be used so many times in a sum, and gives the wanted amounts that this reaches.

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
