"""Finding the details of a reply that are in no source, and so may be invented."""

import re
from collections import Counter
from collections.abc import Iterable, Set
from itertools import chain, repeat

from deskwren.turn.grounding.details import Detail, Key, details_in
from deskwren.turn.grounding.evidence import Evidence

__all__ = ["Detail", "details_in", "unsourced"]


def unsourced(
    reply: str,
    sources: Iterable[str],
    order_pattern: re.Pattern[str] | None = None,
    quotable: Iterable[str] = (),
    allowed: Set[Key] = frozenset(),
) -> list[str]:
    """The order and tracking numbers, emails, phones, links and amounts that no source has, as written.

    Give the likeliest sources first: they are read only while a detail is still missing, and only the
    earliest amounts may be added up. An amount in a `quotable` text may be stated, but not added.
    `allowed` holds the keys of details that need no further source. Such amounts add up if the reply
    states them.
    """
    stated = details_in(reply, order_pattern)
    details = [one for one in stated if allowed.isdisjoint(one.keys)]
    if not details:
        return []
    evidence = Evidence(details, reply, order_pattern)
    evidence.add_up(
        Counter({key: 1 for one in stated for key in one.keys if isinstance(key, int) and key in allowed})
    )
    for source, adds_up in chain(zip(sources, repeat(True)), zip(quotable, repeat(False))):
        evidence.read(source, adds_up=adds_up)
        if evidence.is_complete:
            return []
    return list(dict.fromkeys(detail.written for detail in evidence.missing()))
