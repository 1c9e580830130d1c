"""The commands that every customer has."""

from deskwren.channels.telegram.commands.context import UpdateContext, transactional
from deskwren.channels.telegram.commands.links import follow_link, prepare_link
from deskwren.channels.telegram.content import describe_content
from deskwren.channels.telegram.outbound.outbox import Export, Keyboard, Text, as_media, buttons
from deskwren.desk import ratings
from deskwren.memory import edits
from deskwren.memory.facts.display import by_kind
from deskwren.memory.facts.kinds import key_of
from deskwren.memory.service import current_facts
from deskwren.text.sanitize import quoted
from deskwren.turn.limits import is_flooding
from deskwren.turn.no_model import what_is_known
from deskwren_storage.records import Kind, Message, Role
from deskwren_storage.repositories.desk.callbacks import CallbackToken
from deskwren_storage.repositories.memory.facts import Removal
from deskwren_storage.store import Transaction

REMOVAL = "removal"
FORGET = "forget"
_REMOVAL_SECONDS = 24 * 3600
_FORGET_SECONDS = 3600
_LONGEST_LABEL = 40


async def start(ctx: UpdateContext) -> None:
    await prepare_link(ctx)
    await _greet(ctx)


@transactional
def _greet(ctx: UpdateContext, tx: Transaction) -> None:
    note = follow_link(ctx, tx)
    latest = {fact.kind: fact.value for fact in reversed(current_facts(tx, ctx.chat))}
    name, order = latest.get(Kind.NAME), latest.get(Kind.ORDER)
    lines = [ctx.translate("start"), note]
    if tx.messages.last(ctx.chat, 1):
        lines = [
            ctx.translate("welcome_back", name=name) if name else ctx.translate("welcome_back_unnamed"),
            note,
            ctx.translate("latest_order", order=order) if order else "",
            ctx.translate("how_can_i_help"),
        ]
    ctx.answer(tx, "\n".join(filter(None, lines)))


@transactional
def show_help(ctx: UpdateContext, tx: Transaction) -> None:
    keys = ["help", "help_admin"] if ctx.by_admin else ["help"]
    ctx.answer(tx, "\n\n".join(map(ctx.translate, keys)))


@transactional
def memory(ctx: UpdateContext, tx: Transaction) -> None:
    context = ctx.services.memory.context(tx, ctx.chat)
    keyboard: Keyboard = ()
    if facts := {str(number): fact for number, fact in enumerate(by_kind(context.facts))}:
        tx.callbacks.withdraw_all(REMOVAL, ctx.chat)
        listed = {number: [fact.kind, fact.value] for number, fact in facts.items()}
        labels = {
            number: ctx.translate("remove_fact", value=fact.value[:_LONGEST_LABEL])
            for number, fact in facts.items()
        }
        keyboard = buttons(
            tx.callbacks.make(REMOVAL, ctx.chat, listed, _REMOVAL_SECONDS), labels, stacked=True
        )
    ctx.answer(tx, what_is_known(context, ctx.language, ctx.services.settings.timezone), keyboard)


@transactional
def remove_fact(ctx: UpdateContext, tx: Transaction, callback: CallbackToken, choice: str) -> None:
    if choice in callback.payload:
        kind, value = callback.payload[choice]
        tx.facts.remove(ctx.chat, Removal(Kind(kind), key_of(Kind(kind), value), tx.now))
        # The model's notes in a trace may have the value.
        tx.traces.delete(ctx.chat)
        # Each button works once: a second tap must not remove what has since been stated again.
        tx.callbacks.revise(
            callback, {number: fact for number, fact in callback.payload.items() if number != choice}
        )
        ctx.services.desk.note_change(tx, ctx.chat)
        ctx.answer_fixed(tx, "fact_removed", value=value)


@transactional
def human(ctx: UpdateContext, tx: Transaction) -> None:
    tx.chats.ensure(ctx.chat)
    tx.contacts.heard_from(ctx.chat, ctx.contact)
    ctx.record_thread(tx)
    if text := _said_with_command(ctx):
        source = ctx.incoming.source(ctx.services.bot.id)
        message = Message(Role.CUSTOMER, text, ctx.sent_earlier(ctx.incoming), source=source)
        said = ctx.services.memory.recorder.append(tx, ctx.chat, message)
        if files := as_media(ctx.incoming.message):
            tx.attachments.add(ctx.chat, said, *(file.payload() for file in files))
        tx.limits.count_messages(ctx.chat, 1)
        if not is_flooding(tx, ctx.services.settings, ctx.chat):
            ratings.pass_on_complaint(ctx.services.desk, tx, ctx.chat, [said])
            ctx.services.desk.relay_to_staff(tx, ctx.chat, [said])
    ctx.answer(tx, ctx.services.desk.ask_for_person(tx, ctx.chat))


def reword_request(ctx: UpdateContext, tx: Transaction) -> bool:
    """Put an edit of `/human TEXT` into the transcript. Return whether staff have the new words."""
    desk, source = ctx.services.desk, ctx.incoming.source(ctx.services.bot.id)
    text = _said_with_command(ctx)
    if not (text and tx.messages.with_source(ctx.chat, source)):
        return False
    if edited := edits.edit(tx, ctx.services.memory.recorder, ctx.chat, source, text):
        tx.limits.count_messages(ctx.chat, 1)
        if not is_flooding(tx, ctx.services.settings, ctx.chat):
            news = desk.translate_for_staff("staff_edited", text=quoted(edited.text))
            desk.note_change(tx, ctx.chat, news, [edited.text])
    return tx.cases.current(ctx.chat) is not None


def _said_with_command(ctx: UpdateContext) -> str:
    return f"{describe_content(ctx.incoming.message)} {ctx.argument}".strip()


@transactional
def rate(ctx: UpdateContext, tx: Transaction, callback: CallbackToken, choice: str) -> None:
    if choice in ("1", "2", "3", "4", "5"):
        tx.cases.rate(callback.payload["case"], int(choice))
        ctx.end_callback(tx, callback)
        ctx.services.desk.notifier.show_case(tx, callback.chat)
        if int(choice) <= ratings.HIGHEST_LOW_RATING:
            ratings.ask_what_went_wrong(ctx.services.desk, tx, callback.chat, int(choice))
        else:
            ctx.answer_fixed(tx, "rated")


@transactional
def export(ctx: UpdateContext, tx: Transaction) -> None:
    if tx.chats.exists(ctx.chat):
        ctx.send_back(tx, [Export(ctx.translate("export_caption"))])
    else:
        ctx.answer_fixed(tx, "memory_empty")


@transactional
def forget(ctx: UpdateContext, tx: Transaction) -> None:
    tx.callbacks.withdraw_all(FORGET, ctx.chat)
    callback = tx.callbacks.make(FORGET, ctx.chat, {}, _FORGET_SECONDS)
    labels = {"yes": ctx.translate("forget_yes"), "no": ctx.translate("cancel")}
    ctx.answer(tx, ctx.translate("forget_question"), buttons(callback, labels))


@transactional
def confirm_forget(ctx: UpdateContext, tx: Transaction, callback: CallbackToken, choice: str) -> None:
    if choice != "yes":
        ctx.end_callback(tx, callback)
        ctx.answer_fixed(tx, "forget_cancelled")
        return
    # What the customer wrote after the tap is a new conversation, and is still answered.
    tx.chats.erase(ctx.chat, keep_after=ctx.entries[-1].id)
    ctx.send_back(tx, [Text(ctx.translate("forgotten"), after_scrub=True)])
    ctx.end_callback(tx, callback)
