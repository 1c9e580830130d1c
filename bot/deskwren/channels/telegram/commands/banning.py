"""`/ban` and `/unban`, and the little that a banned person can still do."""

from deskwren.channels.telegram.commands.context import UpdateContext, transactional
from deskwren.channels.telegram.commands.customer import FORGET
from deskwren.channels.telegram.updates import Incoming
from deskwren.desk import bans
from deskwren_storage.repositories.queues.entries import Payload
from deskwren_storage.store import Transaction

_ADDRESSING = ("message_id", "date", "chat", "from", "business_connection_id", "message_thread_id")


@transactional
def ban(ctx: UpdateContext, tx: Transaction) -> None:
    chat = _chat_meant(ctx)
    if not chat:
        ctx.answer_fixed(tx, "ban_usage")
    elif chat in map(str, ctx.services.settings.admins):
        ctx.answer_fixed(tx, "staff_cannot_ban_admin")
    elif tx.chats.exists(chat):
        bans.ban(ctx.services.desk, tx, chat)
        ctx.answer_fixed(tx, "staff_banned", chat=chat)
    else:
        ctx.answer_fixed(tx, "no_such_chat", chat=chat)


@transactional
def unban(ctx: UpdateContext, tx: Transaction) -> None:
    if chat := _chat_meant(ctx):
        ctx.answer_fixed(tx, "staff_unbanned" if bans.unban(tx, chat) else "staff_not_banned", chat=chat)
    else:
        ctx.answer_fixed(tx, "unban_usage")


def _chat_meant(ctx: UpdateContext) -> str:
    """An id comes before the topic's customer: spam opens no topic, and erasure deletes one."""
    first = next(iter(ctx.argument.split()), "")
    return first if first.isdecimal() else ctx.about or first


def only_erasure(tx: Transaction, update: Payload, incoming: Incoming) -> Payload | None:
    """What may be stored of an update in a banned person's chat: nothing, unless it serves to erase data."""
    if incoming.press:
        callback = tx.callbacks.get(incoming.press.token)
        return update if callback and callback.purpose == FORGET else None
    if not tx.chats.exists(str(incoming.chat_id)):
        return None
    if incoming.is_deletion:
        return update
    command = incoming.command
    if command and command.name == "forget" and not (incoming.is_edit or incoming.by_owner):
        bare = {name: value for name, value in incoming.message.items() if name in _ADDRESSING}
        return {"update_id": update["update_id"], incoming.kind: bare | {"text": "/forget"}}
    return None
