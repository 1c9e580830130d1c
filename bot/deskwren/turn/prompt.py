"""Building the prompt for a reply, under its ceiling."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache
from itertools import groupby

from deskwren.errors import SettingsError
from deskwren.llm.model import PromptMessage
from deskwren.llm.tokens import MESSAGE_TOKENS, TokenCounter
from deskwren.memory.facts.kinds import SINGULAR
from deskwren.memory.service import MemoryContext
from deskwren.memory.turns import as_read, dated_line, turns_newest_first
from deskwren.text.sanitize import as_record, one_line
from deskwren.turn.context import Section, TurnContext
from deskwren_prompts import fill, locale, notice, prompt
from deskwren_storage.records import Fact, Message, Role

FACTS_TOKENS = 400
RECALL_TOKENS = 700
_RECALLED_MESSAGE_TOKENS = 400
_POINTED_AT_TOKENS = 300
_LEAST_ROOM_TOKENS = 50
# Under a low ceiling the chat itself matters more than the instruction on metadata.
_LEAST_CHAT_TOKENS = 600
_DATED_AFTER = timedelta(hours=12)

_TITLES = {
    "facts": "Facts that the customer gave, latest first:",
    "pointed_at": "The new message replies to:",
    "summary": "Summary of the earlier chat:",
    "recall": "Earlier messages that the new one may be about, word for word:",
}


@dataclass(frozen=True, slots=True)
class Prompt:
    messages: list[PromptMessage]
    sections: dict[str, int]
    """Tokens by section, in the prompt's order."""
    shown: Sequence[Section]
    """The turn's sections, each with only the records that had room."""
    memory: MemoryContext
    """As much of the turn's memory as had room."""

    @property
    def tokens(self) -> int:
        return sum(self.sections.values())

    @property
    def stable_tokens(self) -> int:
        """Those of the prefix that is the same for every chat."""
        return self.sections["persona"] + self.sections["shop"]


class _Budget:
    """The tokens still free. Sections take theirs in order of importance."""

    def __init__(self, counter: TokenCounter, tokens: int) -> None:
        self._counter = counter
        self.left = tokens
        self.spent: dict[str, int] = {}

    def spend(self, name: str, tokens: int) -> None:
        self.left -= tokens
        self.spent[name] = self.spent.get(name, 0) + tokens

    def take(self, section: Section) -> Section:
        """The section with its leading records that fit."""
        if not (section.records or section.ids):
            self.spend(section.name, 0)
            return section
        room, kept = min(section.max_tokens, self.left), list[str]()
        used = self._counter.count(f"\n\n{section.title}")
        for record in section.records:
            cost = self._counter.count(as_record(record))
            if used + cost > room:
                break
            kept.append(record)
            used += cost
        self.spend(section.name, used if kept else 0)
        return replace(section, records=kept, ids=section.ids[: len(kept)])

    def take_memory(self, name: str, records: Iterable[str], most: int) -> Section:
        return self.take(Section(name, _TITLES[name], list(records), most))

    def take_notices(self, paragraphs: Sequence[str]) -> Sequence[str]:
        """All of them, unless that would leave too little for the customer's message."""
        cost = sum(self._counter.count(f"\n\n{paragraph}") for paragraph in paragraphs)
        fits = cost <= self.left - _LEAST_ROOM_TOKENS
        self.spend("notices", cost if fits else 0)
        return paragraphs if fits else ()

    def take_turns(self, messages: Sequence[Message]) -> list[Message]:
        """The newest whole turns that fit."""
        kept: list[Message] = []
        self.spend("recent", 0)
        for turn in turns_newest_first(reversed(messages)):
            cost = sum(self._counter.count_message(message.text) for message in _begun_by_customer(turn))
            if cost > self.left:
                break
            self.spend("recent", cost)
            kept[:0] = turn
        return kept


