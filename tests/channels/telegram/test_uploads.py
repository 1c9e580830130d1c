"""Commands that take a file, when the worker is stopped in the middle of one."""

import threading

import pytest

from deskwren.channels.telegram.commands import admin
from deskwren_storage.slices import Stopped
from tests.desk.staff import ORDERS

ADMIN = 900
ARTICLE = b"# Returns\n\nWithin 30 days."


@pytest.mark.parametrize(
    ("command", "loader", "name", "data", "report"),
    [
        ("/orders", "load_orders", "orders.csv", ORDERS, "Loaded "),
        ("/articles", "add_articles", "returns.md", ARTICLE, "Added 1 article from 1 file."),
    ],
    ids=["orders", "articles"],
)
def test_an_upload_stops_with_the_worker_and_the_next_worker_loads_it(
    shop, monkeypatch, command, loader, name, data, report
):
    monkeypatch.setattr("deskwren.worker.worker.TURN_GRACE_SECONDS", 0.05)
    load, begun, stopped = getattr(admin, loader), threading.Event(), threading.Event()

    def load_during_shutdown(*arguments, slices, **options):
        begun.set()
        with pytest.raises(Stopped):
            shop.wait_until(slices.raise_if_stopped)
        with pytest.raises(Stopped):
            load(*arguments, slices=slices, **options)
        stopped.set()

    owner = shop.open(admins=str(ADMIN)).customer(ADMIN)
    with monkeypatch.context() as patch:
        patch.setattr(admin, loader, load_during_shutdown)
        owner.writes(None, caption=command, document=shop.telegram.file(data, name))
        assert begun.wait(30)
    shop.restart()
    assert stopped.wait(30)
    assert owner.waits_for(1)[0].startswith(report)
