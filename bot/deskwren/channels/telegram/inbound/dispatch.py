"""Routing a chat's first waiting update to its handler: a turn, a command, a button or a staff reply."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from telegram.error import TelegramError

from deskwren.channels.telegram import business, staff_messages
from deskwren.channels.telegram.commands import admin, business_chat, corrections, registry, staff
from deskwren.channels.telegram.commands.context import Services, UpdateContext
from deskwren.channels.telegram.inbound.bursts import gather, read_burst
from deskwren.channels.telegram.inbound.intake import Intake
from deskwren.channels.telegram.inbound.typing_indicator import typing_shown
from deskwren.channels.telegram.outbound.outbox import as_text, queue
from deskwren.channels.telegram.outbound.staff_send import TOPIC_CLOSED
from deskwren.channels.telegram.updates import MALFORMED, ButtonPress, Command, Incoming, read_update
from deskwren.desk.handoff import Desk
from deskwren.memory.service import language_of
from deskwren_prompts import translate
from deskwren_storage.repositories.desk.callbacks import CallbackToken
from deskwren_storage.repositories.memory.chats import STAFF_SIDE, UNREADABLE
from deskwren_storage.repositories.queues.claims import Claim
from deskwren_storage.repositories.queues.entries import Entry
from deskwren_storage.store import Transaction


async def handle(services: Services, claim: Claim, waiting: Sequence[Entry]) -> None:
    """Act on the first waiting entry, and on as many more as belong with it."""
    incoming = read_update(waiting[0].payload)
    if incoming is None or claim.chat == UNREADABLE:
        # The version that stored it could not read it. This one may, so it is queued afresh.
        await services.store.write(partial(_requeue, services, claim, waiting[0]))
        return None
    ctx = UpdateContext(services, claim, waiting[:1], incoming)
    if incoming.connection:
        connection = await business.look_up(services.bot, services.store, incoming.connection)
        if connection is None or connection.owner not in services.settings.admins:
            return await ctx.commit()
        in_time = services.store.clock() - waiting[0].created_at < business.WINDOW
        ctx = replace(ctx, can_reply=connection.can_reply and in_time)
    if claim.chat == STAFF_SIDE and incoming.command:
        return await _command(replace(ctx, language=services.settings.staff_language), incoming.command)
    if incoming.by_owner:
        return await business_chat.owner_wrote(ctx)
    if incoming.is_deletion:
        return await business_chat.deleted(ctx)

    if ctx.in_topic or ctx.by_admin or not incoming.is_dialogue:
        ctx = await services.store.read(partial(_with_customer_and_language, ctx, waiting[1:]))
    if not ctx.about and registry.belongs_in_burst(incoming, services.settings):
        return await _answer_burst(*gather(ctx, waiting))
    if incoming.press:
        return await _press(ctx, incoming.press)
    if ctx.in_topic and "forum_topic_closed" in incoming.message:
        return await ctx.commit(lambda tx: tx.state.set(ctx.about, TOPIC_CLOSED, "yes"))
    if ctx.about and incoming.is_edit and "location" not in incoming.message:
        return await corrections.edited(ctx)
    if (
        (incoming.is_edit and not incoming.command)
        or incoming.by_bot
        or not incoming.has_content
        or _greeted_later(incoming, waiting[1:])
    ):
        return await ctx.commit()
    if not ctx.about and registry.is_file_to_load(incoming, services.settings):
        return await ctx.reply(ctx.translate("file_needs_command"))
    return await (_command(ctx, incoming.command) if incoming.command else staff.write_to_customer(ctx))


def _requeue(services: Services, claim: Claim, entry: Entry, tx: Transaction) -> None:
    tx.claims.require(claim)
    tx.inbox.settle([entry])
    Intake(services.bot.id, services.bot.username, services.settings).enqueue(
        tx, entry.payload, f"again:{entry.id}"
    )


def report_dead_letter(desk: Desk, tx: Transaction, chat: str, entry: Entry) -> None:
    about = chat.removeprefix(STAFF_SIDE)
    desk.notifier.alert(tx, desk.translate_for_staff("alert_set_aside", chat=about, entry=entry.id))
    if about == chat and "message" in entry.payload:
        thread_id = entry.payload["message"].get("message_thread_id")
        queue(tx, chat, as_text(translate(language_of(tx, chat), "turn_failed")), thread_id=thread_id)


def _greeted_later(incoming: Incoming, behind: Sequence[Entry]) -> bool:
    """A customer who gets no answer taps Start again and again, and should then be greeted once."""
    command = incoming.command
    for entry in behind if command and command.name == "start" else ():
        with suppress(*MALFORMED):
            later = read_update(entry.payload)
            if later and later.kind == incoming.kind and later.command == command:
                return True
    return False


async def _answer_burst(ctx: UpdateContext, updates: Sequence[Incoming]) -> None:
    with typing_shown(ctx):
        await ctx.services.answerer.answer(await read_burst(ctx, updates), ctx)


def _with_customer_and_language(
    ctx: UpdateContext, behind: Sequence[Entry], tx: Transaction
) -> UpdateContext:
    """Work out which customer staff are acting on, if any, and the language to answer in."""
    incoming, about = ctx.incoming, None
    if ctx.in_topic:
        about = ctx.chat.removeprefix(STAFF_SIDE)
    elif ctx.by_admin and not incoming.press:
        about = staff_messages.chat_concerned(tx, incoming)
    if about:
        written = incoming.kind == "message" and incoming.has_content
        private = written and staff_messages.is_private(tx, incoming, behind)
        return replace(ctx, about=about, private=private, language=ctx.services.settings.staff_language)
    return replace(ctx, language=language_of(tx, ctx.chat, incoming.language_hint))


async def _command(ctx: UpdateContext, command: Command) -> None:
    allowed = _allowed_commands(ctx)
    if command.bot and command.bot.lower() != ctx.services.bot.username.lower():
        await ctx.commit()
    elif ctx.incoming.is_edit:
        await corrections.edited_command(ctx, command)
    elif command.name in allowed:
        await allowed[command.name](ctx)
    elif ctx.about or (ctx.by_admin and command.name in registry.STAFF_COMMANDS):
        # A mistyped /note must not reach the customer.
        await staff.list_commands(ctx)
    else:
        await ctx.reply(
            ctx.translate("admins_only" if command.name in registry.ADMIN_COMMANDS else "unknown_command")
        )


def _allowed_commands(ctx: UpdateContext) -> dict[str, registry.CommandHandler]:
    if ctx.in_topic:
        return registry.GROUP_COMMANDS | (registry.STAFF_COMMANDS if ctx.about else {})
    if not ctx.by_admin:
        return registry.CUSTOMER_COMMANDS
    own = registry.CUSTOMER_COMMANDS
    if ctx.about or ctx.argument:
        # These would act on the admin's own chat, while the admin means a customer's.
        own = own | dict.fromkeys(("forget", "export"), admin.point_to_command_line)
    return own | registry.ADMIN_COMMANDS | (registry.STAFF_COMMANDS if ctx.about else {})


async def _press(ctx: UpdateContext, press: ButtonPress) -> None:
    callback = await ctx.services.store.read(lambda tx: tx.callbacks.get(press.token))
    handler = callback and _allowed_buttons(ctx, callback).get(callback.purpose)
    # This only stops the button's spinner, and Telegram refuses it after a while.
    with suppress(TelegramError):
        await ctx.services.bot.answer_callback_query(
            press.query_id, None if handler else ctx.translate("stale_button")
        )
    await (handler(ctx, callback, press.choice) if callback and handler else ctx.commit())


def _allowed_buttons(ctx: UpdateContext, callback: CallbackToken) -> dict[str, registry.ButtonHandler]:
    allowed = dict(registry.STAFF_BUTTONS) if ctx.by_admin or callback.chat == ctx.about else {}
    if callback.chat == str(ctx.incoming.sender_id):
        allowed |= registry.CUSTOMER_BUTTONS
    if callback.chat == ctx.chat and ctx.by_admin:
        allowed |= registry.ADMIN_BUTTONS
    return allowed
