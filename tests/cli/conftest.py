from typing import NamedTuple

import pytest

from tests.harness import deskwren


class Printed(NamedTuple):
    out: str
    err: str


@pytest.fixture
def cli():
    """Runs a command that reads `lines` from standard input."""

    def run(*arguments, lines=(), fails=False):
        done = deskwren(*arguments, stdin="\n".join(lines), fails=fails)
        return Printed(done.stdout, done.stderr)

    return run
