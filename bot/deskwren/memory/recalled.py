"""How a message from long ago is shown: word for word, with its date."""

from datetime import tzinfo

from deskwren.memory.turns import as_lines
from deskwren_storage.records import Message


def dated_line(message: Message, zone: tzinfo) -> str:
    date = message.at.astimezone(zone).date().isoformat() if message.at else "undated"
    return f"[{date}] {as_lines([message])}"
