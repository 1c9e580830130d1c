"""A customer's PDF."""

from threading import Event

import pytest

from deskwren.channels.telegram.inbound import media
from deskwren_prompts import translate
from tests.channels.telegram.conversations.test_files import files_for
from tests.harness.documents import SCAN, at, pdf

BILL = pdf(at(72, 700, "Invoice", "Paid by Visa 4242 4242 4242 4242", "Total £83.17"))


def test_a_pdf_is_data_for_one_turn_with_its_card_masked_and_its_figures_quotable(ana, model, telegram):
    model.reply = lambda call: "You paid £83.17." if call.number == 1 else "We do."
    assert ana.says(None, document=telegram.file(BILL, "bill.pdf")) == "You paid £83.17."
    ana.says("Do you sell lamps?")
    first, second = (call.system for call in model.replies)
    assert "\n> Paid by Visa [card ending 4242]\n> Total £83.17" in first
    assert "Paid by Visa" not in second + str(ana.transcript)


def test_a_long_pdf_shows_its_start_and_its_end(ana, model, telegram):
    pages = [
        at(72, 700, *(f"Line {page}-{line} is a brass lamp." for line in range(40))) for page in range(9)
    ]
    ana.says(None, document=telegram.file(pdf(*pages), "bill.pdf"), caption="Is this right?")
    shown = model.replies[0].system
    assert all(part in shown for part in ("Line 0-0 ", "is not shown", "Line 8-39 "))
    assert "Line 4-0 " not in shown


@pytest.mark.parametrize(
    ("content", "size", "apology"),
    [
        (pdf(SCAN), None, "pdf_scanned"),
        (pdf("", locked=True), None, "pdf_locked"),
        (BILL, 11 * 2**20, "pdf_too_large"),
    ],
    ids=["scanned", "locked", "large"],
)
def test_an_unreadable_pdf_gets_its_cause_and_goes_to_staff(
    shop, ana, owner, telegram, content, size, apology
):
    reply = ana.says(None, document=telegram.file(content, "bill.pdf", file_size=size))
    assert reply == f"{translate('en', apology, megabytes=10)}\n\n{translate('en', 'flagged')}"
    assert list(map(telegram.content, files_for(shop, owner, "document"))) == [content]


def test_a_slow_pdf_holds_up_no_other_chat(shop, ana, telegram, monkeypatch):
    started, finish, read = Event(), Event(), media.read_document

    def slowly(*args, **options):
        started.set()
        assert finish.wait(20)
        return read(*args, **options)

    monkeypatch.setattr(media, "read_document", slowly)
    ana.writes(None, document=telegram.file(BILL, "bill.pdf"))
    assert started.wait(20)
    assert shop.customer().says("Do you sell lamps?") == "Reply 1."
    finish.set()
