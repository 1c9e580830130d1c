"""The model's faults, as customers and admins see them."""

import pytest

from tests.doubles import Answer
from tests.harness import AUTOMATIC


@pytest.fixture(autouse=True)
def quick_probes(monkeypatch):
    monkeypatch.setattr("deskwren.llm.fallback.FIRST_PROBE_SECONDS", 0)


def test_an_outage_is_announced_once_each_way_and_everyone_is_answered(shop, model, admin):
    model.fail(Answer.out_of_money(), times=None)
    shop.open()
    for _ in range(5):
        assert AUTOMATIC in shop.customer().says("My order is 1042")
    shop.settle()
    [alert] = admin.received
    assert alert.startswith("The model is not answering")
    model.heal()
    assert admin.waits_for(2)[1] == "The model is answering again."
    assert shop.customer().says("Anyone?").startswith("Reply")
    shop.settle()
    assert len(admin.received) == 2


def test_after_repeated_failures_customers_no_longer_wait_for_the_model(shop, model):
    model.fail(Answer.out_of_money(), times=None)
    ana = shop.open().customer()
    for _ in range(3):
        ana.says("My order is 1042")
    with model.hold():
        assert "1042" in ana.says("What was my order number?")
    assert not any("What was my order" in call.text for call in model.calls)


def test_a_restart_during_an_outage_does_not_announce_it_again(shop, model, admin):
    model.fail(Answer.out_of_money(), times=None)
    ana = shop.open().customer()
    ana.says("Hello there")
    shop.restart()
    ana.says("Hello again")
    shop.settle()
    assert len(admin.received) == 1


def test_the_second_model_takes_over_unseen_by_customers(shop, model, admin):
    model.models.add("spare")
    model.reply = lambda call: f"From {call.model}."
    model.fail(Answer.out_of_money(), model="reply-model", times=None)
    ana = shop.open(fallback_model="spare").customer()
    assert [ana.says("Well?") for _ in range(4)] == ["From spare."] * 4
    shop.settle()
    [alert] = admin.received
    assert "the second model has taken over" in alert
    model.heal()
    assert admin.waits_for(2)[1] == "The model is answering again."
    assert ana.says("And now?") == "From reply-model."


def test_losing_the_second_model_too_is_news(shop, model, admin):
    model.models.add("spare")
    model.fail(Answer.out_of_money(), model="reply-model", times=None)
    ana = shop.open(fallback_model="spare").customer()
    assert ana.says("Well?").startswith("Reply")
    model.fail(Answer.out_of_money(), times=None)
    assert AUTOMATIC in ana.says("My order is 1042")
    assert admin.waits_for(2)[1].startswith("The model is not answering")


def test_a_prompt_that_is_too_long_is_cut_and_sent_again(shop, model, admin):
    ana = shop.open().customer()
    ana.says("The kettle rattles. " * 120)
    model.fail(Answer.prompt_too_long(), model="reply-model")
    assert ana.says("So what now?") == "Reply 3."
    refused, cut = model.replies[-2:]
    assert len(cut.text) < len(refused.text)
    assert cut.dialogue[-1][1].endswith("So what now?")
    shop.settle()
    assert admin.received == []


def test_a_prompt_that_is_always_too_long_still_gets_an_answer_and_is_no_outage(shop, model, admin):
    model.fail(Answer.prompt_too_long(), times=None)
    assert AUTOMATIC in shop.open().customer().says("My order is 1042")
    shop.settle()
    assert not any("not answering" in text for text in admin.received)
