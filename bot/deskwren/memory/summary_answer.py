"""Reading the memory model's answer, which may be prose or JSON."""

import json
import re

from deskwren.text import storable

_FENCE = re.compile(r"```\w*")
_STRUCTURED = re.compile(r'\{\s*["\']|\{\s*$')


def read_summary(answer: str) -> str | None:
    """The summary in an answer, or None if the answer is too broken to replace a good one."""
    text = _FENCE.sub("", answer).strip()
    start = _STRUCTURED.search(text)
    if start is None:
        return text or None
    try:
        found, _ = json.JSONDecoder(strict=False).raw_decode(text, start.start())
    except (ValueError, RecursionError):
        return None
    summary = found.get("summary")
    return (storable(summary).strip() or None) if isinstance(summary, str) else None
