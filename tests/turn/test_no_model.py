"""Answers from the facts alone."""

import pytest

from tests.harness import AUTOMATIC

ANA = "I'm Ana Silva, order 1042, ana@example.org"
LI = "我叫李明，订单号2026KLMN，邮箱lm@example.com"


@pytest.mark.parametrize(
    ("given", "question", "answers"),
    [
        (ANA, "what was my order number?", ["1042"]),
        (ANA, "Remind me of my order ID", ["1042"]),
        (ANA, "whose order is that?", ["1042", "Ana Silva"]),
        (ANA, "Who am I?", ["Ana Silva"]),
        (ANA, "What’s my email", ["ana@example.org"]),
        (ANA, "What are my name and my email?", ["Ana Silva", "ana@example.org"]),
        (ANA, "What do you know about me?", ["Ana Silva", "1042", "ana@example.org"]),
        (LI, "我的订单号是多少", ["2026KLMN"]),
        (LI, "这是谁的订单？", ["2026KLMN", "李明"]),
        (LI, "我叫什么名字", ["李明"]),
        (LI, "我的邮箱是什么", ["lm@example.com"]),
    ],
)
def test_a_question_about_a_fact_is_answered_in_its_language(last_reply, given, question, answers):
    reply = last_reply(given, question)
    assert [answer for answer in answers if answer not in reply] == []
    assert ("自动回复" if given == LI else AUTOMATIC) in reply


def test_a_fact_that_was_never_given_is_not_made_up(last_reply):
    assert "not given me an order number" in last_reply("I'm Ana Silva", "What was my order number?")


def test_an_order_without_a_name_has_no_owner(last_reply):
    assert "not your name" in last_reply("My order is 1042", "Whose order is that?")


def test_every_order_is_given_latest_first(last_reply):
    assert "2077, 1042" in last_reply(ANA, "My other order is 2077", "What are my order numbers?")


def test_only_the_corrected_email_is_given(last_reply):
    reply = last_reply(ANA, "Sorry, use silva@example.org", "What is my email?")
    assert "silva@example.org" in reply
    assert "ana@example.org" not in reply


def test_new_facts_are_read_back_and_old_ones_are_not(last_reply):
    reply = last_reply("I'm Ana Silva", "My order is 1042")
    assert "1042" in reply
    assert "Ana Silva" not in reply


def test_any_other_question_gets_no_fact_for_an_answer(last_reply):
    reply = last_reply(ANA, "Do you sell bulbs?")
    assert AUTOMATIC in reply
    assert not any(value in reply for value in ("Ana Silva", "1042", "ana@example.org"))


def test_a_bare_address_is_answered_in_the_language_of_the_chat(last_reply):
    assert "自动回复" in last_reply(LI, "ming@example.com")


@pytest.mark.parametrize("question", ["whats my order number", "hi, what was my order number"])
def test_a_question_needs_no_question_mark(last_reply, question):
    assert "1042" in last_reply(ANA, question)


@pytest.mark.parametrize(
    "question",
    [
        "Whose fault is this?",
        "Can you send the email again?",
        "快递单号是多少",
        "你们的邮箱是什么？",
        "这是谁的错？",
    ],
)
def test_a_question_about_something_else_gets_no_fact(last_reply, question):
    reply = last_reply(ANA, question)
    assert "1042" not in reply
    assert "ana@example.org" not in reply
