"""The real worker, in a process that can be killed or in a thread whose clock can be moved."""

import asyncio
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

from deskwren.app import run_worker
from deskwren.settings import Settings
from deskwren_storage.store import Store
from tests.harness.command import COMMAND


class WorkerProcess:
    def __init__(self, log_path, variables):
        self._log_path = log_path
        with log_path.open("wb") as log:
            self.process = subprocess.Popen(
                [*COMMAND, "run"],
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
        self._stop = asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = ThreadPoolExecutor(1)
        self._running = self._thread.submit(self._run)

    def _run(self):
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner, self._store:
            runner.run(run_worker(self._settings, self._store, self._stop))

    def stop(self):
        if not self._running.done():
            self._loop.call_soon_threadsafe(self._stop.set)
        self._running.result(timeout=30)
        self._thread.shutdown()
