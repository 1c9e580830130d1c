"""Sorting a spooled file's conversations into the chats that they belong to."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from deskwren.language.cues import pattern
from deskwren.memory.chat_ids import BadChatId, checked_chat
from deskwren.memory.payment_cards import mask_blindly
from deskwren.text.sanitize import storable
from deskwren.transcripts.entries import ExportedMemory
from deskwren.transcripts.errors import TranscriptError
from deskwren.transcripts.pipeline.dedupe import source_of
from deskwren.transcripts.pipeline.roles import SpeakerRoles, plain_name
from deskwren.transcripts.pipeline.spool import Spool
from deskwren_storage.records import Message
from deskwren_storage.timestamps import UNDATED, moment_if_dated

_LONGEST_NAME = 100


@dataclass(slots=True)
class StagedChat:
    """The conversations of one file that go to one chat."""

    chat: str
    spool: Spool
    roles: SpeakerRoles
    conversations: list[int] = field(default_factory=list)
    id_derived: bool = False
    """Neither the file nor the operator said whose it is, so its id was derived."""
    linked: bool = False
    """Its id has been joined to another chat, which is where it goes."""

    @property
    def size(self) -> int:
        return sum(self.spool.sizes[number] for number in self.conversations)

    @property
    def exported(self) -> list[ExportedMemory]:
        return [one for number in self.conversations for one in self.spool.exported.get(number, ())]

    def messages(self) -> Iterator[Message]:
        for spooled in self.spool.messages(self.conversations):
            role = self.roles.role(spooled.conversation, spooled.speaker)
            conversation = self.spool.conversations[spooled.conversation]
            source = (
                source_of(conversation, spooled.id, spooled.at)
                if spooled.id and spooled.at != UNDATED
                else None
            )
            yield Message(
                role,
                spooled.text,
                moment_if_dated(spooled.at),
                source=source,
                marks=spooled.marks,
                author=spooled.speaker.author,
            )


def stage(
    file: str, spool: Spool, roles: SpeakerRoles, given: str | None, resolve_link: Callable[[str], str]
) -> list[StagedChat]:
    if given is not None and len(spool.sizes) > 1:
        raise TranscriptError(
            file,
            f"it holds {len(spool.sizes):,} conversations, and --chat is for a file with one: leave it out.",
        )
    chats: dict[str, StagedChat] = {}
    derived: Counter[str] = Counter()
    for number in spool.sizes:
        named = given or spool.conversations[number].chat
        chat = named or _derived_id(spool, roles, number)
        if not named:
            # Two people can share a name, or even a whole short conversation.
            derived[chat] += 1
            chat += f"~{derived[chat]}" if derived[chat] > 1 else ""
        try:
            home = resolve_link(checked_chat(chat))
        except BadChatId as error:
            raise TranscriptError(file, str(error), f"conversation {number + 1}") from None
        staged = chats.setdefault(
            home, StagedChat(home, spool, roles, id_derived=not named, linked=home != chat)
        )
        staged.conversations.append(number)
    return list(chats.values())


def _derived_id(spool: Spool, roles: SpeakerRoles, number: int) -> str:
    """An id that the same conversation gets again, whatever its file is called."""
    system = spool.conversations[number].system
    customers = roles.customers(number)
    for customer in customers:
        name = customer.id or plain_name(customer.name)
        if name and not pattern(r"(?:<labels.nameless>|[a-z])(?: ?\d)?").fullmatch(name.lower()):
            return f"{system}:{storable(name)[:_LONGEST_NAME]}"
    digest = hashlib.sha256()
    for spooled in spool.messages([number]):
        digest.update(f"{spooled.at} {mask_blindly(spooled.text)}\0".encode())
        # Hash only the opening, which a later export shares. Undated openings are too alike, so hash all.
        if spooled.at != UNDATED and spooled.speaker in customers:
            break
    return f"{system}:{digest.hexdigest()[:16]}"
