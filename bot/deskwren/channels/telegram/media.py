"""What a message holds besides text."""

from deskwren.text import one_line, storable
from deskwren_storage.queues import Payload

# An animation also has a `document`, so it comes first.
_FILE_KINDS = ("photo", "animation", "document", "video", "video_note", "voice", "audio", "sticker")


def file_in(message: Payload) -> tuple[str, Payload] | None:
    """Its kind, and Telegram's description of it. Of a photo's sizes, the largest."""
    kind = next((kind for kind in _FILE_KINDS if message.get(kind)), None)
    if kind is None:
        return None
    return kind, message[kind][-1] if kind == "photo" else message[kind]


def original_of(message: Payload) -> Payload | None:
    """The outbox entry that sends its file again."""
    found = file_in(message)
    return {"op": "media", "kind": found[0], "file_id": found[1]["file_id"]} if found else None


def in_words(message: Payload) -> str:
    """A contact or a place as text, or a placeholder for a file. Empty for anything else."""
    if contact := message.get("contact"):
        name = f"{contact.get('first_name', '')} {contact.get('last_name', '')}"
        phone = contact.get("phone_number", "")
        # An account's number is international, but some apps leave out its plus.
        plus = "+" if contact.get("user_id") and phone.isdecimal() and not phone.startswith("0") else ""
        return _bracketed(f"contact: {name}, phone {plus}{phone}")
    if place := message.get("location"):
        venue = message.get("venue", {})
        named = f"{venue.get('title', '')} {venue.get('address', '')}"
        return _bracketed(f"location: {named} {place.get('latitude')}, {place.get('longitude')}")
    if found := file_in(message):
        kind, file = found
        return _bracketed(f"{kind.replace('_', ' ')} {file.get('emoji') or file.get('file_name', '')[:80]}")
    return ""


def _bracketed(text: str) -> str:
    """A bracket in a file's name would end the placeholder, and the rest would pass for typed words."""
    return f"[{one_line(storable(text)).replace(' ,', ',').replace('[', '(').replace(']', ')')}]"
