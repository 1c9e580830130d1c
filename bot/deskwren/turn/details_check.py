"""Checking a reply's details against the turn's sections, the persona and the chat."""

from itertools import chain

from deskwren.config.settings import Settings
from deskwren.turn.context import TurnContext
from deskwren.turn.grounding import unsourced
from deskwren_storage.records import Mark
from deskwren_storage.store import Store, Transaction

# Among a whole shop's prices every amount would be some sum, so only a section's best records add up.
_RECORDS_THAT_ADD_UP = 5


async def invented_details(
    store: Store, settings: Settings, persona: str, turn: TurnContext, reply: str
) -> list[str]:
    """The older transcript is read only if the turn's own texts lack a detail."""
    at_hand = [
        turn.burst.text,
        *turn.burst.pointed_at,
        *(f"{fact.kind}: {fact.value}" for fact in turn.memory.facts),
        *(record for section in turn.sections for record in section.records[:_RECORDS_THAT_ADD_UP]),
        persona,
    ]
    quotable = [
        record for one in turn.sections for record in (*one.records[_RECORDS_THAT_ADD_UP:], *one.stable)
    ]

    def with_transcript(tx: Transaction) -> list[str]:
        # The summary and the bot's own replies are left out, so that an invention cannot become a source.
        earlier = (
            one.text for one in tx.messages.newest_first(turn.burst.chat) if Mark.AUTOMATIC not in one.marks
        )
        return unsourced(reply, chain(at_hand, earlier), settings.order_pattern, quotable)

    return unsourced(reply, at_hand, settings.order_pattern, quotable) and await store.read(with_transcript)
