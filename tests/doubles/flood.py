"""Telegram's flood limits, which it states only roughly."""

from collections import defaultdict

BURST = 5  # what a quiet chat takes at once, before its one message a second
OVERALL_PER_SECOND = 30
GROUP_PER_MINUTE = 20


class Flood:
    def __init__(self):
        self.sent_at = defaultdict(list)
        self._all = []
        self._drained_at = defaultdict(float)

    def record(self, chat_id, at):
        self.sent_at[chat_id].append(at)
        self._all.append(at)
        self._drained_at[chat_id] = max(self._drained_at[chat_id], at) + 1

    def seconds_to_wait(self, chat_id, at):
        free_at = [self._drained_at[chat_id] - (BURST - 1), _free_at(self._all, OVERALL_PER_SECOND, 1)]
        if chat_id < 0:
            free_at.append(_free_at(self.sent_at[chat_id], GROUP_PER_MINUTE, 60))
        return max(0, max(free_at) - at)


def _free_at(times, limit, window_seconds):
    return times[-limit] + window_seconds if len(times) >= limit else 0
