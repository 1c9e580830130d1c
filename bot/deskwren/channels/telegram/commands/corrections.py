"""Mending mistakes: editing a command or a message that went to the customer, and `/unsend`."""

from collections.abc import Sequence
from dataclasses import replace

from deskwren.channels.telegram import staff_messages
from deskwren.channels.telegram.commands import customer, saved_replies, staff
from deskwren.channels.telegram.commands.context import UpdateContext, transactional
from deskwren.channels.telegram.outbound.notifier import send_to_customer
from deskwren.channels.telegram.outbound.outbox import Correction, Media, Text
from deskwren.channels.telegram.outbound.staff_queue import receipt_tag
from deskwren.channels.telegram.outbound.translating import for_customer
from deskwren.channels.telegram.updates import Command
from deskwren_storage.repositories.desk.sent_messages import SentMessage
from deskwren_storage.store import Transaction


@transactional
def edited(ctx: UpdateContext, tx: Transaction) -> None:
    """A part's `text` is what the customer sees, and its `said` what memory keeps.

    Copies are found by their ids, so the two may differ, as in a translation, and so may the number of parts.
    """
    message = ctx.incoming.message
    sent = tx.sent_messages.get(ctx.about, staff_messages.origin_of(message))
    if sent is None:
        return _decline(ctx, tx)
    wording, files = staff_messages.wording_of(message), staff_messages.files_of(message)
    # Telegram also reports edits that change nothing.
    if sent.unsent or (sent.wording, sent.files) == (wording, files):
        return None
    if parts := _new_parts(ctx, tx, sent) if files == sent.files else ():
        tx.sent_messages.save(ctx.about, replace(sent, wording=wording))
        parts = for_customer(tx, ctx.services.settings, ctx.about, parts)
        payloads = [part.payload() for part in staff.labelled(ctx, parts)]
        return send_to_customer(tx, ctx.about, [Correction(sent.origin, payloads)])
    return ctx.answer_fixed(tx, "staff_edit_not_sent")


def _new_parts(ctx: UpdateContext, tx: Transaction, sent: SentMessage) -> Sequence[Text | Media]:
    """Empty if the edit is not to be passed on. `/say` and `/tell` can be changed into each other."""
    command = ctx.incoming.command
    if not sent.command:
        return () if staff_messages.meant_as_command(ctx.incoming.message) else staff.as_sent(ctx.incoming)
    if command and command.name == "say":
        return saved_replies.said(ctx, tx)
    return staff.told(ctx, tx)[1] if command and command.name == "tell" else ()


def _decline(ctx: UpdateContext, tx: Transaction) -> None:
    """The message is private, or an older version sent it and kept no record of its copies."""
    incoming = ctx.incoming
    if not staff_messages.reworded(tx, ctx.about, incoming):
        return
    if not tx.topics.is_private(incoming.chat_id, incoming.message_id):
        ctx.answer_fixed(tx, "staff_edit_not_sent")
    elif not staff_messages.is_note(incoming):
        ctx.answer_fixed(tx, "staff_edit_not_run")


@transactional
def edited_command(ctx: UpdateContext, tx: Transaction, command: Command) -> None:
    """A command never runs twice. Its author is told so, as they would believe that the new wording holds."""
    if not (command.name == "human" and customer.reword_request(ctx, tx)):
        ctx.answer_fixed(tx, "staff_edit_not_run")


@transactional
def unsend(ctx: UpdateContext, tx: Transaction) -> None:
    """Staff are told how it went once Telegram has answered."""
    sent = _to_unsend(ctx, tx)
    if sent is None or sent.unsent:
        ctx.answer_fixed(tx, "staff_nothing_to_unsend")
    else:
        tx.sent_messages.save(ctx.about, replace(sent, unsent=True))
        send_to_customer(tx, ctx.about, [Correction(sent.origin)])


def _to_unsend(ctx: UpdateContext, tx: Transaction) -> SentMessage | None:
    if target := ctx.incoming.replied_to:
        receipt = tx.topics.post(ctx.about, ctx.incoming.chat_id, receipt_tag(target["message_id"]))
        origin = receipt.digest if receipt else staff_messages.origin_of(target)
        sent = tx.sent_messages.get(ctx.about, origin)
        # Without a staff group, a command reaches a chat only as a reply to a card or a notice.
        if sent or target.get("from", {}).get("id") != ctx.services.bot.id:
            return sent
    return tx.sent_messages.latest(ctx.about)
