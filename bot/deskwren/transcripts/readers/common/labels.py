"""What a label such as "customer", "bot" or "internal note" says of a message."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache

from deskwren.language.cues import pattern, words
from deskwren.parsing.tables import header_key
from deskwren.transcripts.entries import Conversation, FileMessage, LeftOut
from deskwren_storage.records import Mark, Role


@dataclass(frozen=True, slots=True)
class Label:
    role: Role | None = None
    marks: frozenset[Mark] = frozenset()
    left_out: str = ""

    def entry(
        self,
        conversation: Conversation,
        speaker: str,
        text: str,
        at: datetime | None = None,
        speaker_id: str = "",
        message_id: str = "",
    ) -> FileMessage | LeftOut:
        if self.left_out or not text.strip():
            return LeftOut(conversation, self.left_out or "no text")
        return FileMessage(
            conversation, speaker, text, at, self.role, speaker_id or None, message_id or None, self.marks
        )


UNKNOWN = Label()
CUSTOMER = Label(Role.CUSTOMER)
AGENT = Label(Role.AGENT)
BOT = Label(Role.AGENT, frozenset({Mark.AUTOMATIC}))
NOTE = Label(left_out="private note")
SYSTEM = Label(left_out="system")
TOOL = Label(left_out="tool traffic")
DELETED = Label(left_out="deleted")

_LISTS = {
    "customer": CUSTOMER,
    "agent": AGENT,
    "bot": BOT,
    "note": NOTE,
    "system": SYSTEM,
    "tool": TOOL,
    "deleted": DELETED,
}
_REMARK = re.compile(r"[(（\[【]([^()（）\[\]【】]{1,40})[)）\]】]")
_NUMBER_OR_NAME = re.compile(r"[\s_#-]*\d+$|\s*[(（].*")


@cache
def _labels() -> dict[str, Label]:
    return {header_key(word): label for name, label in _LISTS.items() for word in words(f"labels.{name}")}


@lru_cache(maxsize=1024)
def label_of(word: str) -> Label:
    """A label may carry a number or a name, as in "Customer 2" and "Agent (Sam)"."""
    word = word[:100].strip()
    if pattern("<labels.note_phrases>").search(word.lower()):
        return NOTE
    remarks = (_labels().get(header_key(remark), UNKNOWN) for remark in _REMARK.findall(word))
    hidden = next((remark for remark in remarks if remark.left_out), None)
    title = pattern("<labels.joined_to_name>").match(word)
    return hidden or _labels().get(header_key(title[0] if title else _NUMBER_OR_NAME.sub("", word)), UNKNOWN)


def opens_as_a_note(text: str) -> bool:
    """Where a format has no field for it, staff write "[internal]" or the like before their words."""
    remark = _REMARK.match(text.lstrip())
    return bool(
        remark and label_of(remark[1]) is NOTE and header_key(remark[1]) not in words("labels.bare_note")
    )
