"""Checking a reply's details against the turn's sections, the persona and the chat."""

from collections.abc import Iterator
from itertools import chain

from deskwren.config.settings import Settings
from deskwren.turn.context import TurnContext
from deskwren.turn.grounding import unsourced
from deskwren_storage.records import Mark
from deskwren_storage.store import Store, Transaction

_REPLIES_TRACED = 3


async def invented_details(
    store: Store, settings: Settings, persona: str, turn: TurnContext, reply: str
) -> list[str]:
    """The older transcript is read only if the turn's own texts lack a detail."""
    at_hand = [
        turn.burst.text,
        *turn.burst.pointed_at,
        *(f"{fact.kind}: {fact.value}" for fact in turn.memory.facts),
        *(record for section in turn.sections for record in section.records),
        persona,
    ]
    if not unsourced(reply, at_hand, settings.order_pattern):
        return []
    return await store.read(
        lambda tx: unsourced(reply, chain(at_hand, _earlier(tx, turn)), settings.order_pattern)
    )


def _earlier(tx: Transaction, turn: TurnContext) -> Iterator[str]:
    """The summary and the bot's own replies are left out, so that an invention cannot become a source."""
    to_trace = _REPLIES_TRACED
    for message in tx.messages.newest_first(turn.burst.chat):
        if Mark.AUTOMATIC not in message.marks:
            yield message.text
        elif to_trace:
            to_trace -= 1
            for section in turn.sections:
                yield from section.behind_reply(tx, message.text) if section.behind_reply else ()
