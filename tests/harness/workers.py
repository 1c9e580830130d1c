"""The real worker, in a process that can be killed or in a thread whose clock can be moved."""

import asyncio
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from deskwren.app import run_worker
from deskwren.config.settings import Settings
from deskwren.worker import leadership, worker
from deskwren_storage.repositories.queues import claims
from deskwren_storage.store import Store
from tests.harness.command import source_of
from tests.harness.fork import Fork

# These are not settings, so a process is given the test's values before it starts the command.
_TIMINGS = (
    (claims, "LEASE_SECONDS"),
    (leadership, "POLL_LEASE_SECONDS"),
    (worker, "TURN_GRACE_SECONDS"),
    (worker, "STOP_SECONDS"),
)


def _program():
    lines = [
        f"import {module.__name__} as module; module.{name} = {getattr(module, name)}"
        for module, name in _TIMINGS
    ]
    return "\n".join([*lines, source_of("run")])


def shorten_leases(monkeypatch, seconds=1.5):
    """For the workers that start after this, in threads and in processes. Renewals keep in proportion."""
    monkeypatch.setattr(claims, "LEASE_SECONDS", seconds)
    monkeypatch.setattr(leadership, "POLL_LEASE_SECONDS", seconds)


class WorkerProcess:
    def __init__(self, log_path, variables, *, forked=False):
        self._log_path = log_path
        environment = os.environ | variables
        with log_path.open("wb") as log:
            if forked:
                self._process = Fork(_program(), environment, [log.fileno()] * 3)
            else:
                command = [sys.executable, "-c", _program()]
                self._process = subprocess.Popen(
                    command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
                )

    @property
    def log(self):
        return self._log_path.read_text(encoding="utf-8")

    def terminate(self):
        self._process.terminate()

    def wait(self):
        return self._process.wait(timeout=30)

    def kill(self):
        self._process.kill()
        self.wait()

    def stop(self):
        self.kill()
        assert "Traceback" not in self.log, self.log


class WorkerThread:
    def __init__(self, clock, overrides):
        self._settings = Settings.load(**overrides)
        self._store = Store.open(self._settings.database_url, clock)
        self._clock = clock
        self._stop = asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = ThreadPoolExecutor(1)
        self._running = self._thread.submit(self._run)

    def _run(self):
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner, self._store:
            runner.run(run_worker(self._settings, self._store, self._stop, self._clock.monotonic))

    def stop(self):
        if not self._running.done():
            self._loop.call_soon_threadsafe(self._stop.set)
        self._running.result(timeout=30)
        self._thread.shutdown()
