"""A command at a pseudo-terminal, with a person who reads and types."""

import os
import re
import select

import pytest

from tests.harness.command import source_of
from tests.harness.fork import Fork

pty = pytest.importorskip("pty")
PATIENCE_SECONDS = 90


class Terminal:
    def __init__(self, *arguments):
        self._ours, theirs = pty.openpty()
        self._process = Fork(source_of(*arguments), os.environ, [theirs] * 3)
        os.close(theirs)
        self.screen = ""
        self._read_up_to = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._ours)
        assert "Traceback" not in self.screen, self.screen

    def sees(self, pattern):
        while not (found := re.compile(pattern).search(self.screen, self._read_up_to)):
            assert self._read(), f"{pattern} never came:\n{self.screen}"
        self._read_up_to = found.end()
        return found

    def answers(self, question, answer=""):
        self.sees(f"{question}.*: ")
        os.write(self._ours, f"{answer}\n".encode())

    def skips_the_shop(self):
        for question in ("The shop's name", "Time zone", "Opening hours", "Material"):
            self.answers(question)

    def interrupts(self):
        self._process.send_signal(2)

    def status(self):
        while self._read():
            pass
        return self._process.wait(PATIENCE_SECONDS)

    def _read(self):
        assert select.select([self._ours], [], [], PATIENCE_SECONDS)[0], self.screen
        try:
            more = os.read(self._ours, 4096)
        except OSError:
            return False
        self.screen += more.decode(errors="replace")
        return bool(more)
