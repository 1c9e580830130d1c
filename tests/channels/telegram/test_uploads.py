"""Commands that take a file."""

import io
import threading
from zipfile import ZipFile

import pytest

from deskwren_storage.slices import Slices, Stopped
from tests.desk.staff import ORDERS
from tests.harness.documents import at, docx, paragraph, pdf

ADMIN = 900
ARTICLE = b"# Returns\n\nWithin 30 days."


@pytest.mark.parametrize(
    ("command", "name", "data", "report"),
    [
        ("/orders", "orders.csv", ORDERS, "Loaded "),
        ("/articles", "returns.md", ARTICLE, "Added 1 article from 1 file."),
    ],
    ids=["orders", "articles"],
)
def test_an_upload_stops_with_the_worker_and_the_next_worker_loads_it(
    shop, monkeypatch, command, name, data, report
):
    monkeypatch.setattr("deskwren.worker.worker.TURN_GRACE_SECONDS", 0.05)
    check, begun, stopped = Slices.raise_if_stopped, threading.Event(), threading.Event()

    def wait_for_shutdown(slices):
        begun.set()
        try:
            shop.wait_until(lambda: check(slices))
        except Stopped:
            stopped.set()
            raise

    owner = shop.open(admins=str(ADMIN)).customer(ADMIN)
    with monkeypatch.context() as patch:
        patch.setattr(Slices, "raise_if_stopped", wait_for_shutdown)
        owner.writes(None, caption=command, document=shop.telegram.file(data, name))
        assert begun.wait(30)
    shop.restart()
    assert stopped.is_set()
    assert owner.waits_for(1)[0].startswith(report)


def test_documents_are_uploaded_alone_or_in_a_zip_with_the_flag(shop, model):
    owner = shop.open(admins=str(ADMIN)).customer(ADMIN)

    def upload(caption, name, data):
        return owner.says(None, caption=caption, document=shop.telegram.file(data, name))

    with ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("warranty.pdf", pdf(at(50, 700, "The warranty lasts two years.")))
    assert upload("/articles", "Fitting.DOCX", docx(paragraph("A fitting is $40."))).startswith("Added 1 ")
    assert "only with --documents" in upload("/articles", "help.zip", zipped.getvalue())
    assert "Took warranty.pdf" in upload("/articles —documents", "help.zip", zipped.getvalue())
    shop.customer().says("hello")
    assert "A fitting is $40." in model.replies[0].system
    assert "lasts two years" in model.replies[0].system
