"""Cutting a reply into the clauses that it asserts."""

import re
from collections.abc import Iterator

from deskwren.language.cues import pattern
from deskwren.turn.grounding.normalized_text import Span

_CLAUSE_END = r"[.!?]+(?=\s|\Z)|[;\n。！？；，—¿¡]|[,:](?=\s)| - |<actions.clause>"


def statements(lower: str) -> Iterator[Span]:
    """Each clause that is no question. A full stop after a day's number, as in German, ends none."""
    start = 0
    for end in pattern(_CLAUSE_END).finditer(lower):
        if end[0] == "." and re.search(r"(?<!\S)\d\d?\Z", lower[max(0, end.start() - 3) : end.start()]):
            continue
        if end[0][-1] not in "?？":
            yield start, end.start()
        start = end.end()
    yield start, len(lower)
