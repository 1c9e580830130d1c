"""Staff mending their mistakes: editing a message that went to the customer, and `/unsend`."""

from collections.abc import Sequence
from dataclasses import replace

from deskwren.channels.telegram import staff_messages
from deskwren.channels.telegram.commands import staff
from deskwren.channels.telegram.commands.context import UpdateContext, transactional
from deskwren.channels.telegram.outbound.notifier import send_to_customer
from deskwren.channels.telegram.outbound.outbox import Correction, Media, Text, as_media, as_text
from deskwren.channels.telegram.outbound.translating import for_customer
from deskwren_storage.repositories.desk.sent_messages import SentMessage
from deskwren_storage.store import Transaction


async def edited(ctx: UpdateContext) -> None:
    """A part's `text` is what the customer sees, and its `said` what memory keeps.

    Copies are found by their ids, so the two may differ, as in a translation, and so may the number of parts.
    """
    if await ctx.services.store.read(lambda tx: _to_correct(ctx, tx)):
        parts = staff.as_sent(ctx.incoming)
        if ctx.incoming.command:
            parts = [*as_text(ctx.argument), *as_media(ctx.incoming.message)]
        await ctx.commit(lambda tx: _correct(ctx, tx, parts))
    else:
        await ctx.commit(lambda tx: _decline(ctx, tx))


def _reworded(ctx: UpdateContext, tx: Transaction) -> SentMessage | None:
    """A private message was never sent, and Telegram also reports edits that change nothing."""
    message = ctx.incoming.message
    sent = tx.sent_messages.get(ctx.about, staff_messages.origin_of(message))
    now = staff_messages.wording_of(message), staff_messages.files_of(message)
    return sent if sent and not sent.unsent and (sent.wording, sent.files) != now else None


def _to_correct(ctx: UpdateContext, tx: Transaction) -> SentMessage | None:
    sent, message = _reworded(ctx, tx), ctx.incoming.message
    if sent is None or sent.files != staff_messages.files_of(message):
        return None
    if command := ctx.incoming.command:
        return sent if command.name == sent.command == "tell" and ctx.argument else None
    return None if sent.command or staff_messages.meant_as_command(message) else sent


def _correct(ctx: UpdateContext, tx: Transaction, parts: Sequence[Text | Media]) -> None:
    if parts and (sent := _to_correct(ctx, tx)):
        wording = staff_messages.wording_of(ctx.incoming.message)
        tx.sent_messages.save(ctx.about, replace(sent, wording=wording))
        parts = for_customer(tx, ctx.services.settings, ctx.about, parts)
        payloads = [part.payload() for part in staff.labelled(ctx, parts)]
        send_to_customer(tx, ctx.about, [Correction(sent.origin, payloads)])


def _decline(ctx: UpdateContext, tx: Transaction) -> None:
    # A message that an older version sent has no record of its copies.
    is_recorded = tx.sent_messages.get(ctx.about, staff_messages.origin_of(ctx.incoming.message))
    if _reworded(ctx, tx) if is_recorded else staff_messages.reworded(tx, ctx.about, ctx.incoming):
        ctx.answer_fixed(tx, "staff_edit_not_sent")


@transactional
def unsend(ctx: UpdateContext, tx: Transaction) -> None:
    """Staff are told how it went once Telegram has answered."""
    target = ctx.incoming.replied_to
    sent = tx.sent_messages.get(ctx.about, staff_messages.origin_of(target)) if target else None
    # Without a staff group, a command reaches a chat only as a reply to a card or a notice.
    if not target or (sent is None and target.get("from", {}).get("id") == ctx.services.bot.id):
        sent = tx.sent_messages.latest(ctx.about)
    if sent is None or sent.unsent:
        ctx.answer_fixed(tx, "staff_nothing_to_unsend")
    else:
        tx.sent_messages.save(ctx.about, replace(sent, unsent=True))
        send_to_customer(tx, ctx.about, [Correction(sent.origin)])
