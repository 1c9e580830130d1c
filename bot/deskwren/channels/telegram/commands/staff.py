"""What staff do about one customer: in that customer's topic, or in reply to a notice about them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from deskwren.channels.telegram import staff_messages
from deskwren.channels.telegram.commands.context import UpdateContext, transactional
from deskwren.channels.telegram.content import describe_content, words_of
from deskwren.channels.telegram.outbound.markdown import formatted
from deskwren.channels.telegram.outbound.notifier import send_to_customer
from deskwren.channels.telegram.outbound.outbox import (
    CAPTION_LIMIT,
    MESSAGE_LIMIT,
    Media,
    Text,
    as_media,
    as_text,
    buttons,
)
from deskwren.channels.telegram.outbound.translating import for_customer
from deskwren.channels.telegram.updates import Incoming
from deskwren.desk.bans import is_banned
from deskwren.desk.case_card import staff_name
from deskwren.desk.times import read_delay, when
from deskwren.text.sanitize import storable
from deskwren.text.splitting import utf16_length
from deskwren.turn.translation import foreign_to_staff
from deskwren_storage.repositories.desk.callbacks import CallbackToken
from deskwren_storage.repositories.desk.cases import Reason
from deskwren_storage.repositories.desk.sent_messages import SentMessage
from deskwren_storage.store import Transaction

DRAFT = "draft"
_DRAFT_SECONDS = 24 * 3600
_LONGEST_INSTRUCTION = 1000
# A poll or a game would not work as text, so staff are told that it was not delivered.
_SENT_AS_TEXT = {"text", "rich_message", "contact", "location", "venue", "checklist"}


@transactional
def write_to_customer(ctx: UpdateContext, tx: Transaction) -> None:
    incoming = ctx.incoming
    if staff_messages.forwards_a_post(incoming):
        ctx.answer_fixed(tx, "staff_forward_private")
    elif staff_messages.starts_as_command(incoming.message):
        ctx.answer_fixed(tx, "staff_commands")
    elif stray := staff_messages.stray_command(incoming.text):
        ctx.answer_fixed(tx, "staff_holds_command", command=stray)
    elif ctx.private:
        if not staff_messages.continues_album(tx, incoming):
            ctx.answer_fixed(tx, "staff_kept_private")
    elif parts := as_sent(incoming):
        staff_messages.record(tx, ctx.about, incoming, private=False)
        send(ctx, tx, ctx.about, parts)
    else:
        ctx.answer_fixed(tx, "staff_cannot_pass_on")


@transactional
def list_commands(ctx: UpdateContext, tx: Transaction) -> None:
    ctx.answer_fixed(tx, "staff_commands")


@transactional
def point_to_private(ctx: UpdateContext, tx: Transaction) -> None:
    ctx.answer_fixed(tx, "staff_admins_in_private")


@transactional
def note(ctx: UpdateContext, tx: Transaction) -> None:
    """The note stays where it was written. Its text is not stored, so no prompt can ever hold it."""
    ctx.answer_fixed(tx, "staff_noted")


@transactional
def remind(ctx: UpdateContext, tx: Transaction) -> None:
    if is_banned(tx, ctx.about):
        ctx.answer_fixed(tx, "staff_is_banned")
    elif found := read_delay(ctx.argument):
        delay, what = found
        ctx.services.desk.remind(tx, ctx.about, what, tx.now + delay)
        ctx.answer_fixed(
            tx, "staff_reminder_set", when=when(tx.now + delay, ctx.services.settings.timezone, ctx.language)
        )
    else:
        ctx.answer_fixed(tx, "staff_remind_usage")


@transactional
def resolve(ctx: UpdateContext, tx: Transaction) -> None:
    _resolve(ctx, tx, ctx.about)
    if ctx.argument:
        ctx.answer_fixed(tx, "staff_words_not_sent")


@transactional
def press_resolve(ctx: UpdateContext, tx: Transaction, callback: CallbackToken, choice: str) -> None:
    ctx.end_callback(tx, callback)
    case = tx.cases.current(callback.chat)
    if case and case.id == callback.payload["case"]:
        _resolve(ctx, tx, callback.chat)
    else:
        ctx.answer_fixed(tx, "stale_button")


def _resolve(ctx: UpdateContext, tx: Transaction, chat: str) -> None:
    tx.callbacks.withdraw_all(DRAFT, chat)
    ctx.answer_fixed(tx, "staff_resolved" if ctx.services.desk.resolve(tx, chat) else "staff_no_case")


@transactional
def tell(ctx: UpdateContext, tx: Transaction) -> None:
    """Send one message without silencing the bot."""
    chat, parts = told(ctx, tx)
    if parts:
        if not ctx.about:
            # An edit of the command, and a reply to it, find the customer by this record.
            staff_messages.record(tx, chat, ctx.incoming, private=True)
        send(ctx, tx, chat, parts, takes_over=False)


def told(ctx: UpdateContext, tx: Transaction) -> tuple[str, list[Text | Media]]:
    """Whom a `/tell` is for, and what it sends. If it sends nothing, staff are told why.

    An admin who replies to no notice names the chat first.
    """
    first, rest = [*ctx.argument.split(maxsplit=1), "", ""][:2]
    has_place = ctx.about and (ctx.in_topic or ctx.incoming.replied_to)
    chat, text = (ctx.about, ctx.argument) if has_place and not tx.chats.exists(first) else (first, rest)
    # What names one customer must not go to another.
    if not text or (ctx.about and chat != ctx.about):
        ctx.answer_fixed(tx, "staff_tell_usage")
    elif not tx.chats.exists(chat):
        ctx.answer_fixed(tx, "no_such_chat", chat=chat)
    elif stray := staff_messages.stray_command(text):
        ctx.answer_fixed(tx, "staff_holds_command", command=stray)
    else:
        return chat, [*as_text(text), *as_media(ctx.incoming.message)]
    return chat, []


async def draft(ctx: UpdateContext) -> None:
    if len(ctx.argument) > _LONGEST_INSTRUCTION:
        await ctx.reply(ctx.translate("staff_instruction_too_long", most=_LONGEST_INSTRUCTION))
        return
    if await ctx.services.store.read(lambda tx: is_banned(tx, ctx.about)):
        await ctx.reply(ctx.translate("staff_is_banned"))
        return
    suggestion = await ctx.services.answerer.suggest(ctx.about, ctx, ctx.argument)

    def show(tx: Transaction) -> None:
        if not (suggestion and suggestion.by_model and suggestion.concern is not Reason.UNSOURCED):
            ctx.answer_fixed(tx, "staff_no_draft")
        elif tx.chats.exists(ctx.about):
            callback = tx.callbacks.make(DRAFT, ctx.about, {"text": suggestion.text}, _DRAFT_SECONDS)
            keyboard = buttons(callback, {"send": ctx.translate("staff_send")})
            preview = "\n".join(part.unformatted for part in formatted(suggestion.text))
            foreign = foreign_to_staff(tx, ctx.services.settings, ctx.about, [preview])
            ctx.answer(tx, ctx.translate("staff_draft", text=preview), keyboard, to_translate=foreign)

    await ctx.commit(show)


@transactional
def send_draft(ctx: UpdateContext, tx: Transaction, callback: CallbackToken, choice: str) -> None:
    # Two admins can press at the same moment, each in their own chat.
    if tx.callbacks.get(callback.token):
        ctx.end_callback(tx, callback)
        send(ctx, tx, callback.chat, formatted(callback.payload["text"]))


def send(
    ctx: UpdateContext, tx: Transaction, chat: str, parts: Sequence[Text | Media], *, takes_over: bool = True
) -> None:
    """Each part's `said` is added to the transcript once Telegram has accepted that part."""
    if is_banned(tx, chat):
        ctx.answer_fixed(tx, "staff_is_banned")
        return
    tx.callbacks.withdraw_all(DRAFT, chat)
    ctx.services.desk.staff_wrote(tx, chat, staff_name(ctx.incoming.author), takes_over=takes_over)
    queue_as_staff(ctx, tx, chat, parts)


