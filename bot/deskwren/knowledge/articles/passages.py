"""Cutting a section into passages that each read well alone."""

import re
from collections.abc import Iterator
from math import ceil

from deskwren.llm.tokens import estimate
from deskwren.text import head

PASSAGE_TOKENS = 250
_LONGEST_LEAD_TOKENS = 50
# Paragraphs, then list items with what is indented under them, then lines.
_SEAMS = (re.compile(r"(?<=\n\n)"), re.compile(r"(?<=\n)(?=[-*+•|\d])"), re.compile(r"(?<=\n)"))


def passages_of(text: str) -> list[str]:
    # Passages of equal size, so that the last is no stub.
    total = estimate(text)
    even = total / ceil(total / PASSAGE_TOKENS)
    passages, size = [""], 0
    for lead, part in _parts(text):
        leads_on = passages[-1].rstrip().endswith((":", "："))
        if size + estimate(part) > PASSAGE_TOKENS or (size >= even and not leads_on):
            passages.append(lead)
            size = estimate(lead)
        passages[-1] += part
        size += estimate(part)
    return [passage.strip() for passage in passages if passage.strip()]


def _parts(text: str) -> Iterator[tuple[str, str]]:
    """Pieces that fit, each with the line to repeat above it: a table's header, or what leads into a list."""
    for paragraph in _SEAMS[0].split(text):
        first, _, rest = paragraph.partition("\n")
        leads = (" | " in first or first.endswith((":", "："))) and estimate(first) <= _LONGEST_LEAD_TOKENS
        lead = f"{first}\n" if leads and rest and estimate(paragraph) > PASSAGE_TOKENS else ""
        for number, part in enumerate(_split(paragraph, PASSAGE_TOKENS - estimate(lead), 1)):
            yield lead if number else "", part


def _split(text: str, limit: int, seam: int) -> Iterator[str]:
    if estimate(text) <= limit:
        yield text
    elif seam < len(_SEAMS):
        for part in _SEAMS[seam].split(text):
            yield from _split(part, limit, seam + 1)
    else:
        start = 0
        while start < len(text):
            part = head(text[start : start + 5 * limit], limit, estimate)
            start += len(part)
            yield part
