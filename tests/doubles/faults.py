"""Scripted trouble: outcomes that replace the usual one, and gates that keep calls waiting."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

PATIENCE_SECONDS = 20


@dataclass
class Fault:
    matches: Callable
    outcome: object
    times: int | None  # None never runs out


class Gate:
    """Keeps every matching call waiting until `release()`, or the end of a `with` block."""

    def __init__(self, matches):
        self.matches = matches
        self._changed = threading.Condition()
        self._arrived = 0
        self._released = False

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.release()

    def wait_arrived(self, count=1, timeout=PATIENCE_SECONDS):
        with self._changed:
            if not self._changed.wait_for(lambda: self._arrived >= count, timeout):
                raise AssertionError(f"{self._arrived} of {count} calls reached the gate in {timeout} s.")

    def release(self):
        with self._changed:
            self._released = True
            self._changed.notify_all()

    def pass_through(self):
        with self._changed:
            self._arrived += 1
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._released)
