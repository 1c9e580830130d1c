"""What the details in a reply may be drawn from."""

from collections.abc import Iterator
from itertools import chain

from deskwren.config.settings import Settings
from deskwren.knowledge.articles import relevant_passages
from deskwren.turn.context import TurnContext
from deskwren.turn.grounding import unsourced
from deskwren_storage.records import Mark
from deskwren_storage.store import Store, Transaction

_REPLIES_TRACED = 3


async def invented_details(
    store: Store, settings: Settings, persona: str, turn: TurnContext, reply: str
) -> list[str]:
    """The transcript is read only if what is at hand does not bear the reply out."""
    at_hand = [
        turn.burst.text,
        *turn.burst.pointed_at,
        *(f"{fact.kind}: {fact.value}" for fact in turn.memory.facts),
        *(order.describe(settings.timezone) for order in turn.lookup.orders),
        *(passage.text for passage in turn.passages),
        persona,
    ]
    if not unsourced(reply, at_hand, settings.order_pattern):
        return []
    return await store.read(
        lambda tx: unsourced(reply, chain(at_hand, _earlier(tx, turn.burst.chat)), settings.order_pattern)
    )


def _earlier(tx: Transaction, chat: str) -> Iterator[str]:
    """The summary and the bot's own replies are left out: they would launder an invention."""
    to_trace = _REPLIES_TRACED
    for message in tx.messages.newest_first(chat):
        if Mark.AUTOMATIC not in message.marks:
            yield message.text
        elif to_trace:
            # An article that an earlier reply drew on is still a source. All of a shop's articles are
            # not: among so many prices, every round amount would be one of them or their sum.
            to_trace -= 1
            yield from (passage.text for passage in relevant_passages(tx, message.text))
