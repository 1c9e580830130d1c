import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskwren.language.terms import query_words, terms
from deskwren.memory import recall
from deskwren.text.sanitize import storable
from deskwren_storage.records import END, Message, Role
from deskwren_storage.store import Store

PIECES = [
    *(
        "my first question",
        "what did I say",
        "did you",
        "on 31 May",
        "9999",
        "2024-",
        "12月",
        "第一",
        "我的",
        "邻居",
    ),
    *("?", " ", "\n", "@", "%", "'", "\0", "\ud800", "\u0301", "İ", "ß", "ﷺ", "²", "٣", "й", "kettle", "0"),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(st.characters(), max_size=8), max_size=12).map("".join)
RUNS = ["7", "@", " ", "a", "a ", "邻", "я", "\u0301\u0316", "1 may ", "my first ", "?"]


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.lists(TEXTS, max_size=5), TEXTS)
def test_any_text_can_be_stored_and_asked(texts, question):
    with Store.open("sqlite:///:memory:") as store, store.writing() as tx:
        stored = [tx.messages.add("1", Message(Role.CUSTOMER, storable(text), tx.now)) for text in texts]
        recall.index(tx, "1", stored)
        found = recall.search(tx, "1", question, 3)
        recalled = recall.recall_for(tx, "1", [Message(Role.CUSTOMER, question)], END)
    assert len(set(found)) == len(found) <= 3
    assert len(set(recalled)) == len(recalled) <= 4
    assert {*found, *recalled} <= set(stored)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(TEXTS)
def test_a_text_holds_every_word_that_it_would_ask_for(text):
    held = set(terms(text))
    assert all(held.intersection(word.forms) for word in query_words(text, characters=True))


@pytest.mark.parametrize("run", RUNS, ids=ascii)
def test_a_long_run_neither_hangs_nor_hides_the_words_after_it(chat, run):
    # At this length, quadratic work would outlast the suite's time limit.
    text = f"{run * (300_000 // len(run))} kettle"
    assert chat.says(text, "ok").search("kettle", 1) == [text]
    assert chat.search(text, 1) == [text]
    assert len(chat.idles(2).recalled(text)) <= 4


def test_the_work_for_a_prompt_stops_growing_with_the_chat(chat):
    """Counted in Python calls, which unlike time do not depend on the machine."""

    def calls():
        events = []
        sys.setprofile(lambda *_: events.append(1))
        try:
            recalled = chat.recalled("In this weather, is the neighbour in?")
        finally:
            sys.setprofile(None)
        assert recalled[0] == "My neighbour takes parcels"
        return len(events)

    chat.says("My neighbour takes parcels", "Noted.").idles(500)
    calls()
    short = calls()
    chat.idles(4500)
    assert calls() < 2 * short
