"""Every chat's memory: storing messages, and bringing back what a turn needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, tee

from deskwren.config.settings import Settings
from deskwren.language.detect import choose_language
from deskwren.llm.tokens import TokenCounter
from deskwren.memory import recall
from deskwren.memory.facts.ledger import FACTS_SHOWN, latest_statements, resolve
from deskwren.memory.recorder import Recorder
from deskwren.memory.strategies import strategy_for
from deskwren_storage.records import END, START, Fact, Message, Position, Role
from deskwren_storage.repositories.memory.summaries import Summary
from deskwren_storage.store import Transaction

_LANGUAGE_MESSAGES = 20


@dataclass(frozen=True, slots=True)
class MemoryContext:
    facts: list[Fact]
    """Current ones only, latest first."""
    summary: str
    recent: list[Message]
    recalled: list[Message] = field(default_factory=list)
    """Older messages that the burst is about, best first."""
    is_whole: bool = False
    """Whether `recent` has all that neither the summary nor the burst does."""

    @property
    def customer_words(self) -> list[str]:
        """Newest first."""
        return [message.text for message in reversed(self.recent) if message.role is Role.CUSTOMER]


class MemoryService:
    """Its methods join the caller's transaction, and none of them calls a model."""

    def __init__(self, settings: Settings, counter: TokenCounter) -> None:
        self.recorder = Recorder(settings.order_pattern)
        self._strategy = strategy_for(settings, counter)
        self._recalls = settings.recall

    def context(self, tx: Transaction, chat: str, burst: Sequence[Message] = ()) -> MemoryContext:
        """What is remembered before answering the burst, whose own messages are left out of `recent`."""
        summary = tx.summaries.get(chat) if self._strategy.summarises else Summary()
        answering = {message.id for message in burst}
        unsummarised = tx.messages.newest_first(chat, after=summary.cursor)
        earlier, again = tee(message for message in unsummarised if message.id not in answering)
        recent = self._strategy.recent(earlier)
        is_whole = list(islice(again, len(recent) + 1)) == recent[::-1]
        recalled = []
        if burst and self._recalls:
            # Most chats are short, and have nothing older than what the prompt shows anyway.
            before = START if is_whole and summary.cursor == START else recent[0].place if recent else END
            recalled = recall.recall_for(tx, chat, burst, before)
        return MemoryContext(current_facts(tx, chat), summary.text, recent, recalled, is_whole)

    def may_need_folding(self, context: MemoryContext, added: Sequence[Message]) -> bool:
        """Whether `fold_before` is worth asking, now that these messages have followed the context."""
        return not context.is_whole or bool(self._strategy.fold_before(reversed([*context.recent, *added])))

    def fold_before(self, tx: Transaction, chat: str) -> Position | None:
        """Where the messages that are due for the summary end, or None if none are due."""
        return self._strategy.fold_before(tx.messages.newest_first(chat, after=tx.summaries.get(chat).cursor))


def current_facts(tx: Transaction, chat: str, most: int = FACTS_SHOWN) -> list[Fact]:
    """Latest first, with at most `most` of any kind."""
    return [fact for fact in resolve(latest_statements(tx, chat, most)) if fact.current]


def facts_of(tx: Transaction, chat: str) -> list[Fact]:
    """All of a chat's facts, superseded ones too, in the order that they were last stated."""
    return resolve(tx.facts.all(chat))[::-1]


def language_of(tx: Transaction, chat: str, hint: str | None = None) -> str:
    """The language for fixed messages: what the customer has lately written in, else the hint's."""
    lately = reversed(tx.messages.last(chat, _LANGUAGE_MESSAGES))
    return choose_language(
        (one.text for one in lately if one.by_customer), hint or tx.contacts.get(chat).language
    )