class PromptBuilder:
    def __init__(
        self,
        persona: str,
        counter: TokenCounter,
        prompt_tokens: int,
        zone: tzinfo = UTC,
        *,
        staffed: bool = False,
        metadata_language: str | None = None,
    ) -> None:
        """`metadata_language` is the staff's. With None, the model is not asked for a metadata block."""
        self.persona = persona
        self._zone = zone
        self._preamble = (
            f"{persona}\n\n{prompt('memory_rules')} {notice('staffed' if staffed else 'unstaffed')}"
        )
        self._metadata = metadata_language and fill(
            prompt("metadata"), language=locale(metadata_language)["language"]["name"]
        )
        self._counter = counter
        self._prompt_tokens = prompt_tokens
        self._stable_block = lru_cache(maxsize=8)(self._counted_block)
        self._preamble_tokens = counter.count_message(self._preamble)
        self._least_tokens = self._preamble_tokens + _LEAST_ROOM_TOKENS
        if self._least_tokens > prompt_tokens:
            raise SettingsError(
                "The persona leaves no room for the conversation: "
                f"shorten DESKWREN_PERSONA, or raise DESKWREN_PROMPT_TOKENS well above {self._least_tokens}."
            )

    def build(self, turn: TurnContext, notices: Sequence[str] = ()) -> Prompt:
        """The turn's ceiling lowers the usual one, though never so far that the new message has no room."""
        memory, burst = turn.memory, turn.burst
        budget = _Budget(self._counter, max(turn.ceiling or self._prompt_tokens, self._least_tokens))
        stable = self._stable_prefix(budget, turn.sections)
        now = budget.take_notices(
            [notice("now", now=f"{turn.now.astimezone(self._zone):%A %Y-%m-%d %H:%M %Z}")]
        )
        notices = budget.take_notices(notices)

        # However long the message, the facts may have up to half of the room.
        texts = [self._as_shown(message, turn.now).text for message in burst.messages]
        wanted = self._counter.count_message("\n".join(texts))
        facts = self._facts(budget, memory.facts, max(budget.left - wanted, budget.left // 2))
        newest = self._newest(texts, budget.left - MESSAGE_TOKENS)
        budget.spend("message", self._counter.count_message(newest))

        first = [budget.take(section) for section in turn.sections if section.outranks_dialogue]
        quotes = (self._counter.shorten(text, _POINTED_AT_TOKENS) for text in burst.pointed_at)
        pointed_at = budget.take_memory("pointed_at", quotes, 2 * _POINTED_AT_TOKENS)
        summary = self._summary(budget, memory.summary)
        recent = budget.take_turns([self._as_shown(message, turn.now) for message in memory.recent])
        searched = [section for section in turn.sections if not section.outranks_dialogue]
        competing = any(section.records for section in searched)
        recall = self._recall(budget, memory.recalled, budget.left // 2 if competing else budget.left)
        last = [budget.take(section) for section in searched]

        # The best of what a search found comes last, nearest the question, where a model heeds it most.
        best_last = (replace(one, records=one.records[::-1]) if one.records else one for one in last)
        sections = [facts, *first, pointed_at, summary, recall, *best_last]
        blocks = [_block(section.title, section.records) for section in sections if section.records]
        # Many servers take only one system message. Its stable part comes first, so that it can be cached.
        system = PromptMessage(
            "system", "\n\n".join([stable, *now, *blocks, *notices]), stable_length=len(stable)
        )
        dialogue = _alternating(_begun_by_customer([*recent, Message(Role.CUSTOMER, newest)]))
        if burst.pictures:
            dialogue[-1] = replace(dialogue[-1], images=burst.pictures)
        names = ("persona", "shop", *(section.name for section in sections), "notices", "recent", "message")
        remembered = MemoryContext(
            [fact for fact in memory.facts if _fact_line(fact) in facts.records],
            memory.summary if summary.records else "",
            memory.recent[len(memory.recent) - len(recent) :],
            memory.recalled[: len(recall.records)],
        )
        spent = {name: budget.spent[name] for name in names}
        return Prompt([system, *dialogue], spent, [*first, *last], remembered)

    def _stable_prefix(self, budget: _Budget, sections: Sequence[Section]) -> str:
        """The same bytes for every chat, since nothing of a chat has yet been taken from the budget."""
        parts = [self._preamble]
        budget.spend("persona", self._preamble_tokens)
        if self._metadata:
            block, tokens = self._stable_block(self._metadata, ())
            if tokens + _LEAST_CHAT_TOKENS <= budget.left:
                parts.append(block)
                budget.spend("persona", tokens)
        budget.spend("shop", 0)
        for section in sections:
            block, tokens = self._stable_block(section.stable_title, section.stable)
            if section.stable and tokens <= budget.left - _LEAST_ROOM_TOKENS:
                parts.append(block)
                budget.spend("shop", tokens)
        return "\n\n".join(parts)

    def _counted_block(self, title: str, records: tuple[str, ...]) -> tuple[str, int]:
        block = _block(title, records)
        return block, self._counter.count(f"\n\n{block}")

    def _as_shown(self, message: Message, now: datetime) -> Message:
        """An older message starts with its date, so that its "today" is not read as today."""
        old = message.at and now - message.at >= _DATED_AFTER
        date = f"[{message.at.astimezone(self._zone):%Y-%m-%d}] " if message.at and old else ""
        text = date + as_read(message)
        return message if text == message.text else Message(message.role, text)

    def _newest(self, texts: list[str], room: int) -> str:
        """The question usually follows a long paste, so the last message is the last to be shortened."""
        if len(texts) > 1 and self._counter.count("\n".join(texts)) > room:
            earlier = "\n".join(texts[:-1])
            last = self._counter.shorten(texts[-1], max(room // 2, room - self._counter.count(earlier) - 1))
            texts = [self._counter.shorten(earlier, room - self._counter.count(last) - 2), last]
        return self._counter.shorten("\n".join(texts), room)

    def _facts(self, budget: _Budget, facts: list[Fact], room: int) -> Section:
        # The name, email and phone are kept before any order or detail.
        by_worth = sorted(facts, key=lambda fact: fact.kind not in SINGULAR)
        kept = budget.take_memory("facts", map(_fact_line, by_worth), min(room, FACTS_TOKENS))
        return replace(kept, records=[line for line in map(_fact_line, facts) if line in kept.records])

    def _summary(self, budget: _Budget, summary: str) -> Section:
        room = budget.left - self._counter.count(_TITLES["summary"]) - 2 * MESSAGE_TOKENS
        lines = [self._counter.shorten(one_line(summary), room)] if summary and room > 0 else []
        return budget.take_memory("summary", lines, budget.left)

    def _recall(self, budget: _Budget, best_first: list[Message], room: int) -> Section:
        shown = [
            replace(one, text=self._counter.shorten(one.text, _RECALLED_MESSAGE_TOKENS)) for one in best_first
        ]
        kept = budget.take_memory(
            "recall", (dated_line(one, self._zone) for one in shown), min(room, RECALL_TOKENS)
        )
        in_order = sorted(zip((message.place for message in shown), kept.records, strict=False))
        return replace(kept, records=[line for _, line in in_order])


def _block(title: str, records: Iterable[str]) -> str:
    return title + "".join(map(as_record, records))


def _fact_line(fact: Fact) -> str:
    # The note of a name, email or phone only repeats the lines around it.
    note = "" if fact.kind in SINGULAR else f" ({fact.note})"
    return one_line(f"{fact.kind}: {fact.value}{note}" + (" (set by staff)" if fact.by_staff else ""))


def _begun_by_customer(messages: list[Message]) -> list[Message]:
    """Some models' chat templates refuse a dialogue that the assistant begins."""
    return messages if messages[0].role is Role.CUSTOMER else [Message(Role.CUSTOMER, "…"), *messages]


def _alternating(messages: Sequence[Message]) -> list[PromptMessage]:
    """Some models' chat templates refuse two messages in a row from one side."""
    return [
        PromptMessage("user" if role is Role.CUSTOMER else "assistant", "\n".join(one.text for one in run))
        for role, run in groupby(messages, key=lambda message: message.role)
    ]
