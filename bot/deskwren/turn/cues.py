"""Recognising what a customer's words ask for, by the cues in each language's catalogue."""

import re
from functools import cache

from deskwren_prompts import LANGUAGES, catalogue


@cache
def _pattern(cue: str) -> re.Pattern[str]:
    # Customers mix languages, so every language's cues apply to every message.
    patterns = (pattern for language in LANGUAGES for pattern in catalogue(language)["cues"][cue])
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.IGNORECASE)


def has_cue(cue: str, text: str) -> bool:
    return _pattern(cue).search(text.replace("’", "'")) is not None
