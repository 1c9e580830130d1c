"""What the owner of a Business account does in a customer's chat, and what either side deletes there."""

from deskwren.channels.telegram.commands.context import UpdateContext, transactional
from deskwren.channels.telegram.content import transcript_text
from deskwren.channels.telegram.staff_messages import STAFF_COMMAND_NAMES, is_close_to
from deskwren.desk.case_card import staff_name
from deskwren.memory import edits
from deskwren_storage.records import Message, Role
from deskwren_storage.store import Transaction


@transactional
def owner_wrote(ctx: UpdateContext, tx: Transaction) -> None:
    incoming, services = ctx.incoming, ctx.services
    chat, source = str(incoming.chat_id), incoming.source(services.bot.id)
    text = transcript_text(incoming.message)
    if incoming.is_rewording:
        edits.edit(tx, services.memory.recorder, chat, source, text, keep_earlier=False)
        services.desk.note_change(tx, chat)
    elif (command := incoming.command) and is_close_to(command.name, STAFF_COMMAND_NAMES):
        # It was not meant for the customer, so it must reach no prompt and no suggestion.
        warning = services.desk.translate_for_staff("alert_business_command", command=f"/{command.name}")
        services.desk.notifier.tell_admins(tx, chat, warning)
    elif incoming.has_content and not incoming.is_edit:
        services.desk.owner_wrote(
            tx,
            chat,
            Message(
                Role.AGENT,
                text,
                ctx.sent_earlier(incoming),
                source=source,
                author=staff_name(incoming.author),
            ),
        )


@transactional
def deleted(ctx: UpdateContext, tx: Transaction) -> None:
    incoming, services = ctx.incoming, ctx.services
    chat = str(incoming.chat_id)
    sources = [incoming.source(services.bot.id, message_id) for message_id in incoming.message["message_ids"]]
    edits.delete(tx, services.memory.recorder, chat, sources)
    services.desk.note_change(tx, chat)
