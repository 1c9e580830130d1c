"""The two halves of a BM25 score."""

from math import log

_SATURATION = 1.2
_LENGTH_PENALTY = 0.3


def rarity(holding: int, messages: int) -> float:
    """What a word is worth when `holding` of the chat's messages have it."""
    return log(1 + (max(messages - holding, 0) + 0.5) / (holding + 0.5))


def strength(occurrences: int, length: int, usual_length: float) -> float:
    """How much of that worth one message earns."""
    damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * length / usual_length)
    return occurrences * (_SATURATION + 1) / (occurrences + damping)
