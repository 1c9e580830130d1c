from deskwren.errors import DeskwrenError
from deskwren.text import storable

_LONGEST = 200


class BadChatId(DeskwrenError, ValueError):
    pass


def checked_chat(chat: object) -> str:
    """A chat id is any short text. A number stands for its digits."""
    text = str(chat) if isinstance(chat, str | int) else ""
    if not text.strip() or len(text) > _LONGEST or storable(text) != text:
        raise BadChatId(f"A chat id must be a number or text of 1 to {_LONGEST} characters.")
    return text
