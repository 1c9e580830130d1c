"""Checking a reply's details against the turn's sections, the persona and the chat."""

from collections.abc import Iterable, Sequence
from itertools import chain

from deskwren.config.settings import Settings
from deskwren.turn.context import TurnContext
from deskwren.turn.grounding import unsourced
from deskwren_prompts import notice
from deskwren_storage.records import Mark
from deskwren_storage.store import Store, Transaction

# Among a whole shop's prices every amount would be some sum, so only a section's best records add up.
_RECORDS_THAT_ADD_UP = 5
_REPLIES_ADDED_UP = 3


async def objections_to(
    store: Store, settings: Settings, persona: str, turn: TurnContext, reply: str, sums: Sequence[str] = ()
) -> list[str]:
    """Why the reply may not be sent, as sentences for the model. There are none if it may.

    The older transcript is read only if the turn's own texts lack a detail.
    """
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

    def check(text: str, earlier: Iterable[str] = ()) -> list[str]:
        return unsourced(text, chain(at_hand, earlier), settings.order_pattern, quotable)

    def with_transcript(tx: Transaction) -> list[str]:
        # An invention must not become a source. So the summary is left out, and the bot's own replies count
        # only while their details have a source: the prices in them can then be added up.
        replies = [one.text for one in turn.memory.recent if Mark.AUTOMATIC in one.marks][-_REPLIES_ADDED_UP:]
        people = (
            one.text for one in tx.messages.newest_first(turn.burst.chat) if Mark.AUTOMATIC not in one.marks
        )
        return check(reply, chain((text for text in replies if not check(text)), people))

    invented = check(reply) and await store.read(with_transcript)
    return [notice("invented", details=", ".join(invented[:5]))] if invented else []
