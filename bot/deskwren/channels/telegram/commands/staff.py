"""What staff do about one customer: in that customer's topic, or in reply to a notice about them."""

from deskwren.channels.telegram import staff_messages
from deskwren.channels.telegram.content import in_words, originals_of, words_of
from deskwren.channels.telegram.line import send_to_customer
from deskwren.channels.telegram.markdown import formatted
from deskwren.channels.telegram.outgoing import CAPTION_LIMIT, MESSAGE_LIMIT, as_text, buttons
from deskwren.channels.telegram.updates import Incoming
from deskwren.channels.telegram.visit import Visit, at_once
from deskwren.desk.wording import read_delay, when
from deskwren.text import storable, utf16_length
from deskwren_storage.cases import Reason
from deskwren_storage.offers import Offer
from deskwren_storage.queues import Payload
from deskwren_storage.store import Transaction

DRAFT = "draft"
_DRAFT_SECONDS = 24 * 3600
# A poll or a game would not work as text, so staff are told that it was not delivered.
_SENT_AS_TEXT = {"text", "rich_message", "contact", "location", "venue", "checklist"}


@at_once
def write_to_customer(visit: Visit, tx: Transaction) -> None:
    incoming = visit.incoming
    if staff_messages.meant_as_command(incoming.message):
        visit.tell(tx, "staff_commands")
    elif visit.private:
        if not staff_messages.continues_album(tx, incoming):
            visit.tell(tx, "staff_kept_private")
    elif parts := _as_sent(incoming):
        staff_messages.record(tx, visit.about, incoming, private=False)
        _send(visit, tx, visit.about, parts)
    else:
        visit.tell(tx, "staff_cannot_pass_on")


@at_once
def edited(visit: Visit, tx: Transaction) -> None:
    if staff_messages.reworded(tx, visit.about, visit.incoming):
        visit.tell(tx, "staff_edit_not_sent")


@at_once
def note(visit: Visit, tx: Transaction) -> None:
    """The note stays where it was written. Its text is not stored, so no prompt can ever hold it."""
    visit.tell(tx, "staff_noted")


@at_once
def remind(visit: Visit, tx: Transaction) -> None:
    if found := read_delay(visit.argument):
        delay, what = found
        visit.shop.desk.remind(tx, visit.about, what, tx.now + delay)
        visit.tell(
            tx, "staff_reminder_set", when=when(tx.now + delay, visit.shop.settings.timezone, visit.language)
        )
    else:
        visit.tell(tx, "staff_remind_usage")


@at_once
def resolve(visit: Visit, tx: Transaction) -> None:
    tx.offers.withdraw_all(DRAFT, visit.about)
    visit.tell(tx, "staff_resolved" if visit.shop.desk.resolve(tx, visit.about) else "staff_no_case")


async def draft(visit: Visit) -> None:
    suggestion = await visit.shop.answerer.suggest(visit.about, visit)

    def show(tx: Transaction) -> None:
        if not (suggestion and suggestion.by_model and suggestion.concern is not Reason.UNSOURCED):
            visit.tell(tx, "staff_no_draft")
        elif tx.chats.exists(visit.about):
            offer = tx.offers.make(DRAFT, visit.about, {"text": suggestion.text}, _DRAFT_SECONDS)
            keyboard = buttons(offer, {"send": visit.words("staff_send")})
            preview = "\n".join(map(_plain, formatted(suggestion.text)))
            visit.answer(tx, visit.words("staff_draft", text=preview), keyboard)

    await visit.commit(show)


@at_once
def send_draft(visit: Visit, tx: Transaction, offer: Offer, choice: str) -> None:
    # Two admins can press at the same moment, each in their own chat.
    if tx.offers.get(offer.token):
        visit.use_up(tx, offer)
        _send(visit, tx, offer.chat, formatted(offer.payload["text"]))


def _send(visit: Visit, tx: Transaction, chat: str, parts: list[Payload]) -> None:
    """Each part carries the words that memory gets once it has been delivered."""
    tx.offers.withdraw_all(DRAFT, chat)
    visit.shop.desk.staff_wrote(tx, chat)
    send_to_customer(tx, chat, [{"said": _plain(part)} | part for part in parts], from_staff=True)


def _plain(part: Payload) -> str:
    return str(part.get("fallback", part.get("text", "")))


def _as_sent(incoming: Incoming) -> list[Payload]:
    """Files go by their id, not as a copy: a Business chat takes no copies."""
    message, files = incoming.message, originals_of(incoming.message)
    if "rich_message" in message:
        return as_text(incoming.text) + files
    if not files:
        return [] if _SENT_AS_TEXT.isdisjoint(message) else _as_typed(incoming) or as_text(in_words(message))
    caption = _as_typed(incoming)
    # Premium users can write a longer caption than a bot may send. It then follows the file as a message.
    if utf16_length(incoming.text) > CAPTION_LIMIT:
        return [files[0] | {"said": in_words(message)}, *caption]
    return [(caption[0] if caption else {}) | files[0] | {"said": words_of(message)}]


def _as_typed(incoming: Incoming) -> list[Payload]:
    """The text or caption, with its formatting if it fits one message."""
    message, text = incoming.message, incoming.text
    entities = message.get("entities") or message.get("caption_entities")
    if entities and text.strip() and utf16_length(text) <= MESSAGE_LIMIT:
        typed = storable(message.get("text") or message["caption"])
        return [{"op": "text", "text": typed, "entities": entities, "fallback": text}]
    return as_text(text)