def queue_as_staff(ctx: UpdateContext, tx: Transaction, chat: str, parts: Sequence[Text | Media]) -> None:
    """Queue the parts with a record through which they can be edited or taken back."""
    message, command = ctx.incoming.message, ctx.incoming.command
    sent = SentMessage(
        staff_messages.origin_of(message),
        command.name if command else "",
        staff_messages.wording_of(message),
        staff_messages.files_of(message),
    )
    tx.sent_messages.save(chat, sent)
    send_to_customer(tx, chat, labelled(ctx, for_customer(tx, ctx.services.settings, chat, parts)))


def labelled(ctx: UpdateContext, parts: Sequence[Text | Media]) -> list[Text | Media]:
    """Mark the parts as this staff message's. Texts and files are counted apart, as an edit can add texts."""
    counts = {Text.op: count(), Media.op: count()}
    return [
        replace(
            part,
            said=part.said or part.unformatted,
            author=staff_name(ctx.incoming.author),
            from_staff=True,
            origin=staff_messages.origin_of(ctx.incoming.message),
            part=f"{part.op}{next(counts[part.op])}",
        )
        for part in parts
    ]


def as_sent(incoming: Incoming) -> Sequence[Text | Media]:
    """Files go by their id, not as a copy: a Business chat takes no copies."""
    message, files = incoming.message, as_media(incoming.message)
    if "rich_message" in message:
        return [*as_text(incoming.text), *files]
    if not files:
        return (
            []
            if _SENT_AS_TEXT.isdisjoint(message)
            else _as_typed(incoming) or as_text(describe_content(message))
        )
    caption = _as_typed(incoming)
    # Premium users can write a longer caption than a bot may send. It then follows the file as a message.
    if utf16_length(incoming.text) > CAPTION_LIMIT:
        return [replace(files[0], said=describe_content(message)), *caption]
    [typed] = caption or [Text()]
    return [
        replace(
            files[0],
            text=typed.text,
            entities=typed.entities,
            fallback=typed.fallback,
            said=words_of(message),
        )
    ]


def _as_typed(incoming: Incoming) -> list[Text]:
    """The text or caption, with its formatting if it fits one message."""
    message, text = incoming.message, incoming.text
    entities = message.get("entities") or message.get("caption_entities")
    if entities and text.strip() and utf16_length(text) <= MESSAGE_LIMIT:
        typed = storable(message.get("text") or message["caption"])
        return [Text(typed, entities=entities, fallback=text)]
    return as_text(text)
