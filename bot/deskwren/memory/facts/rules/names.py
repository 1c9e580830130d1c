"""The customer's name: where one may stand, and how sure that place is."""

import re
from collections.abc import Iterator, Sequence

from deskwren.memory.facts.rules.cues import HAN, pattern
from deskwren.memory.facts.rules.han_names import han_name_end
from deskwren.memory.facts.rules.passage import Passage, Span
from deskwren.memory.facts.rules.questions import was_asked_for
from deskwren.memory.facts.rules.spaced_names import spaced_name_end
from deskwren_storage.records import Kind, Message, Role

# How far back to look for the start of a clause.
_REACH_CHARS = 24

_IS_HAN = re.compile(f"[{HAN}]").match
_GAP = r"""[ :"“「]{0,4}+(?:<name.titles>\.? {1,3})?"""
_CUE = rf"(?:(?P<sure><name.cues>)|(?P<label><name.labels>)|<name.weak_cues>){_GAP}"
_CLAUSE_START = r"(?:^|[^\w ']|<talk.lead_ins>) *+\Z"
_LEAD_IN = rf"(?:[\W_]*+<talk.lead_ins>){{0,3}}[\W_]*+{_GAP}"
_ANSWER_END = r" *+(?:[,;.!。\n\0]|<talk.closings>|\Z)"


def find_names(passage: Passage, earlier: Sequence[Message]) -> Iterator[Span]:
    introduced = list(_introduced(passage))
    yield from introduced or _answered(passage, earlier)


def _introduced(passage: Passage) -> Iterator[Span]:
    lower = passage.lower
    position = 0
    # One plain list finds the cues: `re` scans for it several times faster than for the groups of `_CUE`.
    while hit := pattern("<name.cues|name.labels|name.weak_cues>").search(lower, position):
        position = hit.end()
        cue = pattern(_CUE).match(lower, hit.start())
        if cue is None:
            continue
        # Within a clause, "name:" is a product's or a street's, and "this is" points at a thing.
        if (cue["label"] or pattern("<name.openers>").match(lower, hit.start())) and not pattern(
            _CLAUSE_START
        ).search(lower, max(0, hit.start() - _REACH_CHARS), hit.start()):
            continue
        if end := _name_end(passage, cue.end(), sure=bool(cue["sure"] or cue["label"])):
            position = end
            yield cue.end(), end


def _answered(passage: Passage, earlier: Sequence[Message]) -> Iterator[Span]:
    # Almost any word could be a name, so only the message right after the question counts.
    if not earlier or earlier[-1].role is not Role.AGENT:
        return
    lead_in = pattern(_LEAD_IN).match(passage.lower)
    if lead_in is None:
        return
    end = _name_end(passage, lead_in.end(), sure=True)
    if end and pattern(_ANSWER_END).match(passage.lower, end) and was_asked_for(Kind.NAME, earlier):
        yield lead_in.end(), end


def _name_end(passage: Passage, start: int, *, sure: bool) -> int | None:
    if _IS_HAN(passage.text, start):
        return han_name_end(passage.text, start, sure=sure)
    return spaced_name_end(passage, start, sure=sure)
