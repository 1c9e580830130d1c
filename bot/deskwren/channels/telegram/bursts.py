"""Making one burst of the messages that wait at the head of a chat's inbox."""

from collections.abc import Sequence
from dataclasses import replace

from deskwren.channels.telegram.intake import SPLIT_PASTE_CHARACTERS
from deskwren.channels.telegram.media import file_in, in_words
from deskwren.channels.telegram.senses import Senses
from deskwren.channels.telegram.updates import Incoming, read_update, text_of
from deskwren.channels.telegram.visit import Visit
from deskwren.text import storable
from deskwren.turn.burst import Burst
from deskwren_storage.queues import Entry, Payload
from deskwren_storage.records import Mark, Message, Role


def gather(visit: Visit, waiting: Sequence[Entry]) -> tuple[Visit, list[Incoming]]:
    """Extend a visit over the entries that belong to the same burst as its own."""
    run = [visit.incoming]
    # After a failure the first goes alone, so that one bad entry takes no others down with it.
    for entry in waiting[1:] if not waiting[0].attempts else ():
        following = read_update(entry.payload)
        if not (following and _continues(visit, run[-1], following)):
            break
        run.append(following)
    return replace(visit, entries=waiting[: len(run)]), run


def _continues(visit: Visit, last: Incoming, following: Incoming) -> bool:
    if not following.is_dialogue or following.connection != last.connection:
        return False
    if visit.by_admin and following.replied_to:
        # It may be an answer to a notice about a customer.
        return False
    album = following.message.get("media_group_id")
    same_whole = (album and album == last.message.get("media_group_id")) or len(
        last.text
    ) >= SPLIT_PASTE_CHARACTERS
    return bool(same_whole or visit.shop.settings.burst_seconds)


async def read_burst(visit: Visit, run: Sequence[Incoming]) -> Burst:
    bot_id, senses = visit.shop.bot.id, Senses(visit)
    new = [incoming for incoming in run if not incoming.is_edit]
    messages, files = [], dict[str | None, Payload]()
    for incoming in new:
        heard = await senses.take_in(incoming)
        marks = {Mark.VOICE: bool(heard), Mark.FORWARDED: incoming.forwarded}
        text = f"{heard} {incoming.text}".strip() if heard else as_remembered(incoming.message)
        source = incoming.source(bot_id)
        messages.append(
            Message(Role.CUSTOMER, text, source=source, marks=frozenset(filter(marks.get, marks)))
        )
        if found := file_in(incoming.message):
            files[source] = {"op": "media", "kind": found[0], "file_id": found[1]["file_id"]}
    return Burst(
        visit.chat,
        messages,
        visit.contact,
        edits=[(one.source(bot_id), as_remembered(one.message)) for one in run if _is_rewording(one)],
        pointed_at=[pointed for incoming in new if (pointed := _pointed_at(incoming))],
        pictures=senses.pictures,
        files=files,
        apologies=senses.apologies,
        usages=senses.usages,
        wordless=not senses.found_words,
        answerable=visit.can_reply,
    )


def as_remembered(message: Payload) -> str:
    return f"{in_words(message)} {text_of(message)}".strip() or "[unsupported message]"


def _is_rewording(incoming: Incoming) -> bool:
    """A new caption must not replace what was heard, and a live location edits itself every few seconds."""
    return incoming.is_edit and incoming.message.keys().isdisjoint({"voice", "audio", "location"})


def _pointed_at(incoming: Incoming) -> str:
    if quote := incoming.message.get("quote"):
        return storable(quote.get("text", ""))
    replied_to = incoming.replied_to
    return f"{in_words(replied_to)} {text_of(replied_to)}".strip()
