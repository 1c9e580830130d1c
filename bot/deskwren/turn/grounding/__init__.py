"""Finding the details of a reply that are in no source, and so may be invented."""

import re
from collections.abc import Iterable

from deskwren.turn.grounding.details import Detail, details_in
from deskwren.turn.grounding.evidence import Evidence

__all__ = ["Detail", "details_in", "unsourced"]


def unsourced(reply: str, sources: Iterable[str], order_pattern: re.Pattern[str] | None = None) -> list[str]:
    """The order and tracking numbers, emails, phones, links and amounts that no source has, as written.

    Give the likeliest sources first: they are read only while a detail is still missing, and only the
    earliest amounts may be added up.
    """
    details = details_in(reply, order_pattern)
    if not details:
        return []
    evidence = Evidence(details, reply, order_pattern)
    for source in sources:
        evidence.read(source)
        if evidence.is_complete:
            return []
    return list(dict.fromkeys(detail.written for detail in evidence.missing()))
