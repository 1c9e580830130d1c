import sys

import pytest

from deskwren.telemetry.logs import ThrottledLogger
from tests.cli.conftest import cli  # noqa: F401


@pytest.fixture(autouse=True)
def fresh_worker(monkeypatch):
    """No warning has been throttled yet, as in a new process, and a failed poll is soon made again."""
    for name, module in list(sys.modules.items()):
        for value in vars(module).values() if name.startswith("deskwren.") else ():
            if isinstance(value, ThrottledLogger):
                monkeypatch.setattr(value, "_logged_at", {})
    monkeypatch.setattr("deskwren.channels.telegram.connection.RETRY_SECONDS", 0.02)


@pytest.fixture
def logged(caplog):
    """The worker's log lines that have these words."""
    return lambda words: [line for line in caplog.messages if words in line]


@pytest.fixture
def echo(model):
    model.reply = lambda call: f"About {call.dialogue[-1][1]}"
    return model


@pytest.fixture
def admin(shop, monkeypatch):
    monkeypatch.setenv("DESKWREN_ADMINS", "900")
    return shop.customer(900)
