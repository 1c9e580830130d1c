"""What customers have asked staff to do with an order."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from deskwren_storage.repositories.base import Repository, locks_chat
from deskwren_storage.timestamps import moment


class RequestKind(StrEnum):
    CANCEL = "cancel"
    ADDRESS = "address"
    RETURN = "return"


class RequestState(StrEnum):
    PROPOSED = "proposed"
    """The customer has yet to confirm it, and staff know nothing of it."""
    OPEN = "open"
    REPLACED = "replaced"
    DONE = "done"
    DECLINED = "declined"


@dataclass(frozen=True, slots=True)
class Request:
    id: int
    chat: str
    key: str
    number: str
    kind: RequestKind
    detail: str
    """The new address, or the reason."""
    state: RequestState
    at: datetime


class Requests(Repository):
    @locks_chat
    def propose(self, chat: str, key: str, number: str, kind: RequestKind, detail: str) -> Request:
        """It takes the place of an unconfirmed one of the same order and kind."""
        state = RequestState.PROPOSED
        self._sql.run(
            "DELETE FROM order_requests WHERE chat = ? AND key = ? AND kind = ? AND state = ?",
            *(chat, key, kind.value, state.value),
        )
        request_id = self._sql.value(
            "INSERT INTO order_requests (chat, key, number, kind, detail, state, at)"
            " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
            *(chat, key, number, kind.value, detail, state.value, self._now),
        )
        return Request(request_id, chat, key, number, kind, detail, state, moment(self._now))

    @locks_chat
    def of(self, chat: str, state: RequestState | None = None) -> list[Request]:
        rows = self._sql.rows(
            "SELECT id, key, number, kind, detail, state, at FROM order_requests"
            " WHERE chat = ? AND state = coalesce(?, state) ORDER BY id",
            *(chat, state and state.value),
        )
        return [
            Request(request_id, chat, key, number, RequestKind(kind), detail, RequestState(now), moment(at))
            for request_id, key, number, kind, detail, now, at in rows
        ]

    @locks_chat
    def get(self, chat: str, request_id: int, state: RequestState) -> Request | None:
        """None if it is gone, or no longer in that state."""
        return next((one for one in self.of(chat, state) if one.id == request_id), None)

    def move(self, request: Request, state: RequestState) -> None:
        self._sql.run(
            "UPDATE order_requests SET state = ?, at = ? WHERE id = ?", state.value, self._now, request.id
        )
