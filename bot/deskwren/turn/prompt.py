"""Building the prompt for a reply, under its ceiling."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, tzinfo
from itertools import groupby

from deskwren.errors import SettingsError
from deskwren.llm.model import PromptMessage
from deskwren.llm.tokens import MESSAGE_TOKENS, TokenCounter
from deskwren.memory.facts.kinds import SINGULAR
from deskwren.memory.turns import as_read, dated_line, turns_newest_first
from deskwren.text.sanitize import one_line
from deskwren.turn.context import Section, TurnContext
from deskwren_prompts import notice, prompt
from deskwren_storage.records import Fact, Message, Role

FACTS_TOKENS = 400
RECALL_TOKENS = 700
_RECALLED_MESSAGE_TOKENS = 400
_POINTED_AT_TOKENS = 300
_LEAST_ROOM_TOKENS = 50


@dataclass(frozen=True, slots=True)
class Prompt:
    messages: list[PromptMessage]
    sections: dict[str, int]
    """Tokens by section, in the prompt's order."""

    @property
    def tokens(self) -> int:
        return sum(self.sections.values())


class _Budget:
    """The tokens still free. Sections take theirs in order of importance."""

    def __init__(self, counter: TokenCounter, tokens: int, titles: Mapping[str, str]) -> None:
        self._counter = counter
        self.titles = titles
        self.left = tokens
        self.spent: dict[str, int] = {}

    def spend(self, section: str, tokens: int) -> None:
        self.left -= tokens
        self.spent[section] = self.spent.get(section, 0) + tokens

    def records(self, section: str, lines: Iterable[str], most: int | None = None) -> list[str]:
        """The leading lines that fit under the section's title."""
        room = self.left if most is None else min(most, self.left)
        kept: list[str] = []
        used = self._counter.count(f"\n\n{self.titles[section]}")
        for line in lines:
            cost = self._counter.count(f"\n> {line}")
            if used + cost > room:
                break
            kept.append(line)
            used += cost
        self.spend(section, used if kept else 0)
        return kept

    def plain(self, section: str, paragraphs: Sequence[str]) -> Sequence[str]:
        """All of them, unless that would leave too little for the customer's message."""
        cost = sum(self._counter.count(f"\n\n{paragraph}") for paragraph in paragraphs)
        fits = cost <= self.left - _LEAST_ROOM_TOKENS
        self.spend(section, cost if fits else 0)
        return paragraphs if fits else ()

    def turns(self, section: str, messages: Sequence[Message]) -> list[Message]:
        """The newest whole turns that fit."""
        kept: list[Message] = []
        self.spend(section, 0)
        for turn in turns_newest_first(reversed(messages)):
            cost = sum(self._counter.count_message(as_read(message)) for message in _begun_by_customer(turn))
            if cost > self.left:
                break
            self.spend(section, cost)
            kept[:0] = turn
        return kept


_TITLES = {
    "facts": "Facts that the customer gave, latest first:",
    "pointed_at": "The new message replies to:",
    "summary": "Summary of the earlier chat:",
    "recall": "Earlier messages that the new one may be about, word for word:",
}


