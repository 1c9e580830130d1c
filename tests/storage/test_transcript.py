"""Messages in their order, and the summary's cursor over them."""

from datetime import UTC, datetime

import pytest

from deskwren_storage.records import Message, Role
from deskwren_storage.repositories.memory.summaries import Summary
from deskwren_storage.repositories.queues.claims import Work

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)


@pytest.fixture
def tx(store):
    with store.writing() as transaction:
        yield transaction


def add(tx, text="Hello", at=NOON):
    tx.chats.ensure("ana")
    return tx.messages.add("ana", Message(Role.CUSTOMER, text, at)).place


def test_messages_come_undated_first_then_by_time_then_as_stored(tx):
    same_time = [str(number) for number in range(150)]
    for text in same_time:
        add(tx, text)
    add(tx, "earlier", NOON.replace(year=1969))
    add(tx, "undated", None)
    in_order = ["undated", "earlier", *same_time]
    assert [message.text for message in tx.messages.oldest_first("ana")] == in_order
    assert [message.text for message in tx.messages.newest_first("ana")] == in_order[::-1]


def test_of_two_folds_from_one_summary_only_the_first_is_kept(tx):
    first, second = add(tx), add(tx)
    read = tx.summaries.get("ana")
    assert tx.summaries.advance("ana", read, "winner", first)
    assert not tx.summaries.advance("ana", read, "loser", second)
    assert tx.summaries.get("ana") == Summary("winner", first)
    assert tx.summaries.advance("ana", tx.summaries.get("ana"), "next", second)
    assert tx.messages.count("ana") == 2


@pytest.mark.parametrize(("changed", "left"), [(0, ""), (1, ""), (2, "kept")])
def test_a_change_voids_a_fold_under_way_and_any_summary_that_covers_it(tx, changed, left):
    places = [add(tx) for _ in range(3)]
    tx.summaries.advance("ana", Summary(), "kept", places[1])
    read = tx.summaries.get("ana")
    tx.summaries.invalidate("ana", places[changed])
    assert not tx.summaries.advance("ana", read, "stale", places[2])
    assert tx.summaries.get("ana").text == left


def test_a_fold_of_an_erased_chat_never_reaches_its_successor(tx):
    erased = add(tx)
    read = tx.summaries.get("ana")
    tx.chats.erase("ana")
    add(tx)
    assert not tx.summaries.advance("ana", read, "private", erased)
    assert tx.summaries.get("ana").text == ""


def test_a_postponed_summary_falls_due_again(store, clock):
    with store.writing() as tx:
        add(tx)
        tx.summaries.postpone("ana", 60)
        assert tx.claims.take(Work.SUMMARY, 1) == []
    clock.advance(seconds=61)
    with store.writing() as tx:
        assert [claim.chat for claim in tx.claims.take(Work.SUMMARY, 1)] == ["ana"]
