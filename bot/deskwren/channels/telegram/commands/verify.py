"""Staff's `/verify`, which opens all orders of the email and phone that a chat has at that moment."""

from deskwren.channels.telegram.commands.context import UpdateContext, transactional
from deskwren.knowledge.orders.order import Proof
from deskwren.knowledge.orders.verified import bought_orders, prove_contacts
from deskwren.memory.facts.kinds import CONTACTS
from deskwren.memory.service import current_facts
from deskwren_storage.store import Transaction


@transactional
def verify(ctx: UpdateContext, tx: Transaction) -> None:
    chat = ctx.about
    given = [fact.value for fact in current_facts(tx, chat) if fact.kind in CONTACTS]
    if ctx.argument.lower() == "off":
        tx.order_checks.withdraw_proof(chat, Proof.STAFF)
        ctx.answer_fixed(tx, "staff_unverified")
    elif ctx.argument:
        # Whoever writes `/verify ana@example.org` must not thereby confirm some other address.
        ctx.answer_fixed(tx, "staff_verify_usage")
    elif proven := prove_contacts(tx, chat, given, Proof.STAFF):
        count = len({order.number for order in bought_orders(tx, chat).values()})
        contacts = ctx.translate("list_separator").join(proven)
        ctx.answer_fixed(tx, "staff_verified", contacts=contacts, count=count)
    else:
        ctx.answer_fixed(tx, "staff_verify_no_contact")
    ctx.services.desk.note_change(tx, chat)
