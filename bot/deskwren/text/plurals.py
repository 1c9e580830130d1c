"""Counts and lists in the reports of loads."""

from collections.abc import Sequence

_MOST_LISTED = 5


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def first_few(values: Sequence[object]) -> str:
    return ", ".join(map(str, values[:_MOST_LISTED])) + ", …" * (len(values) > _MOST_LISTED)
