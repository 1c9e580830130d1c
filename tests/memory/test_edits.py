"""An edit, a deletion or an insertion leaves what reading the whole chat again would."""

from dataclasses import replace
from datetime import timedelta
from itertools import chain

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from deskwren.memory import edits
from deskwren.memory.facts.mention import Mention, Stance
from deskwren.memory.facts.proposals import Proposal
from deskwren.memory.facts.reader import store_mentions
from deskwren.memory.facts.verification import accept
from deskwren_storage.records import Kind, Position, Rank
from deskwren_storage.repositories.memory.facts import Removal
from deskwren_storage.slices import Slices
from tests.memory.chats import (
    CHATTER,
    RECORDER,
    as_released,
    current,
    derived,
    derived_afresh,
    said,
    texts,
    write,
)

FAR = CHATTER * 50
_TEXTS = st.sampled_from(
    [
        *(f"{cue} {order}" for cue in ("My order is", "Sorry, I meant") for order in (1042, 1043, 77301188)),
        *("1042 is not my order", "Sorry, wrong order number", "77301188", "Orders 1042 and 1043"),
        *("My name is Ida Berg", "My name is Ana Ruiz", "Ida Berg", "Thanks,\nAna", "hello"),
        *("Write to ida@example.org", "My old email was ida@example.org, use berg@example.org"),
        *("What is your order number?", "What is your name?", "Order 1042 is noted", "Hello Ida"),
    ]
)
_LINES = st.lists(_TEXTS | _TEXTS.map("> {}".format), max_size=5)
_CHATS = st.lists(_LINES | st.just(CHATTER * 4), max_size=7).map(lambda runs: ["hello", *chain(*runs)])
_CHANGES = st.lists(st.tuples(st.sampled_from(["edit", "delete", "insert"]), st.integers(0, 99), _TEXTS))


def edit(store, number, text):
    with store.writing() as tx:
        edits.edit(tx, RECORDER, "42", str(number), text)


def delete(store, *numbers):
    with store.writing() as tx:
        edits.delete(tx, RECORDER, "42", map(str, numbers))


def remarks(store):
    with store.reading() as tx:
        return {key: remark for _, key, remark in tx.facts.remarks("42")}


@settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=120,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(lines=_CHATS, changes=_CHANGES, released=st.booleans())
def test_any_changes_leave_what_a_rebuild_and_a_new_chat_have(store, clock, lines, changes, released):
    with store.writing() as tx:
        tx.chats.drop("42")
    stored = []
    for line in lines:
        clock.advance(seconds=2)
        stored += write(store, [line])
    if released and changes:
        as_released(store)
    for change, number, text in changes[:5]:
        number %= len(lines)
        if change == "edit":
            edit(store, number, text)
        elif change == "delete":
            delete(store, number, number + len(text) % 9)
        else:
            with store.writing() as tx:
                RECORDER.insert(tx, "42", replace(said(text), at=stored[number].at - timedelta(seconds=1)))
    changed = derived(store)
    assert changed == derived_afresh(store)
    with store.writing() as tx:
        RECORDER.rebuild_in_slices(Slices(tx), "42")
    assert derived(store) == changed


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize(
    ("first", "second", "number", "text", "left"),
    [
        ("My order is 1042", "My order is 1042", 1, "hello", {"1042"}),
        ("Use a@example.org", "Use b@example.org", 1, "hello", {"a@example.org"}),
        ("My order is 1042", "Sorry, I meant 1043", 0, "My order is 1041", {"1043"}),
        ("My order is 1042", "Sorry, I meant 1043", 1, "Also order 1043", {"1042", "1043"}),
        ("My order is 1042", "1042 is not my order", 1, "hello", {"1042"}),
        ("My order is 1042", "Sorry, wrong order number", 0, "My order is 1041", set()),
    ],
)
def test_a_change_reaches_messages_far_away(store, released, first, second, number, text, left):
    write(store, [first, *FAR, second, *FAR])
    if released:
        as_released(store)
    edit(store, number * (len(FAR) + 1), text)
    assert current(store) == left
    assert derived(store) == derived_afresh(store)


@pytest.mark.sqlite_only
@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("number", [0, 1, 70, -70])
def test_an_edit_takes_no_more_database_steps_in_a_longer_chat(store, released, number):
    def steps_with(rounds):
        with store.writing() as tx:
            tx.chats.drop("42")
        talk = (
            line for n in range(rounds) for line in (f"My name is Ida Berg, order {5000 + n}", "> Noted.")
        )
        stored = write(store, ["hello", "My order is 1042", "> Order 1042 is on its way.", *talk])
        if released:
            as_released(store)
        steps = []
        connection = store._database._writer.db.conn
        connection.set_progress_handler(lambda: steps.append(1), 100)
        edit(store, number % len(stored), "My order is 1043")
        connection.set_progress_handler(None, 0)
        return len(steps)

    assert 0 < steps_with(1000) < 1.3 * steps_with(100)


def test_a_models_fact_and_remark_stay_while_a_message_bears_them_out(store):
    write(store, ["Send it to 12 Elm Road", *FAR, "I said 12 elm road", "door code 7788", "order 1042"])
    with store.writing() as tx:
        proposed = [Proposal(Kind.DETAIL, "12 Elm Road", "home"), Proposal(Kind.ORDER, "1042", "code 7788")]
        accept(tx, "42", proposed)
    edit(store, 0, "Send it home")
    assert "12 elm road" in current(store)
    assert remarks(store) == {"12 elm road": "home", "1042": "code 7788"}
    delete(store, len(FAR) + 1, len(FAR) + 2)
    assert (current(store), remarks(store)) == ({"1042"}, {})


def test_an_echo_far_from_the_edit_and_from_the_end_is_withdrawn(store):
    write(store, ["My order is 1042", *FAR, "> Order 1042 has left.", *FAR])
    edit(store, 0, "My order is 1043")
    assert texts(store)[len(FAR) + 1] == "Order [withdrawn] has left."


def test_a_long_chats_summary_loses_only_what_was_withdrawn(store):
    stored = write(store, ["I am pregnant. My order is 1042", *FAR * 3])
    with store.writing() as tx:
        text = "She asks about rain. She is pregnant. Her order 1042 is late."
        tx.summaries.advance("42", tx.summaries.get("42"), text, stored[-1].place)
        before = tx.summaries.get("42")
    edit(store, 0, "My order is 1043")
    with store.writing() as tx:
        assert not tx.summaries.advance("42", before, "A fold that was under way.", stored[-1].place)
        summary = tx.summaries.get("42")
    assert summary.text == "She asks about rain. Her order [withdrawn] is late."
    assert summary.cursor == before.cursor


@pytest.mark.parametrize("how", ["disowned", "removed"])
def test_a_value_that_was_taken_back_returns_when_given_as_a_bare_answer(store, how):
    with store.writing() as tx:
        store_mentions(tx, "42", Position(1, 1), [Mention(Kind.ORDER, "1042", "order 1042")])
        if how == "disowned":
            store_mentions(
                tx, "42", Position(2, 2), [Mention(Kind.ORDER, "1042", "not 1042", Stance.DISOWNS)]
            )
        else:
            tx.facts.remove("42", Removal(Kind.ORDER, "1042", tx.now))
    assert current(store) == set()
    with store.writing() as tx:
        store_mentions(tx, "42", Position(2**52, 3), [Mention(Kind.ORDER, "1042", "1042", rank=Rank.ANSWER)])
    assert current(store) == {"1042"}
