"""What the model is shown, through the real worker."""

import re

from deskwren.llm.tokens import estimate
from tests.doubles import Answer
from tests.harness.workers import shorten_leases

INTRODUCTION = "Hi, I'm Maria Chen. Order 2023ABCD is late. Write to maria.chen@example.com please."
FACTS = ("Maria Chen", "2023ABCD", "maria.chen@example.com")


def small_talk(turn):
    return f"Question {turn:02}: does the linen shade also come in a warmer colour, and is it easy to clean?"


def test_facts_and_summary_outlast_forty_turns_and_a_sigkill(shop, model, monkeypatch):
    shorten_leases(monkeypatch)
    model.summary = "The customer asks about lamp shades."
    # Forks share a hash seed, and a real restart changes it.
    shop.forks = False
    worker = shop.spawn(DESKWREN_BUFFER_TOKENS="300")
    maria, other = shop.customer(), shop.customer()
    maria.says(INTRODUCTION)
    for turn in range(40):
        maria.says(small_talk(turn))
    shop.settle()
    sizes = [estimate(call.text) for call in model.replies]
    assert len(sizes) == 41

    worker.kill()
    shop.spawn(DESKWREN_BUFFER_TOKENS="300")
    maria.says("Any news?")
    prompt = model.replies[-1]
    assert all(fact in prompt.system for fact in FACTS)
    assert "The customer asks about lamp shades." in prompt.system
    assert not any(fact in text for fact in FACTS for _, text in prompt.dialogue)
    assert max(sizes[20:]) <= max(sizes[:20]) + estimate(small_talk(0)) * 2

    other.says("Any news?")
    assert not any(word in model.replies[-1].text for word in (*FACTS, "shade"))


def test_a_window_of_three_shows_turns_two_to_four_in_the_fifth_prompt(shop, model):
    ana = shop.open(strategy="window", window_turns=3).customer()
    for word in ("apples", "bricks", "clouds", "drums", "eagles"):
        ana.says(word)
    assert [text for _, text in model.replies[4].dialogue] == [
        *("bricks", "Reply 2.", "clouds", "Reply 3.", "drums", "Reply 4."),
        "eagles",
    ]
    assert "apples" not in model.replies[4].text
    assert model.summaries == []


def test_the_summary_strategy_folds_after_every_turn(shop, model):
    model.summary = lambda call: f"Summary number {len(model.summaries)}."
    ana = shop.open(strategy="summary").customer()
    for number, word in enumerate(("apples", "bricks"), start=1):
        ana.says(word)
        shop.wait_until(lambda number=number: ana.summary == f"Summary number {number}.")
    ana.says("clouds")
    assert model.replies[-1].dialogue == [("user", "clouds")]
    assert "Summary number 2." in model.replies[-1].system
    assert "Summary number 1." in model.summaries[1].text


def test_most_turns_of_a_full_buffer_need_no_summary_call(shop, model):
    ana = shop.open(buffer_tokens=400).customer()
    for turn in range(30):
        ana.says(small_talk(turn))
    assert len(model.replies) == 30
    assert 1 <= len(model.summaries) <= 6


def test_a_reply_does_not_wait_for_the_summary(shop, model):
    ana = shop.open(buffer_tokens=60).customer()
    with model.hold("memory-model") as gate:
        for turn in range(3):
            ana.says(small_talk(turn))
        gate.wait_arrived()
        ana.says(small_talk(3))
        assert ana.summary == ""
    shop.wait_until(lambda: ana.summary)


def test_a_failed_summary_is_tried_again_over_the_same_messages(shop, model):
    model.fail(Answer("cut off in the midd", "length"), model="memory-model")
    ana = shop.open(buffer_tokens=60).customer()
    ana.says(small_talk(0))
    ana.says(small_talk(1))

    def postponed():
        with shop.store.reading() as tx:
            return tx.summaries.failures(ana.chat)

    shop.wait_until(postponed)
    assert ana.summary == ""
    shop.clock.advance(seconds=6)
    shop.wait_until(lambda: ana.summary)
    assert small_talk(0) in model.summaries[-1].text
    assert len(ana.transcript) == 4


def test_a_redeployed_worker_shows_the_same_context(shop, model):
    ana = shop.open().customer()
    ana.says(INTRODUCTION)
    ana.says("And the colour?")
    shop.restart()
    ana.says("Thanks")
    before, after = model.replies[1:]
    assert len({re.sub(r"It is now .*", "", call.system) for call in (before, after)}) == 1
    assert after.dialogue == [*before.dialogue, ("assistant", "Reply 2."), ("user", "Thanks")]


def test_the_bots_own_words_make_no_fact(shop, model):
    model.reply = "My name is Wren. Your order 99887766 goes to wren@example.org."
    ana = shop.open().customer()
    ana.says("Hello")
    assert ana.facts == set()
