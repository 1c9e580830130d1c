"""Validating the chat ids that programs and staff supply."""

from deskwren.errors import DeskwrenError
from deskwren.text.sanitize import storable
from deskwren_storage.repositories.memory.chats import STAFF_SIDE

_LONGEST = 200


class BadChatId(DeskwrenError, ValueError):
    pass


def checked_chat(chat: object) -> str:
    """A chat id is any short text. A number stands for its digits."""
    text = str(chat) if isinstance(chat, str | int) else ""
    if not text.strip() or len(text) > _LONGEST or storable(text) != text:
        raise BadChatId(f"A chat id must be a number or text of 1 to {_LONGEST} characters.")
    if text.startswith(STAFF_SIDE):
        raise BadChatId(f"A chat id cannot start with {STAFF_SIDE}, which deskwren keeps for itself.")
    return text
