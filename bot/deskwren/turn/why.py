"""Explaining a reply to staff, from its trace and from what the trace refers to."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, tzinfo
from itertools import islice
from typing import Any

from deskwren.desk.times import when
from deskwren.knowledge.search.corpus import Corpus
from deskwren.knowledge.search.searcher import find
from deskwren.memory.facts.display import fact_line
from deskwren.memory.service import facts_of
from deskwren.text.sanitize import one_line
from deskwren.text.splitting import head
from deskwren.turn.trace import Trace, fact_reference
from deskwren_prompts import translate
from deskwren_storage.records import Fact, Mark, Message, Position, Role
from deskwren_storage.store import Transaction

_MESSAGES_SEARCHED = 1000
_LONGEST_QUOTE = 300
_MOST_LISTED = 12
_MOST_CLOSEST = 3
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_]+")
_MOST_ADDED = 6


@dataclass(frozen=True, slots=True)
class Explanation:
    trace: Trace
    reply: Message
    asked: list[Message]
    facts: list[Fact]
    """Those that the chat still has. A fact that was edited away or removed is not shown again."""
    recalled: list[Message]
    closest: list[str]
    """Of the passages that are in every prompt, today's nearest in words to the question and the reply."""

    def as_json(self) -> dict[str, Any]:
        return asdict(self.trace) | {
            "at": self.reply.at and self.reply.at.isoformat(),
            "reply": self.reply.text,
            "asked": [one.text for one in self.asked],
            "facts": [{"kind": one.kind, "label": one.label, "value": one.value} for one in self.facts],
            "recalled": [one.text for one in self.recalled],
            "closest": self.closest,
        }

    def as_text(self, language: str, zone: tzinfo) -> str:
        return "\n\n".join(self._blocks(language, zone))

    def _blocks(self, language: str, zone: tzinfo) -> Iterator[str]:
        trace = self.trace

        def listed(key: str, lines: Sequence[str], total: int = 0) -> Iterator[str]:
            shown = [f"• {_quoted(line)}" for line in lines[:_MOST_LISTED]]
            if more := max(total, len(lines)) - len(shown):
                shown.append(translate(language, "why_more", count=more))
            if lines:
                yield "\n".join([translate(language, key), *shown])

        at = when(self.reply.at, zone, language) if self.reply.at else ""
        asked = _quoted(" ".join(one.text for one in self.asked))
        yield translate(language, "why_reply", when=at, asked=asked, reply=_quoted(self.reply.text))
        yield from listed("why_found", trace.records.get("knowledge", ()))
        yield from listed("why_closest", self.closest)
        yield from listed("why_stable", trace.stable, trace.stable_count)
        if not (trace.stable or "knowledge" in trace.records):
            yield translate(language, "why_no_knowledge")
        yield from listed("why_orders", trace.records.get("orders", ()))
        yield from listed("why_facts", [fact_line(fact, language) for fact in self.facts])
        yield from listed("why_recalled", [one.text for one in self.recalled])
        for stopped in trace.stopped:
            yield from listed("why_stopped", [f"“{stopped.text}”", *stopped.objections])
        yield from listed("why_metadata", [json.dumps(one, ensure_ascii=False) for one in trace.metadata])
        cost = {name: f"{getattr(trace, name):,}" for name in ("calls", "prompt_tokens", "completion_tokens")}
        lines = [
            translate(language, "why_with_summary" if trace.summary else "why_recent", count=trace.recent),
            trace.model
            and translate(language, "why_model", model=trace.model, seconds=f"{trace.seconds:.1f}", **cost),
            translate(language, "why_no_model") if trace.by_rules or not trace.model else "",
            trace.failure,
        ]
        yield "\n".join(filter(None, lines))


def explain(tx: Transaction, chat: str, quoted: str = "", near: datetime | None = None) -> Explanation | None:
    """The reply whose text or question is in `quoted`, which was posted at `near`, or else the last.

    None if that reply has no trace: another reply's would mislead.
    """
    reply = _reply_meant(tx, chat, quoted, near)
    stored = tx.traces.of(chat, reply.place) if reply else None
    if not (reply and stored):
        return None
    trace = Trace.from_json(stored)

    def messages(places: Sequence[Sequence[int]]) -> list[Message]:
        return sorted(tx.messages.at_places(chat, map(Position._make, places)), key=lambda one: one.place)

    known = {fact_reference(fact): fact for fact in facts_of(tx, chat)}
    asked = messages(trace.asked)
    words = "\n".join(one.text for one in (*asked, reply))
    facts = [known[reference] for reference in trace.facts if reference in known]
    closest = _closest(tx, words) if trace.stable else []
    return Explanation(trace, reply, asked, facts, messages(trace.recalled), closest)


def _reply_meant(tx: Transaction, chat: str, quoted: str, near: datetime | None) -> Message | None:
    """A card quotes several replies, so it means the last, as does any other notice."""
    posted, matching, reply = _words(quoted), [], None
    for message in islice(tx.messages.newest_first(chat), _MESSAGES_SEARCHED if posted else 0):
        if message.role is Role.AGENT:
            reply = message if Mark.AUTOMATIC in message.marks else None
        if reply and _is_same(posted, said := _words(message.text)):
            apart = abs((message.at - near).total_seconds()) if message.at and near else 0
            matching.append(((len(said ^ posted), apart), reply))
    if matching:
        return min(matching, key=lambda one: one[0])[1]
    return next(iter(tx.messages.at_places(chat, tx.traces.latest(chat, 1))), None)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def _is_same(posted: set[str], stored: set[str]) -> bool:
    """A post differs from its message by its markup, by a speaker's name, or by being one part of it."""
    return bool(stored) and (posted <= stored or (stored <= posted and len(posted - stored) <= _MOST_ADDED))


def _closest(tx: Transaction, words: str) -> list[str]:
    corpus = Corpus(tx)
    return [corpus.name_of(position) for position in find(tx, corpus, [words]).ranked[:_MOST_CLOSEST]]


def _quoted(text: str) -> str:
    """One short line, so that a customer's words cannot pass for a heading."""
    line = one_line(text)
    return line if len(line) <= _LONGEST_QUOTE else f"{head(line, _LONGEST_QUOTE)}…"
