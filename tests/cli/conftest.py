import io
import logging
import sys
from typing import NamedTuple

import pytest

from deskwren.cli import main


class Printed(NamedTuple):
    out: str
    err: str


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs a command in this process, which spares each test a second of imports."""
    # A command points logging at the standard error of its own test.
    monkeypatch.setattr(logging.root, "handlers", [])

    def run(*arguments, lines=(), fails=False):
        monkeypatch.setattr(sys, "argv", ["deskwren", *arguments])
        monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(lines)))
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        code = stopped.value.code
        assert bool(code) == fails, f"{code}\n{out}\n{err}"
        return Printed(out, err + (code if isinstance(code, str) else ""))

    return run
