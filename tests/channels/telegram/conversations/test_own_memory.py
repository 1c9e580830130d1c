"""Customers see what is known of them, and remove what they like."""

import pytest

from deskwren.memory.recorder import Recorder
from deskwren_prompts import translate
from deskwren_storage.slices import Slices

GIVEN = {"Ana Ruiz", "1042", "ana@example.org"}


@pytest.fixture
def listing(ana):
    ana.says("I'm Ana Ruiz, order 1042, ana@example.org")
    ana.says("/memory")
    return ana.last


def test_memory_shows_each_fact_with_its_date_and_a_button(shop, ana, listing):
    with shop.store.reading() as tx:
        said = next(tx.messages.oldest_first(ana.chat)).at.date()
    assert all(f"{value} ({said:%B} {said.day}, {said.year})" in listing["text"] for value in GIVEN)
    assert set(ana.buttons) == {f"Remove {value}" for value in GIVEN}


def test_a_removed_fact_stays_out_after_a_rebuild_until_it_is_stated_again(shop, ana, model, listing):
    assert ana.presses("Remove 1042") == "I have removed 1042."
    with shop.store.writing() as tx:
        Recorder().rebuild_in_slices(Slices(tx), ana.chat)
    assert ana.facts == GIVEN - {"1042"}
    ana.says("Hello")
    assert "1042" not in model.replies[-1].system
    ana.says("My order is 1042")
    assert ana.facts == GIVEN


def test_a_second_tap_does_not_remove_what_was_stated_again(shop, ana, listing, telegram):
    ana.presses("Remove 1042")
    ana.says("My order is 1042")
    telegram.press(ana.id, listing, "Remove 1042")
    telegram.press(ana.id, listing, "Remove Ana Ruiz")
    shop.settle()
    assert ana.facts == GIVEN - {"Ana Ruiz"}


@pytest.mark.parametrize("fault", ["expired", "replaced", "a stranger's", "an admin's"])
def test_a_stale_button_or_another_persons_changes_nothing(shop, ana, owner, listing, telegram, fault):
    if fault == "expired":
        shop.clock.advance(hours=25)
    elif fault == "replaced":
        ana.says("/memory")
    telegram.press({"a stranger's": 7, "an admin's": owner.id}.get(fault, ana.id), listing, "Remove 1042")
    shop.settle()
    assert ana.facts == GIVEN
    assert telegram.calls("answerCallbackQuery")[0]["text"] == translate("en", "stale_button")


def test_start_greets_a_returning_customer_by_name_with_their_latest_order(ana):
    assert ana.says("/start") == translate("en", "start")
    ana.says("I'm Ana Ruiz, order 1042")
    ana.says("I also have order 2077")
    assert (
        ana.says("/start")
        == "Welcome back, Ana Ruiz!\nThe last order that you told me about is 2077.\nHow can I help?"
    )


def test_start_does_not_use_a_removed_name(ana, listing):
    ana.presses("Remove Ana Ruiz")
    assert ana.says("/start").startswith("Welcome back!\n")
