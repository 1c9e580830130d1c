"""Staff's commands about records: `/order` looks an order up, and `/fact` corrects a customer's memory."""

from deskwren.channels.telegram.commands.context import UpdateContext, transactional
from deskwren.desk.order_wording import order_summary
from deskwren.knowledge.orders import Order, verified_orders
from deskwren.memory.facts.display import fact_line
from deskwren.memory.facts.kinds import KINDS, key_of
from deskwren.memory.facts.proposals import Proposal, tidied
from deskwren.memory.facts.staff_facts import StaffFact, store_staff_facts, time_after_messages
from deskwren.memory.service import facts_of
from deskwren.text.normalize import fold
from deskwren.text.sanitize import one_line
from deskwren.text.splitting import head
from deskwren_prompts import translate
from deskwren_storage.records import Fact, Kind
from deskwren_storage.repositories.memory.facts import Removal
from deskwren_storage.store import Transaction

_LONGEST_SHOWN = 64


async def order(ctx: UpdateContext) -> None:
    """Nothing is stored about the chat, so the order stays closed to the customer and to the model."""
    number = one_line(ctx.argument)
    if not number or len(number) > _LONGEST_SHOWN:
        await ctx.reply(ctx.translate("staff_order_usage"))
        return
    found = await ctx.services.orders.look_up_for_staff(number)

    def show(tx: Transaction) -> None:
        blocks = [_described(ctx, tx, one) for one in found.orders]
        if found.problem:
            blocks.append(ctx.translate("staff_order_unavailable"))
        ctx.answer(tx, "\n\n".join(blocks) or ctx.translate("staff_no_such_order", number=number))

    await ctx.commit(show)


def _described(ctx: UpdateContext, tx: Transaction, order: Order) -> str:
    lines = [order_summary(order, ctx.services.settings.timezone, ctx.language), order.admin_url]
    if ctx.about and all(one.key != order.key for one in verified_orders(tx, ctx.about)):
        lines.append(ctx.translate("staff_order_unverified"))
    return "\n".join(filter(None, lines))


@transactional
def fact(ctx: UpdateContext, tx: Transaction) -> None:
    word, _, value = one_line(ctx.argument).partition(" ")
    kinds = {fold(name): kind for kind in Kind for name in (ctx.translate(f"kind_{kind}"), kind)}
    word = fold(word).rstrip(":：")
    if not (value and (word in kinds or word == "remove")):
        ctx.answer_fixed(tx, "staff_fact_usage", kinds=", ".join(Kind))
    elif not tx.chats.exists(ctx.about):
        ctx.answer_fixed(tx, "no_such_chat", chat=ctx.about)
    elif word == "remove":
        _remove(ctx, tx, value)
    else:
        _set(ctx, tx, kinds[word], value)


def _set(ctx: UpdateContext, tx: Transaction, kind: Kind, value: str) -> None:
    label, colon, rest = value.partition(": ")
    new = tidied(Proposal(kind, rest, label=label))
    if not (colon and new.label):
        new = tidied(Proposal(kind, value))
    holds_card = ctx.services.memory.recorder.cleaned(tx, ctx.about, new.value) != new.value
    if holds_card or not KINDS[kind].shape.fullmatch(new.value):
        ctx.answer_fixed(tx, "staff_fact_invalid", kind=ctx.translate(f"kind_{kind}"))
        return
    store_staff_facts(tx, ctx.about, [StaffFact(new, time_after_messages(tx, ctx.about))])
    ctx.services.desk.note_change(tx, ctx.about)
    shown = Fact(kind, new.value, "", None, label=new.label, by_staff=True)
    ctx.answer(tx, fact_line(shown, ctx.language))


def _remove(ctx: UpdateContext, tx: Transaction, value: str) -> None:
    named = [one for one in facts_of(tx, ctx.about) if _is_named(one, value, ctx.language)]
    for one in named:
        tx.facts.remove(ctx.about, Removal(one.kind, key_of(one.kind, one.value), tx.now))
    if named:
        # The model's notes in a trace may have the value.
        tx.traces.delete(ctx.about)
        ctx.services.desk.note_change(tx, ctx.about)
    key = "staff_fact_removed" if named else "staff_no_such_fact"
    ctx.answer_fixed(tx, key, value=head(value, _LONGEST_SHOWN))


def _is_named(fact: Fact, typed: str, language: str) -> bool:
    """By its value, which may follow its kind as in `/fact KIND VALUE`, or by its whole line on the card."""
    word, _, rest = typed.partition(" ")
    is_kind = fold(word).rstrip(":：") in (fact.kind, fold(translate(language, f"kind_{fact.kind}")))
    keys = [key_of(fact.kind, value) for value in ([typed, rest] if is_kind else [typed])]
    return key_of(fact.kind, fact.value) in keys or fold(typed) == fold(fact_line(fact, language))
