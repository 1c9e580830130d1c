from datetime import UTC, datetime, timedelta

import pytest

from deskwren.memory.facts.mention import Mention, Stance
from deskwren.memory.facts.reader import store_mentions
from deskwren.memory.recorder import Recorder
from deskwren_storage.records import Kind, Message, Position, Rank, Role

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


def test_a_message_keeps_the_time_it_was_sent_unless_that_breaks_the_order(store):
    with store.writing() as tx:
        sent = [LONG_AGO, LONG_AGO - timedelta(hours=1), tx.now + timedelta(hours=1), None]
        stored = [Recorder().append(tx, "42", Message(Role.CUSTOMER, "hello", at)).at for at in sent]
        assert stored == [LONG_AGO, LONG_AGO, tx.now, tx.now]


def test_many_guesses_do_not_push_a_stated_name_out_of_a_turn(store):
    with store.writing() as tx:
        store_mentions(tx, "42", Position(1, 1), [Mention(Kind.NAME, "Ida Berg", "I am Ida Berg")])
        for number in range(2, 30):
            store_mentions(
                tx, "42", Position(number, number), [Mention(Kind.NAME, f"x{number}", "", rank=Rank.GUESS)]
            )
        assert [one.value for one in tx.facts.latest("42", {Kind.NAME: 3})] == ["x29", "x28", "Ida Berg"]


@pytest.mark.parametrize(("rank", "disowned"), [(Rank.GUESS, False), (Rank.STATED, True)])
@pytest.mark.parametrize(("value", "stance"), [("1043", Stance.CORRECTS), ("", Stance.DISOWNS)])
def test_a_correction_takes_back_nothing_of_a_higher_rank(store, value, stance, rank, disowned):
    with store.writing() as tx:
        store_mentions(tx, "42", Position(1, 1), [Mention(Kind.ORDER, "1042", "order 1042")])
        store_mentions(tx, "42", Position(2, 2), [Mention(Kind.ORDER, value, "", stance, rank)])
        assert tx.facts.all("42")[-1].disowned is disowned
