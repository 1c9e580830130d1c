"""Child processes that start at once, as forks of a server process that has already imported deskwren.

The imports take two seconds. A fork does not see variables that a library reads while it is imported.
"""

import gc
import multiprocessing
import os
import signal
import sys
from multiprocessing.connection import Connection


class Fork:
    """Runs Python source, with three file descriptors as its standard streams. The methods are `Popen`'s."""

    def __init__(self, program, environment, descriptors):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["deskwren.app", "deskwren.cli", "unittest.mock"])
        # multiprocessing passes a Connection's descriptor to the child.
        streams = [Connection(os.dup(descriptor)) for descriptor in descriptors]
        self._process = context.Process(target=_run, args=(program, dict(environment), streams), daemon=True)
        self._process.start()
        for stream in streams:
            stream.close()
        self.kill = self._process.kill
        self.terminate = self._process.terminate

    def send_signal(self, number):
        os.kill(self._process.pid, number)

    def wait(self, timeout=None):
        self._process.join(timeout)
        assert self._process.exitcode is not None, f"The process was still running after {timeout} s."
        return self._process.exitcode


def _run(program, environment, streams):
    # A garbage collection would write to every inherited object, and so copy all the shared memory.
    gc.freeze()
    os.environ.clear()
    os.environ.update(environment)
    if os.isatty(streams[0].fileno()):
        # A password prompt would otherwise appear on the developer's own terminal.
        os.setsid()
    # Tests that run in the background inherit an ignored Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number, stream in enumerate(streams):
        os.dup2(stream.fileno(), number)
    sys.stdin = os.fdopen(0)
    sys.stdout, sys.stderr = (os.fdopen(number, "w", buffering=1) for number in (1, 2))
    exec(program, {})
