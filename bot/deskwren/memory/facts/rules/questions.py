"""What the agent last asked for, which gives a bare answer its meaning."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from deskwren.memory.facts.rules.cues import pattern
from deskwren.memory.facts.rules.passage import Passage
from deskwren_storage.records import Kind, Message, Role

LOOKBACK = 4

# A request comes at the end of a message.
_TAIL_CHARS = 400
_SENTENCE = re.compile(r"[^.!?。\n]+\??")


def was_asked_for(kind: Kind, earlier: Sequence[Message]) -> bool:
    """Whether the agent's latest run of messages asks for a value of this kind."""
    newest_first = dropwhile(lambda message: message.role is not Role.AGENT, reversed(earlier[-LOOKBACK:]))
    return any(
        _asks(kind, sentence)
        for message in takewhile(lambda message: message.role is Role.AGENT, newest_first)
        for sentence in _SENTENCE.findall(Passage.of(message.text[-_TAIL_CHARS:]).lower)
    )


def _asks(kind: Kind, sentence: str) -> bool:
    if not pattern(f"<{kind}.asked_as>").search(sentence):
        return False
    return sentence.endswith("?") or pattern("<talk.requests>").search(sentence) is not None
