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


def in_words(message: Payload) -> str:
    """A contact or a place as text, or a placeholder for a file. Empty for anything else."""
    if contact := message.get("contact"):
        name = f"{contact.get('first_name', '')} {contact.get('last_name', '')}"
        return _bracketed(f"contact: {name}, phone {contact.get('phone_number', '')}")
    if place := message.get("location"):
        venue = message.get("venue", {})
        named = f"{venue.get('title', '')} {venue.get('address', '')}"
        return _bracketed(f"location: {named} {place.get('latitude')}, {place.get('longitude')}")
    if found := file_in(message):
        kind, file = found
        return _bracketed(f"{kind.replace('_', ' ')} {file.get('emoji') or file.get('file_name', '')[:80]}")
    return ""


def _bracketed(text: str) -> str:
    return f"[{one_line(storable(text)).replace(' ,', ',')}]"
