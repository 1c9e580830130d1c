"""What the doubles share: a lifetime, one lock, waiting, and the script of faults."""

import threading
import time

from .faults import PATIENCE_SECONDS, Fault, Gate
from .server import Server

RECHECK_SECONDS = 0.05


class Double:
    """Serves inside a `with` block. Subclasses define `_respond(request)`."""

    def __init__(self):
        self._changed = threading.Condition()  # re-entrant; guards all of a double's state
        self._closed = threading.Event()
        self._faults = []
        self._gates = []
        self._server = Server(self._respond)
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}"

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop()
        with self._changed:
            self._closed.set()
            self._changed.notify_all()
            for gate in self._gates:
                gate.release()
        # A script that broke in a server thread must fail its test, not pass for an outage.
        if self._server.errors:
            raise self._server.errors[0]

    def wait_until(self, predicate, timeout=PATIENCE_SECONDS):
        """Return the first true value of `predicate()`, or fail the test."""
        if value := self._wait(predicate, timeout):
            return value
        raise AssertionError(f"The condition was still false after {timeout} s.")

    def heal(self):
        """Forget every scripted failure. Gates stay as they are."""
        with self._changed:
            self._faults.clear()

    def _respond(self, request):
        raise NotImplementedError

    def _wait(self, predicate, timeout):
        deadline = time.monotonic() + timeout
        with self._changed:
            while not (value := predicate()) and (left := deadline - time.monotonic()) > 0:
                # A predicate may watch a database or a log, which notify nobody.
                self._changed.wait(min(left, RECHECK_SECONDS))
            return value

    def _add_fault(self, matches, outcome, times):
        with self._changed:
            self._faults.append(Fault(matches, outcome, times))

    def _take_fault(self, call):
        """The outcome of the oldest fault that is left for this call, or None."""
        with self._changed:
            for fault in self._faults:
                if fault.times != 0 and fault.matches(call):
                    if fault.times is not None:
                        fault.times -= 1
                    return fault.outcome
        return None

    def _add_gate(self, matches):
        gate = Gate(matches)
        with self._changed:
            self._gates.append(gate)
        return gate

    def _pass_gates(self, call):
        with self._changed:
            gates = [gate for gate in self._gates if gate.matches(call)]
        for gate in gates:
            gate.pass_through()
