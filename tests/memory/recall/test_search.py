from datetime import UTC, datetime

import pytest

from deskwren.memory import recall
from deskwren_storage.records import Message, Role

GATE = "The gate code is 4471"


def test_the_best_match_leads_and_the_limit_holds(chat):
    chat.says("The gate is green", "Nice.").idles(20).says(GATE, "Noted.").idles(20)
    assert chat.search("what's the code for the gate?", 1) == [GATE]
    assert len(chat.search("weather", 7)) == 7
    assert chat.search("gate", 0) == chat.search("gate", -1) == []
    assert GATE in chat.search("gate", 10**30)


@pytest.mark.parametrize(
    "question", ["", "   ", "xqzzy plugh", "the of and", "?!", "%", "' OR 1=1 --", "鼹鼠"]
)
def test_nonsense_finds_nothing(chat, question):
    assert chat.says(GATE, "Noted.").search(question) == []


def test_an_answer_is_found_by_the_words_of_its_question(chat):
    chat.idles(20).says("How long is the warranty?", "Two years.").idles(20)
    assert chat.search("warranty", 2) == ["How long is the warranty?", "Two years."]


@pytest.mark.parametrize(
    "date",
    [
        "on 3 May",
        "on May 3rd, 2025",
        "in May",
        "2025-05-03",
        "3 de mayo de 2025",
        "am 3. Mai",
        "3 мая",
        "5月3日",
    ],
)
def test_a_date_picks_between_like_messages(chat, date):
    for month, colour in [(2, "red"), (5, "blue"), (9, "green")]:
        chat.now = datetime(2025, month, 3, 9, tzinfo=UTC)
        chat.says(f"The {colour} lamp flickers", "Sorry.")
    assert chat.search(f"lamp {date}", 1) == ["The blue lamp flickers"]
    assert chat.recalled(f"What did I say {date}?") == ["The blue lamp flickers"]


@pytest.mark.parametrize("question", ["may I?", "on 31 February", "2025-13-45", "0月0日"])
def test_what_is_no_date_finds_nothing(chat, question):
    chat.now = datetime(2025, 5, 3, tzinfo=UTC)
    assert chat.says(GATE, "Noted.").search(question) == []


def test_another_chat_cannot_shift_the_ranking(chat, other_chat):
    chat.says("a red kettle", "ok", "a blue teapot", "ok", "a red cup", "ok")
    alone = chat.search("red teapot")
    other_chat.says(*["teapot"] * 50)
    assert chat.search("red teapot") == alone


def test_messages_may_be_indexed_in_any_order_and_twice(chat, store):
    chat.idles(3)
    with store.writing() as tx:
        undated = tx.messages.add(chat.name, Message(Role.CUSTOMER, GATE))
        recall.index(tx, chat.name, [undated, *chat.messages, undated])
    assert chat.search("gate") == [GATE]


def test_an_unindexed_message_and_a_cleared_chat_are_not_found(chat, other_chat, store):
    chat.says(GATE, "Noted.").idles(3)
    other_chat.says(GATE)
    with store.writing() as tx:
        recall.unindex(tx, chat.name, chat.messages[:1])
    assert chat.search("gate") == []
    assert chat.search("weather")
    with store.writing() as tx:
        tx.terms.remove(chat.name, [message.id for message in tx.messages.oldest_first(chat.name)])
    assert chat.search("weather") == []
    assert other_chat.search("gate") == [GATE]
