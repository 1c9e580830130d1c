"""`/why`: what one of the bot's replies was made from."""

from datetime import UTC, datetime
from functools import partial

from deskwren.channels.telegram.commands import staff
from deskwren.channels.telegram.commands.context import UpdateContext
from deskwren.turn.why import explain
from deskwren_storage.repositories.desk.traces import KEPT_DAYS
from deskwren_storage.store import Transaction


async def why(ctx: UpdateContext) -> None:
    """An admin who names no chat, and replies to no notice about one, asks about their own."""
    named = await ctx.services.store.read(partial(_chat_named, ctx))
    chat = named or ctx.about or ctx.chat
    if ctx.in_topic and chat != ctx.about:
        # Erasing a chat deletes its own topic, and would leave its words in this one.
        return await staff.point_to_private(ctx)
    replied = ctx.incoming.replied_to if not named or named == ctx.about else {}
    near = datetime.fromtimestamp(replied["date"], UTC) if replied.get("date") else None

    def read(tx: Transaction) -> str:
        if not tx.chats.exists(chat) and chat != ctx.chat:
            return ctx.translate("no_such_chat", chat=chat)
        found = explain(tx, chat, replied.get("text", ""), near)
        zone = ctx.services.settings.timezone
        return found.as_text(ctx.language, zone) if found else ctx.translate("why_none", days=KEPT_DAYS)

    text = await ctx.services.store.read(read)

    def answer(tx: Transaction) -> None:
        # The chat may have been erased since it was read.
        gone = ctx.translate("no_such_chat", chat=chat)
        ctx.answer(tx, text if tx.chats.exists(chat) or chat == ctx.chat else gone, about=[chat])

    return await ctx.commit(answer)


def _chat_named(ctx: UpdateContext, tx: Transaction) -> str:
    """Empty if the command only goes on as a question: "/why did it say that?"."""
    has_target = ctx.about or ctx.incoming.replied_to
    is_id = ctx.argument.isdecimal() or not has_target or tx.chats.exists(ctx.argument)
    return ctx.argument if is_id else ""
