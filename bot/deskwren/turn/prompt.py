"""Building the prompt for a reply, under its ceiling."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, tzinfo
from itertools import groupby

from deskwren.errors import SettingsError
from deskwren.llm.model import PromptMessage
from deskwren.llm.tokens import MESSAGE_TOKENS, TokenCounter
from deskwren.memory.bank import Context
from deskwren.memory.facts.ledger import SINGULAR
from deskwren.memory.recalled import dated_line
from deskwren.memory.turns import turns_newest_first
from deskwren.text import one_line
from deskwren_prompts import prompt
from deskwren_storage.records import Fact, Message, Role

FACTS_TOKENS = 400
RECALL_TOKENS = 700
_RECALLED_MESSAGE_TOKENS = 400
_LEAST_ROOM_TOKENS = 50


@dataclass(frozen=True, slots=True)
class Prompt:
    messages: list[PromptMessage]
    sections: dict[str, int]
    """Tokens by section, in the prompt's order."""


class _Budget:
    """The tokens still free. Sections take theirs in order of importance."""

    def __init__(self, counter: TokenCounter, tokens: int) -> None:
        self._counter = counter
        self.left = tokens
        self.spent: dict[str, int] = {}

    def spend(self, section: str, tokens: int) -> None:
        self.left -= tokens
        self.spent[section] = self.spent.get(section, 0) + tokens

    def records(self, section: str, title: str, lines: Iterable[str], most: int | None = None) -> list[str]:
        """The leading lines that fit under a title."""
        room = self.left if most is None else min(most, self.left)
        kept: list[str] = []
        used = self._counter.count(f"\n\n{title}")
        for line in lines:
            cost = self._counter.count(f"\n> {line}")
            if used + cost > room:
                break
            kept.append(line)
            used += cost
        self.spend(section, used if kept else 0)
        return kept

    def turns(self, section: str, messages: Sequence[Message]) -> list[Message]:
        """The newest whole turns that fit."""
        kept: list[Message] = []
        self.spend(section, 0)
        for turn in turns_newest_first(reversed(messages)):
            cost = sum(self._counter.count_message(message.text) for message in turn)
            if cost > self.left:
                break
            self.spend(section, cost)
            kept[:0] = turn
        return kept


_TITLES = {
    "facts": "Facts that the customer gave, latest first:",
    "summary": "Summary of the earlier chat:",
    "recall": "Earlier messages that the new one may be about, word for word:",
}


class PromptBuilder:
    def __init__(self, persona: str, counter: TokenCounter, prompt_tokens: int, zone: tzinfo = UTC) -> None:
        self._zone = zone
        self._preamble = f"{persona}\n\n{prompt('memory_rules')}"
        self._counter = counter
        self._prompt_tokens = prompt_tokens
        needed = counter.count_message(self._preamble) + _LEAST_ROOM_TOKENS
        if needed > prompt_tokens:
            raise SettingsError(
                "The persona leaves no room for the conversation: "
                f"shorten DESKWREN_PERSONA, or raise DESKWREN_PROMPT_TOKENS well above {needed}."
            )

    def build(self, context: Context, burst: Sequence[Message]) -> Prompt:
        budget = _Budget(self._counter, self._prompt_tokens)
        budget.spend("persona", self._counter.count_message(self._preamble))
        newest = "\n".join(message.text for message in burst)
        # A message that must be shortened anyway leaves room for the facts.
        if self._counter.count_message(newest) > budget.left:
            newest = self._counter.shorten(newest, budget.left - min(FACTS_TOKENS, budget.left // 2))
        budget.spend("message", self._counter.count_message(newest))
        records = {
            "facts": self._facts(budget, context.facts),
            "summary": self._summary(budget, context.summary),
        }
        recent = budget.turns("recent", context.recent)
        records["recall"] = self._recall(budget, context.recalled)

        # One system message, as many servers take no second; its stable part leads, for prefix caches.
        blocks = ["\n> ".join([_TITLES[section], *lines]) for section, lines in records.items() if lines]
        system = PromptMessage("system", "\n\n".join([self._preamble, *blocks]))
        dialogue = _alternating([*recent, Message(Role.CUSTOMER, newest)])
        sections = {name: budget.spent[name] for name in ("persona", *records, "recent", "message")}
        return Prompt([system, *dialogue], sections)

    def _facts(self, budget: _Budget, facts: list[Fact]) -> list[str]:
        # Who the customer is outlasts any number of orders.
        by_worth = sorted(facts, key=lambda fact: fact.kind not in SINGULAR)
        kept = set(budget.records("facts", _TITLES["facts"], map(_fact_line, by_worth), FACTS_TOKENS))
        return [line for line in map(_fact_line, facts) if line in kept]

    def _summary(self, budget: _Budget, summary: str) -> list[str]:
        room = budget.left - self._counter.count(_TITLES["summary"]) - 2 * MESSAGE_TOKENS
        lines = [self._counter.shorten(one_line(summary), room)] if summary and room > 0 else []
        return budget.records("summary", _TITLES["summary"], lines)

    def _recall(self, budget: _Budget, best_first: list[Message]) -> list[str]:
        shown = [
            replace(one, text=self._counter.shorten(one.text, _RECALLED_MESSAGE_TOKENS)) for one in best_first
        ]
        lines = [dated_line(message, self._zone).replace("\n", "\n> ") for message in shown]
        kept = budget.records("recall", _TITLES["recall"], lines, RECALL_TOKENS)
        return [line for _, line in sorted(zip((message.place for message in shown), kept, strict=False))]


def _fact_line(fact: Fact) -> str:
    # The note of a name, email or phone only repeats the lines around it.
    return one_line(f"{fact.kind}: {fact.value}" + ("" if fact.kind in SINGULAR else f" ({fact.note})"))


def _alternating(messages: Sequence[Message]) -> list[PromptMessage]:
    """Some models' chat templates refuse two messages in a row from one side."""
    return [
        PromptMessage("user" if role is Role.CUSTOMER else "assistant", "\n".join(one.text for one in run))
        for role, run in groupby(messages, key=lambda message: message.role)
    ]
