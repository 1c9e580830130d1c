"""The chats that staff have been asked to look at."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from deskwren_storage.engine.database import Row
from deskwren_storage.repositories.base import Repository, locks_chat
from deskwren_storage.timestamps import moment, stamp


class Reason(StrEnum):
    ASKED = "asked"
    UNANSWERED = "unanswered"
    PROMISED = "promised"
    UNSOURCED = "unsourced"
    PAUSED = "paused"
    TAKEN = "taken"
    URGENT = "urgent"
    CHANGE = "change"
    """The customer wants to cancel, return or change an order."""


@dataclass(frozen=True, slots=True)
class Case:
    id: int
    chat: str
    reason: Reason
    opened_at: datetime
    idle_at: datetime
    silent: bool = False
    picked_up_at: datetime | None = None
    remind_at: datetime | None = None
    raises: int = 0
    closed_at: datetime | None = None
    resolved: bool = False
    rating: int | None = None
    about: str = ""
    """The problem, in the model's words."""
    urgent: bool = False
    owner: str = ""
    """The name of the first member of staff to answer."""

    @property
    def waiting(self) -> bool:
        """Whether the customer is waiting for staff, even if the bot is helping meanwhile."""
        answered = self.picked_up_at is not None and self.remind_at is None and not self.raises
        return self.closed_at is None and not answered


_SELECT = (
    "SELECT id, chat, reason, opened_at, idle_at, silent, picked_up_at, raise_at, raises, closed_at,"
    " resolved, rating, about, urgent, owner FROM cases"
)


class Cases(Repository):
    @locks_chat
    def open(self, chat: str, reason: Reason) -> Case:
        case_id = self._sql.value(
            "INSERT INTO cases (chat, reason, opened_at, idle_at) VALUES (?, ?, ?, ?) RETURNING id",
            *(chat, reason.value, self._now, self._now),
        )
        return Case(case_id, chat, reason, moment(self._now), moment(self._now))

    def save(self, case: Case) -> None:
        times = (case.idle_at, case.picked_up_at, case.remind_at, case.closed_at)
        self._sql.run(
            "UPDATE cases SET idle_at = ?, picked_up_at = ?, raise_at = ?, closed_at = ?,"
            " reason = ?, silent = ?, raises = ?, resolved = ?, about = ?, urgent = ?, owner = ?"
            " WHERE id = ?",
            *(stamp(at) if at else None for at in times),
            *(case.reason.value, int(case.silent), case.raises, int(case.resolved)),
            *(case.about, int(case.urgent), case.owner, case.id),
        )

    def rate(self, case_id: int, rating: int) -> None:
        self._sql.run("UPDATE cases SET rating = ? WHERE id = ?", rating, case_id)

    @locks_chat
    def latest(self, chat: str) -> Case | None:
        return next(iter(self._where("chat = ? ORDER BY id DESC LIMIT 1", chat)), None)

    @locks_chat
    def current(self, chat: str) -> Case | None:
        rows = self._sql.cached_rows("cases", f"{_SELECT} WHERE chat = ? AND closed_at IS NULL", chat)
        return _case(rows[0]) if rows else None

    @locks_chat
    def before(self, chat: str, case: Case) -> Case | None:
        return next(iter(self._where("chat = ? AND id < ? ORDER BY id DESC LIMIT 1", chat, case.id)), None)

    @locks_chat
    def subjects(self, chat: str) -> list[str]:
        """What the model said each of the chat's cases was about, oldest first."""
        return [case.about for case in self._where("chat = ? AND about <> '' ORDER BY id", chat)]

    def all_open(self) -> list[Case]:
        """The urgent ones first, and then the oldest."""
        return self._where("closed_at IS NULL ORDER BY urgent DESC, id")

    def needing_attention(self, most: int) -> list[Case]:
        """Open cases that are due for a reminder to staff, or have gone idle."""
        due = self._where(
            "closed_at IS NULL AND (raise_at <= ? OR idle_at <= ?) LIMIT ?", self._now, self._now, most
        )
        if due:
            self._sql.lock_exclusive()
        return due

    def open_since(self, since: datetime) -> list[Case]:
        """The cases that were open at any time from then on."""
        return self._where("closed_at IS NULL OR closed_at >= ?", stamp(since))

    def _where(self, condition: str, *values: object) -> list[Case]:
        return [_case(row) for row in self._sql.rows(f"{_SELECT} WHERE {condition}", *values)]


def _case(row: Row) -> Case:
    case_id, chat, reason, opened, idle, silent, picked_up, remind_at, raises, closed, *rest = row
    resolved, rating, about, urgent, owner = rest
    return Case(
        case_id,
        chat,
        Reason(reason),
        moment(opened),
        moment(idle),
        bool(silent),
        picked_up_at=picked_up and moment(picked_up),
        remind_at=remind_at and moment(remind_at),
        raises=raises,
        closed_at=closed and moment(closed),
        resolved=bool(resolved),
        rating=rating,
        about=about,
        urgent=bool(urgent),
        owner=owner,
    )