class PromptBuilder:
    def __init__(
        self,
        persona: str,
        counter: TokenCounter,
        prompt_tokens: int,
        zone: tzinfo = UTC,
        *,
        staffed: bool = False,
    ) -> None:
        self.persona = persona
        self._zone = zone
        self._preamble = (
            f"{persona}\n\n{prompt('memory_rules')} {notice('staffed' if staffed else 'unstaffed')}"
        )
        self._counter = counter
        self._prompt_tokens = prompt_tokens
        self._least_tokens = counter.count_message(self._preamble) + _LEAST_ROOM_TOKENS
        if self._least_tokens > prompt_tokens:
            raise SettingsError(
                "The persona leaves no room for the conversation: "
                f"shorten DESKWREN_PERSONA, or raise DESKWREN_PROMPT_TOKENS well above {self._least_tokens}."
            )

    def build(self, turn: TurnContext, notices: Sequence[str] = (), ceiling: int | None = None) -> Prompt:
        """`ceiling` lowers the usual one, though never so far that the new message has no room."""
        context, burst = turn.memory, turn.burst
        titles = _TITLES | {section.name: section.title for section in turn.sections}
        budget = _Budget(self._counter, max(ceiling or self._prompt_tokens, self._least_tokens), titles)
        budget.spend("persona", self._counter.count_message(self._preamble))
        notices = budget.plain("notices", notices)
        # However long the message, the facts may have up to half of the room.
        wanted = self._counter.count_message("\n".join(map(as_read, burst.messages)))
        facts = self._facts(budget, context.facts, max(budget.left - wanted, budget.left // 2))
        newest = self._newest(burst.messages, budget.left - MESSAGE_TOKENS)
        budget.spend("message", self._counter.count_message(newest))
        records = {
            "facts": facts,
            **_from_sources(budget, (one for one in turn.sections if one.outranks_dialogue)),
            "pointed_at": budget.records(
                "pointed_at",
                (_quoted(self._counter.shorten(text, _POINTED_AT_TOKENS)) for text in burst.pointed_at),
                2 * _POINTED_AT_TOKENS,
            ),
            "summary": self._summary(budget, context.summary),
        }
        recent = budget.turns("recent", context.recent)
        records |= _from_sources(budget, (one for one in turn.sections if not one.outranks_dialogue))
        records["recall"] = self._recall(budget, context.recalled)

        # Many servers take only one system message. Its stable part comes first, so that it can be cached.
        blocks = ["\n> ".join([titles[section], *lines]) for section, lines in records.items() if lines]
        system = PromptMessage("system", "\n\n".join([self._preamble, *blocks, *notices]))
        dialogue = _alternating(_begun_by_customer([*recent, Message(Role.CUSTOMER, newest)]))
        dialogue[-1] = replace(dialogue[-1], images=burst.pictures)
        sections = {
            name: budget.spent[name] for name in ("persona", *records, "notices", "recent", "message")
        }
        return Prompt([system, *dialogue], sections)

    def _newest(self, messages: Sequence[Message], room: int) -> str:
        """The question usually follows a long paste, so the last message is the last to be shortened."""
        texts = [as_read(message) for message in messages]
        if len(texts) > 1 and self._counter.count("\n".join(texts)) > room:
            earlier = "\n".join(texts[:-1])
            last = self._counter.shorten(texts[-1], max(room // 2, room - self._counter.count(earlier) - 1))
            texts = [self._counter.shorten(earlier, room - self._counter.count(last) - 2), last]
        return self._counter.shorten("\n".join(texts), room)

    def _facts(self, budget: _Budget, facts: list[Fact], room: int) -> list[str]:
        # The name, email and phone are kept before any order or detail.
        by_worth = sorted(facts, key=lambda fact: fact.kind not in SINGULAR)
        kept = set(budget.records("facts", map(_fact_line, by_worth), min(room, FACTS_TOKENS)))
        return [line for line in map(_fact_line, facts) if line in kept]

    def _summary(self, budget: _Budget, summary: str) -> list[str]:
        room = budget.left - self._counter.count(_TITLES["summary"]) - 2 * MESSAGE_TOKENS
        lines = [self._counter.shorten(one_line(summary), room)] if summary and room > 0 else []
        return budget.records("summary", lines)

    def _recall(self, budget: _Budget, best_first: list[Message]) -> list[str]:
        shown = [
            replace(one, text=self._counter.shorten(one.text, _RECALLED_MESSAGE_TOKENS)) for one in best_first
        ]
        lines = [_quoted(dated_line(message, self._zone)) for message in shown]
        kept = budget.records("recall", lines, RECALL_TOKENS)
        return [line for _, line in sorted(zip((message.place for message in shown), kept, strict=False))]


def _from_sources(budget: _Budget, sections: Iterable[Section]) -> dict[str, list[str]]:
    return {one.name: budget.records(one.name, map(_quoted, one.records), one.max_tokens) for one in sections}


def _quoted(text: str) -> str:
    """Every line of a record is marked, so that none can pass for a section of the prompt."""
    return "\n> ".join(text.splitlines())


def _fact_line(fact: Fact) -> str:
    # The note of a name, email or phone only repeats the lines around it.
    return one_line(f"{fact.kind}: {fact.value}" + ("" if fact.kind in SINGULAR else f" ({fact.note})"))


def _begun_by_customer(messages: list[Message]) -> list[Message]:
    """Some models' chat templates refuse a dialogue that the assistant begins."""
    return messages if messages[0].role is Role.CUSTOMER else [Message(Role.CUSTOMER, "…"), *messages]


def _alternating(messages: Sequence[Message]) -> list[PromptMessage]:
    """Some models' chat templates refuse two messages in a row from one side."""
    return [
        PromptMessage("user" if role is Role.CUSTOMER else "assistant", "\n".join(map(as_read, run)))
        for role, run in groupby(messages, key=lambda message: message.role)
    ]
