"""What staff sent to each customer and where it arrived, so that it can be edited or taken back."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

from deskwren_storage.repositories.base import Repository, locks_chat


@dataclass(frozen=True, slots=True)
class Copy:
    """One message in the customer's chat."""

    message_id: int
    route: str | None
    digest: str
    """A hash of what it shows, which tells whether it needs editing."""


@dataclass(frozen=True, slots=True)
class SentMessage:
    origin: str
    """The channel's id of the message that staff wrote."""
    command: str
    """The command that sent it, if one did."""
    wording: str
    """A hash of what staff wrote."""
    files: str
    """A hash of the files that it had."""
    unsent: bool = False
    copies: Mapping[str, Copy] = field(default_factory=dict)
    """By the name of each part that has been delivered."""


class SentMessages(Repository):
    @locks_chat
    def save(self, chat: str, sent: SentMessage) -> None:
        copies = json.dumps({part: asdict(copy) for part, copy in sent.copies.items()})
        self._sql.run(
            "INSERT INTO sent_messages (chat, origin, command, wording, files, unsent, copies)"
            " VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (chat, origin)"
            " DO UPDATE SET wording = excluded.wording, unsent = excluded.unsent, copies = excluded.copies",
            *(chat, sent.origin, sent.command, sent.wording, sent.files, int(sent.unsent), copies),
        )

    @locks_chat
    def get(self, chat: str, origin: str) -> SentMessage | None:
        return self._first("chat = ? AND origin = ?", chat, origin)

    @locks_chat
    def latest(self, chat: str) -> SentMessage | None:
        """The last one that has not been taken back."""
        return self._first("chat = ? AND unsent = 0 ORDER BY id DESC LIMIT 1", chat)

    @locks_chat
    def with_copy(self, chat: str, message_id: int) -> list[SentMessage]:
        """Those that have a copy with this id, latest first. Each Business chat counts its ids apart."""
        return self._all(
            "chat = ? AND copies LIKE ? ORDER BY id DESC", chat, f'%"message_id": {message_id},%'
        )

    def _first(self, condition: str, *values: object) -> SentMessage | None:
        return next(iter(self._all(condition, *values)), None)

    def _all(self, condition: str, *values: object) -> list[SentMessage]:
        rows = self._sql.rows(
            f"SELECT origin, command, wording, files, unsent, copies FROM sent_messages WHERE {condition}",
            *values,
        )
        return [
            SentMessage(origin, command, wording, files, bool(unsent), _copies(stored))
            for origin, command, wording, files, unsent, stored in rows
        ]


def _copies(stored: str) -> dict[str, Copy]:
    return {part: Copy(**copy) for part, copy in json.loads(stored).items()}
