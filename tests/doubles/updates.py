"""A bot's queue of updates, and the rules of polling it."""

from .botapi import ApiError

OPT_IN_KINDS = {"chat_member", "message_reaction", "message_reaction_count"}
OFFSET_SLACK = 10  # an offset further than this past the queue's end is ignored
RIVAL = "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running"


class UpdateQueue:
    """Callers hold `changed`, which a long poll gives up while it waits."""

    def __init__(self, changed, closed):
        self.next_id = 1000
        self.allowed = []
        self.unconfirmed = []
        self.waiter = None
        self._changed = changed
        self._closed = closed

    def push(self, update):
        update_id = self.next_id
        self.next_id += 1
        if any(self._wants(kind) for kind in update):
            self.unconfirmed.append({"update_id": update_id, **update})
            self._changed.notify_all()
        return update_id

    def poll(self, offset=0, limit=100, timeout=0, allowed_updates=None):
        if allowed_updates is not None:
            self.allowed = allowed_updates
        self._confirm(offset)
        if timeout > 0 and not self.unconfirmed:
            self._wait(min(timeout, 50))
        return self.unconfirmed[: max(1, min(limit, 100))]

    def _wants(self, kind):
        return kind in self.allowed if self.allowed else kind not in OPT_IN_KINDS

    def _confirm(self, offset):
        if offset < 0:
            self.unconfirmed = self.unconfirmed[offset:]
        elif offset <= self.next_id + OFFSET_SLACK:
            self.unconfirmed = [update for update in self.unconfirmed if update["update_id"] >= offset]

    def _wait(self, seconds):
        me = self.waiter = object()
        self._changed.notify_all()
        self._changed.wait_for(
            lambda: self.unconfirmed or self.waiter is not me or self._closed.is_set(), seconds
        )
        if self.waiter is not me:
            raise ApiError(409, RIVAL)
        self.waiter = None
