"""Making one burst of the messages that wait at the head of a chat's inbox."""

from collections.abc import Sequence
from dataclasses import replace

from deskwren.channels.telegram.commands.context import UpdateContext
from deskwren.channels.telegram.commands.registry import belongs_in_burst
from deskwren.channels.telegram.content import text_of, transcript_text, words_of
from deskwren.channels.telegram.inbound.intake import SPLIT_PASTE_CHARACTERS
from deskwren.channels.telegram.inbound.media import MediaLoader
from deskwren.channels.telegram.outbound.copies import as_written
from deskwren.channels.telegram.outbound.outbox import as_media
from deskwren.channels.telegram.updates import MALFORMED, Incoming, read_update
from deskwren.memory.turns import as_read
from deskwren.turn.burst import Burst
from deskwren_storage.records import Mark, Message, Role
from deskwren_storage.repositories.queues.entries import Entry, Payload


def gather(ctx: UpdateContext, waiting: Sequence[Entry]) -> tuple[UpdateContext, list[Incoming]]:
    """Add to the context the following entries that belong to the same burst."""
    updates = [ctx.incoming]
    # A retried entry is handled alone, so that it cannot make the others fail.
    for entry in waiting[1:] if not waiting[0].attempts else ():
        try:
            following = read_update(entry.payload)
            if not (following and _continues(ctx, updates[-1], following)):
                break
        except MALFORMED:
            # It fails again in a turn of its own.
            break
        updates.append(following)
    return replace(ctx, entries=waiting[: len(updates)]), updates


def _continues(ctx: UpdateContext, last: Incoming, following: Incoming) -> bool:
    if not belongs_in_burst(following, ctx.services.settings):
        return False
    if (following.connection, following.thread_id) != (last.connection, last.thread_id):
        return False
    if ctx.by_admin and following.replied_to:
        # It may be an answer to a notice about a customer.
        return False
    same_album = following.album and following.album == last.album
    split_paste = len(last.text) >= SPLIT_PASTE_CHARACTERS
    return bool(same_album or split_paste or ctx.services.settings.burst_seconds)


async def read_burst(ctx: UpdateContext, updates: Sequence[Incoming]) -> Burst:
    bot_id, media = ctx.services.bot.id, MediaLoader(ctx)
    new = [incoming for incoming in updates if not incoming.is_edit]
    messages, files = [], dict[str | None, list[Payload]]()
    for incoming in new:
        transcription = await media.load(incoming)
        marks = {Mark.VOICE: bool(transcription), Mark.FORWARDED: incoming.forwarded}
        text = (
            f"{transcription} {incoming.text}".strip() if transcription else transcript_text(incoming.message)
        )
        source = incoming.source(bot_id)
        messages.append(
            Message(
                Role.CUSTOMER,
                text,
                ctx.sent_earlier(incoming),
                source=source,
                marks=frozenset(filter(marks.get, marks)),
            )
        )
        files[source] = [file.payload() for file in as_media(incoming.message)]
    return Burst(
        ctx.chat,
        messages,
        ctx.contact,
        edits=[(one.source(bot_id), transcript_text(one.message)) for one in updates if one.is_rewording],
        pointed_at=list(dict.fromkeys(filter(None, [await _pointed_at(ctx, one) for one in new]))),
        pictures=media.pictures,
        documents=media.documents,
        unopened_file=media.unopened_file,
        files=files,
        apologies=media.apologies,
        usages=media.usages,
        wordless=not media.found_words,
        answerable=ctx.can_reply,
        own_phone=next(filter(None, (one.own_phone for one in reversed(new))), ""),
        has_phone_button=not ctx.incoming.connection,
    )


async def _pointed_at(ctx: UpdateContext, incoming: Incoming) -> str:
    quote, replied_to = text_of(incoming.message.get("quote", {})), incoming.replied_to
    if not replied_to:
        return quote or words_of(incoming.message.get("external_reply", {}))
    store, message_id = ctx.services.store, replied_to["message_id"]
    # The customer's copy may be a translation, which is no source.
    if by_staff := await store.read(lambda tx: as_written(tx, ctx.chat, message_id, incoming.connection)):
        return quote if quote and quote in by_staff.text else by_staff.text
    if quote:
        return quote
    # Only the transcript knows what a voice message said.
    source = incoming.source(ctx.services.bot.id, message_id)
    stored = await store.read(lambda tx: tx.messages.with_source(ctx.chat, source))
    return as_read(stored) if stored else words_of(replied_to)
