"""`/why`: what one of the bot's replies was made from."""

from datetime import UTC, datetime

from deskwren.channels.telegram.commands.context import UpdateContext
from deskwren.turn.why import explain
from deskwren_storage.repositories.desk.traces import KEPT_DAYS
from deskwren_storage.store import Transaction


async def why(ctx: UpdateContext) -> None:
    """An admin who names no chat, and replies to no notice about one, asks about their own."""
    chat = ctx.about or ctx.argument or ctx.chat
    replied = {} if ctx.argument else ctx.incoming.replied_to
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

    await ctx.commit(answer)
