"""The real worker, in a process that can be killed or in a thread whose clock can be moved."""

import asyncio
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from deskwren.app import run_worker
from deskwren.config.settings import Settings
from deskwren.worker import leadership, worker
from deskwren_storage.repositories.queues import claims
from deskwren_storage.store import Store

# These are no settings, so a process is given the test's values before it starts the command.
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
    return "\n".join([*lines, "from deskwren.cli import main; main()"])


def shorten_leases(monkeypatch, seconds=1.5):
    """For the workers that start after this, in threads and in processes. Renewals keep in proportion."""
    monkeypatch.setattr(claims, "LEASE_SECONDS", seconds)
    monkeypatch.setattr(leadership, "POLL_LEASE_SECONDS", seconds)


class WorkerProcess:
    def __init__(self, log_path, variables):
        self._log_path = log_path
        with log_path.open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-c", _program(), "run"],
                env=os.environ | variables,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    @property
    def log(self):
        return self._log_path.read_text(encoding="utf-8")

    def terminate(self):
        self.process.send_signal(signal.SIGTERM)

    def wait(self):
        return self.process.wait(timeout=30)

    def kill(self):
        self.process.kill()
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
