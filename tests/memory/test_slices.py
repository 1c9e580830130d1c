"""A rebuild and a link may be stopped between any two slices, or overtaken by the customer."""

from itertools import count

import pytest

from deskwren.errors import DeskwrenError
from deskwren.memory import edits
from deskwren.memory.facts.proposals import Proposal
from deskwren.memory.facts.verification import accept
from deskwren.transcripts.link import link_chats, move_chat
from deskwren_storage.records import Kind, Rank
from deskwren_storage.repositories.memory.facts import Origin, Statement
from deskwren_storage.slices import Slices, Stopped
from tests.harness import deskwren
from tests.memory.chats import CHATTER, RECORDER, as_released, current, derived, derived_afresh, texts, write

LONG = ["My name is Ida Berg", "My order is 1042", *CHATTER * 210, "Sorry, I meant 1043"]


class Interrupted(Slices):
    """Calls `meanwhile` with the number of each write, once its reading is done."""

    def __init__(self, store, meanwhile):
        super().__init__(store)
        self._meanwhile, self._numbers = meanwhile, count()

    def writing(self):
        self._meanwhile(next(self._numbers))
        return super().writing()


def test_a_rebuild_drops_what_todays_rules_do_not_find(store):
    stored = write(store, LONG)
    with store.writing() as tx:
        tx.facts.state("42", Statement(Kind.NAME, "rain", "rain", "to rain there", stored[300].place))
    as_released(store)
    assert current(store) == {"rain", "1043"}
    deskwren("rebuild")
    assert current(store) == {"Ida Berg", "1043"}
    assert derived(store) == derived_afresh(store)


def test_a_rebuild_ranks_a_models_fact_below_what_the_customer_stated(store):
    stored = write(store, ["My name is Ida Berg", "The lamp by Tom Dixon is nice"])
    with store.writing() as tx:
        tx.facts.state(
            "42", Statement(Kind.NAME, "tom dixon", "Tom Dixon", "", stored[1].place, -1, Origin.MODEL)
        )
    deskwren("rebuild")
    assert {one.value: one.rank for one in derived(store)[0]} == {
        "Ida Berg": Rank.STATED,
        "Tom Dixon": Rank.GUESS,
    }


def test_a_chat_keeps_its_facts_and_takes_messages_and_edits_during_a_rebuild(store):
    write(store, LONG)
    as_released(store)

    def meanwhile(number):
        assert "1043" in current(store)
        write(store, [f"Also order {7000 + number}"])
        if number == 0:
            with store.writing() as tx:
                edits.edit(tx, RECORDER, "42", "0", "My name is Ana Ruiz")
        if number == 4:
            slices._meanwhile = lambda _: None

    slices = Interrupted(store, meanwhile)
    RECORDER.rebuild_in_slices(slices, "42")
    assert current(store) == {"Ana Ruiz", "1043", "7000", "7001", "7002", "7003", "7004"}
    assert derived(store) == derived_afresh(store)


@pytest.mark.parametrize("writes", range(9))
def test_a_link_that_is_stopped_is_finished_by_running_it_again(store, clock, writes):
    write(store, LONG, "crm:9")
    write(store, ["My name is Ida Berg"])
    clock.advance(hours=1)
    write(store, ["Write to ida@example.org"])
    with store.writing() as tx:
        accept(tx, "crm:9", [Proposal(Kind.DETAIL, "rain"), Proposal(Kind.ORDER, "1043", "a lamp")])

    def meanwhile(number):
        assert "ida@example.org" in current(store)
        if number == writes:
            slices.stop()

    slices = Interrupted(store, meanwhile)
    with pytest.raises(Stopped):
        move_chat(slices, RECORDER, "crm:9", "42")
    move_chat(Slices(store), RECORDER, "crm:9", "42")
    with store.writing() as tx:
        assert link_chats(tx, RECORDER, "crm:9", "42") == 0
        assert tx.chats.ids() == ["42"]
        assert not tx.chats.has_traces("crm:9")
        assert tx.facts.remarks("42") == [(Kind.ORDER, "1043", "a lamp")]
    assert len(texts(store)) == len(LONG) + 1
    assert current(store) == {"Ida Berg", "1043", "ida@example.org", "rain"}
    assert derived(store)[1] == derived_afresh(store)[1]


def test_a_chat_that_is_partly_linked_goes_to_nobody_else(store):
    write(store, LONG, "crm:9")
    slices = Interrupted(store, lambda number: number == 2 and slices.stop())
    with pytest.raises(Stopped):
        move_chat(slices, RECORDER, "crm:9", "42")
    with pytest.raises(DeskwrenError, match="partly linked to 42"):
        move_chat(Slices(store), RECORDER, "crm:9", "43")
    assert texts(store, "43") == []
