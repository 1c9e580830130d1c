"""The commands that every customer has."""

from deskwren.channels.telegram.commands.links import after_moving_linked_chat, follow_link
from deskwren.channels.telegram.content import in_words, originals_of
from deskwren.channels.telegram.outgoing import Keyboard, buttons
from deskwren.channels.telegram.visit import Visit, at_once
from deskwren.memory.bank import current_facts
from deskwren.memory.facts.mention import key_of
from deskwren.memory.facts.wording import by_kind
from deskwren.turn.known import what_is_known
from deskwren.turn.limits import is_flooding
from deskwren_storage.facts import Removal
from deskwren_storage.offers import Offer
from deskwren_storage.records import Kind, Message, Role
from deskwren_storage.store import Transaction

REMOVAL = "removal"
_REMOVAL_SECONDS = 24 * 3600
_LONGEST_LABEL = 40


@after_moving_linked_chat
@at_once
def start(visit: Visit, tx: Transaction) -> None:
    note = follow_link(visit, tx)
    latest = {fact.kind: fact.value for fact in reversed(current_facts(tx, visit.chat))}
    name, order = latest.get(Kind.NAME), latest.get(Kind.ORDER)
    lines = [visit.words("start"), note]
    if tx.messages.last(visit.chat, 1):
        lines = [
            visit.words("welcome_back", name=name) if name else visit.words("welcome_back_unnamed"),
            note,
            visit.words("latest_order", order=order) if order else "",
            visit.words("how_can_i_help"),
        ]
    visit.answer(tx, "\n".join(filter(None, lines)))


@at_once
def show_help(visit: Visit, tx: Transaction) -> None:
    keys = ["help", "help_admin"] if visit.by_admin else ["help"]
    visit.answer(tx, "\n\n".join(map(visit.words, keys)))


@at_once
def memory(visit: Visit, tx: Transaction) -> None:
    context = visit.shop.bank.context(tx, visit.chat)
    keyboard: Keyboard = ()
    if facts := {str(number): fact for number, fact in enumerate(by_kind(context.facts))}:
        tx.offers.withdraw_all(REMOVAL, visit.chat)
        listed = {number: [fact.kind, fact.value] for number, fact in facts.items()}
        labels = {
            number: visit.words("remove_fact", value=fact.value[:_LONGEST_LABEL])
            for number, fact in facts.items()
        }
        keyboard = buttons(
            tx.offers.make(REMOVAL, visit.chat, listed, _REMOVAL_SECONDS), labels, stacked=True
        )
    visit.answer(tx, what_is_known(context, visit.language, visit.shop.settings.timezone), keyboard)


@at_once
def remove_fact(visit: Visit, tx: Transaction, offer: Offer, choice: str) -> None:
    if choice in offer.payload:
        kind, value = offer.payload[choice]
        tx.facts.remove(visit.chat, Removal(Kind(kind), key_of(Kind(kind), value), tx.now))
        # Each button works once: a second tap must not remove what has since been stated again.
        tx.offers.revise(offer, {number: fact for number, fact in offer.payload.items() if number != choice})
        visit.shop.desk.note_change(tx, visit.chat)
        visit.tell(tx, "fact_removed", value=value)


@at_once
def human(visit: Visit, tx: Transaction) -> None:
    tx.chats.ensure(visit.chat)
    tx.contacts.heard_from(visit.chat, visit.contact)
    visit.note_thread(tx)
    if text := f"{in_words(visit.incoming.message)} {visit.argument}".strip():
        source = visit.incoming.source(visit.shop.bot.id)
        message = Message(Role.CUSTOMER, text, visit.sent_earlier(visit.incoming), source=source)
        said = visit.shop.bank.recorder.append(tx, visit.chat, message)
        if originals := originals_of(visit.incoming.message):
            tx.attachments.add(visit.chat, said, *originals)
        tx.limits.count_messages(visit.chat, 1)
        if not is_flooding(tx, visit.shop.settings, visit.chat):
            visit.shop.desk.follow(tx, visit.chat, [said])
    visit.answer(tx, visit.shop.desk.ask_for_person(tx, visit.chat))


@at_once
def rate(visit: Visit, tx: Transaction, offer: Offer, choice: str) -> None:
    if choice in ("1", "2", "3", "4", "5"):
        tx.cases.rate(offer.payload["case"], int(choice))
        visit.use_up(tx, offer)
        visit.shop.desk.line.show_case(tx, offer.chat)
        visit.tell(tx, "rated")
