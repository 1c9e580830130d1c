"""One inbox entry while it is being acted on, with all that acting on it may need."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import wraps
from typing import Concatenate, ParamSpec

from telegram import Bot

from deskwren.channels.telegram.outgoing import Keyboard, queue_button_removal, queue_text
from deskwren.channels.telegram.updates import Incoming
from deskwren.memory.bank import MemoryBank
from deskwren.settings import Settings
from deskwren.turn.answering import Answerer
from deskwren_prompts import say
from deskwren_storage.claims import Claim
from deskwren_storage.offers import Offer
from deskwren_storage.queues import Entry
from deskwren_storage.store import Store, Transaction

P = ParamSpec("P")


@dataclass(frozen=True, slots=True)
class Shop:
    bot: Bot
    store: Store
    settings: Settings
    bank: MemoryBank
    answerer: Answerer


@dataclass(frozen=True, slots=True)
class Visit:
    shop: Shop
    claim: Claim
    entry: Entry
    incoming: Incoming
    language: str

    @property
    def chat(self) -> str:
        return self.claim.chat

    @property
    def argument(self) -> str:
        command = self.incoming.command
        return command.argument.strip() if command else ""

    @property
    def by_admin(self) -> bool:
        return self.incoming.sender_id in self.shop.settings.admins

    def words(self, key: str, /, **values: object) -> str:
        return say(self.language, key, **values)

    def answer(self, tx: Transaction, text: str, keyboard: Keyboard = ()) -> None:
        queue_text(tx, self.chat, text, keyboard)

    def tell(self, tx: Transaction, key: str, /, **values: object) -> None:
        self.answer(tx, self.words(key, **values))

    def use_up(self, tx: Transaction, offer: Offer) -> None:
        """End the offer whose button was pressed."""
        tx.offers.withdraw(offer)
        queue_button_removal(tx, self.chat, self.incoming.message_id)

    async def commit(self, work: Callable[[Transaction], object] = lambda tx: None) -> None:
        """Do the work and settle the entry: both happen or neither does."""

        def settling(tx: Transaction) -> None:
            tx.claims.require(self.claim)
            tx.inbox.settle([self.entry])
            work(tx)

        await self.shop.store.write(settling)

    async def reply(self, text: str) -> None:
        await self.commit(lambda tx: self.answer(tx, text))


def at_once(
    action: Callable[Concatenate[Visit, Transaction, P], None],
) -> Callable[Concatenate[Visit, P], Awaitable[None]]:
    """For an action that needs no network: it runs inside the transaction that settles its entry."""

    @wraps(action)
    async def run(visit: Visit, /, *args: P.args, **kwargs: P.kwargs) -> None:
        await visit.commit(lambda tx: action(visit, tx, *args, **kwargs))

    return run
