"""Cutting a section into passages that each read well alone."""

import re
from collections.abc import Iterator

from deskwren.text import head

PASSAGE_TOKENS = 230
_LONGEST_LEAD_TOKENS = 50
# Paragraphs, then list items with what is indented under them, then lines.
_SEAMS = (re.compile(r"(?<=\n\n)"), re.compile(r"(?<=\n)(?=[-*+•|\d])"), re.compile(r"(?<=\n)"))


def tokens(text: str) -> int:
    """About four bytes a token in English, and a token for each Chinese character."""
    return (len(text.encode()) + (len(text.encode()) - len(text)) // 2 + 3) // 4


def passages_of(text: str) -> list[str]:
    # Passages of equal size, so that the last is no stub.
    even = tokens(text) / -(-tokens(text) // PASSAGE_TOKENS)
    passages = [""]
    for lead, part in _parts(text):
        current = passages[-1]
        leads_on = current.rstrip().endswith((":", "："))
        if tokens(current + part) > PASSAGE_TOKENS or (tokens(current) >= even and not leads_on):
            passages.append(lead + part)
        else:
            passages[-1] += part
    return [passage.strip() for passage in passages if passage.strip()]


def _parts(text: str) -> Iterator[tuple[str, str]]:
    """Pieces that fit, each with the line to repeat above it: a table's header, or what leads into a list."""
    for paragraph in _SEAMS[0].split(text):
        first, _, rest = paragraph.partition("\n")
        leads = (" | " in first or first.endswith((":", "："))) and tokens(first) <= _LONGEST_LEAD_TOKENS
        lead = f"{first}\n" if leads and rest and tokens(paragraph) > PASSAGE_TOKENS else ""
        for number, part in enumerate(_split(paragraph, PASSAGE_TOKENS - tokens(lead), 1)):
            yield lead if number else "", part


def _split(text: str, limit: int, seam: int) -> Iterator[str]:
    if tokens(text) <= limit:
        yield text
    elif seam < len(_SEAMS):
        for part in _SEAMS[seam].split(text):
            yield from _split(part, limit, seam + 1)
    else:
        start = 0
        while start < len(text):
            part = head(text[start : start + 5 * limit], limit, tokens)
            start += len(part)
            yield part
