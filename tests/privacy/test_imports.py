"""Cards in imported transcripts."""

import json
from contextlib import contextmanager

import pytest

from deskwren.parsing.scratch import scratch_database
from tests.privacy.traces import CARD, DIGITS, MASK, everything, leaks
from tests.transcripts.importing import Desk, own, telegram_json, undated, whatsapp


@pytest.fixture
def desk(store, tmp_path):
    return Desk(store, tmp_path)


def plain(*lines):
    return "".join(f"Agent: {line[2:]}\n" if line[0] == ">" else f"Customer: {line}\n" for line in lines)


@pytest.fixture(params=[own, undated, telegram_json, whatsapp, plain])
def export(request):
    return request.param


@pytest.fixture
def imported(desk, export):
    """Imports lines in each format, and gives the number of new messages and the texts of the one chat."""

    def imported(*lines):
        agents = {whatsapp: ["Tea Shop"]}.get(export, [])
        added = desk.imports(export(*lines), agents=agents).added
        return added, desk.texts(*desk.chats())

    return imported


def load_order(cli, tmp_path):
    (tmp_path / "orders.csv").write_text(f"order,email,status\n{DIGITS},ana@example.org,sent\n")
    cli("orders", "load", "orders.csv")


def test_a_card_is_masked_on_both_sides_and_importing_again_adds_nothing(desk, imported):
    lines = ["Hello", "> How will you pay?", f"With {CARD}", f"> Charging the card {DIGITS}."]
    texts = ["Hello", "How will you pay?", f"With {MASK}", f"Charging the card {MASK}."]
    assert imported(*lines) == (4, texts)
    assert imported(*lines) == (0, texts)
    assert not leaks(everything(desk.store))


def test_a_number_that_was_asked_for_is_left_alone_from_then_on(desk, imported):
    _, texts = imported("> What is your order number?", DIGITS, *["> Hm.", "Well?"] * 5, f"> So, {DIGITS}.")
    assert (texts[1], texts[-1]) == (DIGITS, f"So, {DIGITS}.")
    assert desk.facts(*desk.chats()) == {DIGITS}


def test_importing_again_adds_nothing_though_the_number_has_since_become_an_order(imported, cli, tmp_path):
    lines = [f"It is {DIGITS}", "> Let me look."]
    assert imported(*lines) == (2, [f"It is {MASK}", "Let me look."])
    load_order(cli, tmp_path)
    assert imported(*lines) == (0, [f"It is {MASK}", "Let me look."])


def test_the_question_counts_in_a_file_that_has_the_newest_first(desk):
    desk.imports(own((60, DIGITS), (0, "> What is your order number?")))
    assert desk.texts() == ["What is your order number?", DIGITS]


def test_another_conversations_question_does_not_count(desk):
    desk.imports(own("> What is your order number?", DIGITS, chat="7") + own(DIGITS))
    assert desk.texts() == [MASK]


def test_a_loaded_orders_number_is_left_alone(desk, cli, tmp_path):
    load_order(cli, tmp_path)
    desk.imports(own(CARD))
    assert desk.texts() == [CARD]


def test_a_number_that_fits_the_shops_pattern_is_left_alone(desk, monkeypatch):
    monkeypatch.setenv("DESKWREN_ORDER_PATTERN", r"45\d{14}")
    desk.imports(own(DIGITS))
    assert desk.texts() == [DIGITS]


def test_what_an_export_carries_is_masked_too(desk):
    carried = {
        "summary": f"Paid with {CARD}.",
        "summary_covers": 1,
        "model_facts": [{"kind": "order", "value": "1042", "note": f"paid with {CARD}"}],
        "removed": [{"kind": "detail", "value": DIGITS, "at": "2024-07-16T09:00:00+00:00"}],
    }
    desk.imports(own("My order is 1042", **carried))
    assert desk.export()["summary"] == f"Paid with {MASK}."
    assert not leaks(everything(desk.store))


def test_an_order_number_in_a_carried_summary_stays(desk):
    desk.imports(own(f"My order is {DIGITS}", summary=f"Asked about {DIGITS}.", summary_covers=1))
    assert desk.export()["summary"] == f"Asked about {DIGITS}."


def test_a_chat_that_was_masked_live_knows_its_own_unmasked_export(desk):
    desk.hears(f"Please charge {CARD}")
    [message] = desk.export()["messages"]
    unmasked = {"chat": "42", "messages": [message | {"text": f"Please charge {CARD}"}]}
    assert desk.imports(json.dumps(unmasked)).added == 0


def test_a_card_is_never_written_to_the_spool(desk, monkeypatch):
    statements = []

    @contextmanager
    def watched():
        with scratch_database() as db:
            db.set_trace_callback(statements.append)
            yield db

    monkeypatch.setattr("deskwren.transcripts.importer.scratch_database", watched)
    desk.imports(own(f"With {CARD}"), dry_run=True)
    assert MASK in str(statements)
    assert not leaks(statements)
