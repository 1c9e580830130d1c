"""What staff do about one customer: in that customer's topic, or in reply to a notice about them."""

import re

from deskwren.channels.telegram.line import send_to_customer
from deskwren.channels.telegram.media import file_in, in_words
from deskwren.channels.telegram.outgoing import as_text, buttons
from deskwren.channels.telegram.updates import Incoming
from deskwren.channels.telegram.visit import Visit, at_once
from deskwren.desk.wording import read_delay, when
from deskwren_storage.cases import Reason
from deskwren_storage.offers import Offer
from deskwren_storage.queues import Payload
from deskwren_storage.store import Transaction

DRAFT = "draft"
_DRAFT_SECONDS = 24 * 3600
# `/note: rude` and `/ note` are no commands to Telegram, but were never meant for the customer.
_MEANT_AS_COMMAND = re.compile(r"\s*[/／]\s?[^\W\d]")
_PRIVATE_ALBUM = "private_album"


@at_once
def write_to_customer(visit: Visit, tx: Transaction) -> None:
    incoming = visit.incoming
    album = incoming.message.get("media_group_id")
    if album and album == tx.state.get(visit.about, _PRIVATE_ALBUM):
        return
    if _MEANT_AS_COMMAND.match(incoming.text):
        _keep_album_private(visit, tx)
        visit.tell(tx, "staff_commands")
    elif parts := _as_sent(incoming):
        _send(visit, tx, visit.about, f"{in_words(incoming.message)} {incoming.text}".strip(), parts)
    elif incoming.has_content:
        visit.tell(tx, "staff_cannot_pass_on")


@at_once
def note(visit: Visit, tx: Transaction) -> None:
    """The note stays where it was written. It is not stored, so no prompt can ever hold it."""
    _keep_album_private(visit, tx)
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
            visit.answer(tx, visit.words("staff_draft", text=suggestion.text), keyboard)

    await visit.commit(show)


@at_once
def send_draft(visit: Visit, tx: Transaction, offer: Offer, choice: str) -> None:
    # Two admins can press at the same moment, each in their own chat.
    if tx.offers.get(offer.token):
        visit.use_up(tx, offer)
        _send(visit, tx, offer.chat, offer.payload["text"], as_text(offer.payload["text"]))


def _keep_album_private(visit: Visit, tx: Transaction) -> None:
    """An album arrives as a message for each file, and only the first has the caption."""
    if album := visit.incoming.message.get("media_group_id"):
        tx.state.set(visit.about, _PRIVATE_ALBUM, album)


def _send(visit: Visit, tx: Transaction, chat: str, text: str, parts: list[Payload]) -> None:
    tx.offers.withdraw_all(DRAFT, chat)
    visit.shop.desk.staff_wrote(tx, chat, text)
    send_to_customer(tx, chat, parts, from_staff=True)


def _as_sent(incoming: Incoming) -> list[Payload]:
    """Files go by their id, not as a copy: a Business chat takes no copies."""
    if found := file_in(incoming.message):
        kind, file = found
        return [
            {
                "op": "media",
                "kind": kind,
                "file_id": file["file_id"],
                "text": incoming.text,
                "entities": incoming.message.get("caption_entities", []),
            }
        ]
    parts = as_text(incoming.text or in_words(incoming.message))
    if len(parts) == 1 and incoming.text == incoming.message.get("text"):
        parts[0]["entities"] = incoming.message.get("entities", [])
    return parts
