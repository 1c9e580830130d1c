"""Everything that a reply is made from, gathered before the model is called."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Protocol

from deskwren.config.settings import Settings
from deskwren.language.detect import choose_language
from deskwren.language.intents import sentence_with
from deskwren.memory.service import MemoryContext, MemoryService
from deskwren.turn.burst import Burst, Button, PhoneButton
from deskwren.turn.limits import may_spend
from deskwren_storage.records import Fact
from deskwren_storage.repositories.knowledge.articles import Version
from deskwren_storage.store import Transaction


@dataclass(frozen=True, slots=True)
class Section:
    """What one source has for one turn. The prompt, the details check and no-model mode loop over these."""

    name: str
    title: str
    """The line above the records in the prompt."""
    records: Sequence[str]
    """Best first. The prompt shows those that fit, and a reply may state any detail in them."""
    max_tokens: int
    ids: Sequence[str] = ()
    """What each record is, such as an order's number. A new one is worth another call to the model."""
    outranks_dialogue: bool = False
    """Whether it keeps its room in a full prompt. If not, it gets what is left, and is shown last."""
    stable_title: str = ""
    stable: tuple[str, ...] = ()
    """Records that are the same for every chat. They go into the prompt's prefix, which servers cache."""
    stable_ids: Sequence[str] = ()
    """Where those records come from."""
    notices: Sequence[str] = ()
    """Instructions to the model for this turn."""
    postscripts: Sequence[str] = ()
    """Told to the customer after a model's reply."""
    plain_answer: Sequence[str] = ()
    """What no-model mode says, unless memory or an earlier section has answered."""
    adds_to_answer: bool = False
    """Whether no-model mode says `plain_answer` even then."""
    quotes: str = ""
    """What kind of thing `plain_answer` quotes, such as a product."""
    caveats: Mapping[str, str] = field(default_factory=dict)
    """What no-model mode adds after any section's quotation, by its kind."""
    missed: bool = False
    """Whether the message is a question for this source, to which it has no answer."""
    reports_actions: bool = False
    """Whether the records say what was done for this customer, so that a reply may say so too."""
    on_reply: Callable[[Transaction, str], None] | None = None
    """Called with the reply, in the transaction that commits it."""
    buttons: Callable[[Transaction, str], Sequence[Button | PhoneButton]] | None = None
    """Called like `on_reply`. It returns the buttons that belong under that reply."""
    keeps_promise: Callable[[str, str], bool] | None = None
    """Given a sentence and its reply: whether the source will do what it promises, so staff need not."""


@dataclass(frozen=True, slots=True)
class TurnContext:
    burst: Burst
    memory: MemoryContext
    now: datetime
    may_spend: bool = True
    """False once the day's token budget is spent."""
    bot_answers: bool = True
    """False when the burst goes to staff. A source then fetches only what staff see on the case's card."""
    ceiling: int | None = None
    """Set once the server has refused a prompt as too long."""
    search: str = ""
    """Words that the model has asked to have looked up."""
    instruction: str = ""
    """What staff want a draft to say. Like their messages, it is a source for the draft's details."""
    sections: Sequence[Section] = ()
    """When a source is asked again in one turn, these are the sections that the model was last shown."""
    knowledge_version: Version | None = None
    shop_has_orders: bool = True
    """These two are read with the chat's memory, which spares their sources a transaction each."""

    @property
    def just_given(self) -> list[Fact]:
        """The facts that this burst states."""
        times = {message.at for message in self.burst.messages}
        return [fact for fact in self.memory.facts if fact.at in times]

    @property
    def may_ask_for_person(self) -> bool:
        """Whether the burst has words that may be a request for a person, as in "I need a manager gift"."""
        return bool(sentence_with("maybe_person", self.burst.own_words))

    @property
    def language(self) -> str:
        newest = [message.text for message in reversed(self.burst.messages) if message.by_customer]
        return choose_language(newest + self.memory.customer_words, self.burst.contact.language)


Guard = Callable[[Transaction], None]
"""Raises if the turn has lost its claim on the chat. A source calls it before it writes."""


class Source(Protocol):
    """Somewhere that answers come from. `app.open_parts` lists the sources."""

    async def fetch(self, turn: TurnContext, guard: Guard) -> Section | None: ...


@dataclass(frozen=True, slots=True)
class ContextBuilder:
    settings: Settings
    memory: MemoryService
    sources: list[Source]

    def read(self, tx: Transaction, burst: Burst) -> TurnContext:
        """The chat's memory, with no sections yet. The burst's messages are already stored."""
        memory = self.memory.context(tx, burst.chat, burst.messages)
        return TurnContext(
            burst,
            memory,
            tx.now,
            may_spend(self.settings, tx),
            knowledge_version=tx.articles.version(),
            shop_has_orders=tx.orders.any_loaded_or_verified(),
        )

    async def with_sections(self, turn: TurnContext, guard: Guard) -> TurnContext:
        """A source may use the network, so no transaction is open here."""
        sections = [await source.fetch(turn, guard) for source in self.sources]
        return replace(turn, sections=[section for section in sections if section])
