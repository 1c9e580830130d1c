"""A model that keeps failing, its return, and the second model."""

import asyncio

import pytest

from deskwren.llm.model import ModelError, PromptMessage, PromptTooLong
from tests.doubles import KEY, Answer, ModelDouble

SECOND_KEY = "sk-second-key"


def break_down(models, model, which="reply", answer=401):
    model.fail(answer, model=f"{which}-model", times=None)
    return [models.failure(which) for _ in range(3)][-1]


@pytest.fixture
def second(monkeypatch):
    with ModelDouble(SECOND_KEY) as double:
        double.reply = "From the second."
        monkeypatch.setenv("DESKWREN_FALLBACK_MODEL", "gpt-6-luna")
        monkeypatch.setenv("DESKWREN_FALLBACK_BASE_URL", double.url)
        monkeypatch.setenv("DESKWREN_FALLBACK_API_KEY", SECOND_KEY)
        yield double


def test_after_three_failures_a_call_fails_at_once_with_the_same_cause(connect, model):
    models = connect()
    cause = break_down(models, model)
    failure = models.failure()
    assert (str(failure), failure.outage, len(model.calls)) == (str(cause), True, 3)
    assert str(models.models.outage) == str(cause)


def test_scattered_failures_and_refused_requests_open_nothing(connect, model):
    models = connect()
    for status, times in [(401, 2), (401, 2), (400, 5)]:
        model.fail(status, times=times)
        for _ in range(times):
            models.failure()
        assert models.ask().text
    calls = len(model.calls)
    assert not models.probe(at=1000)
    assert len(model.calls) == calls


def test_probes_are_tiny_and_space_themselves(connect, model):
    models = connect()
    break_down(models, model)
    probed = []
    for second in range(100):
        calls = len(model.calls)
        assert not models.probe(at=second)
        probed += [second] * (len(model.calls) - calls)
    assert probed == [5, 15, 35, 65, 95]
    assert (model.calls[-1].text, model.calls[-1].body["max_tokens"]) == ("Say OK.", 16)


def test_a_return_is_reported_once_for_each_outage(connect, model):
    models = connect()
    for start in (0, 6):
        break_down(models, model)
        model.heal()
        assert [models.probe(at=start + later) for later in (4, 5, 6)] == [False, True, False]
        assert models.models.outage is None
        assert models.ask().text


def test_a_probe_honours_retry_after(connect, model):
    models = connect()
    break_down(models, model, answer=Answer.too_fast(retry_after_seconds=60))
    model.heal()
    assert [models.probe(at=59), models.probe(at=60)] == [False, True]


def test_without_probes_one_call_among_many_is_a_trial(connect, model):
    async def crowd():
        calls = [models.models.reply.complete([PromptMessage("user", "Hi")]) for _ in range(5)]
        return await asyncio.gather(*calls, return_exceptions=True)

    models = connect()
    break_down(models, model)
    models.seconds = 20
    assert all(isinstance(outcome, ModelError) for outcome in models.run(crowd()))
    assert len(model.calls) == 4
    model.heal()
    models.seconds = 45
    assert models.ask().text == "Reply 5."
    assert models.probe(at=45)


def test_a_trial_whose_prompt_was_too_long_may_be_sent_again(connect, model):
    models = connect()
    break_down(models, model)
    model.heal()
    model.fail(Answer.prompt_too_long())
    models.seconds = 20
    assert isinstance(models.failure(), PromptTooLong)
    assert models.ask().text


def test_a_failing_summariser_never_stops_replies(connect, model):
    models = connect()
    assert "DESKWREN_MEMORY_MODEL" in str(break_down(models, model, "memory", 404))
    assert models.ask().text == "Reply 1."
    model.heal()
    assert not models.probe(at=5)
    assert models.ask("memory").text == model.summary


def test_the_second_model_takes_over_and_hands_back(connect, model, second):
    models = connect()
    model.fail(401, times=None)
    for _ in range(5):
        completion = models.ask()
        assert (completion.text, completion.usage.model) == ("From the second.", "gpt-6-luna")
        assert "OPENAI_API_KEY" in str(completion.first_failure)
    assert len(model.calls) == 3
    model.heal()
    assert models.probe(at=5)
    assert models.ask().first_failure is None
    assert len(second.calls) == 5


def test_a_first_model_that_hangs_leaves_the_second_time(connect, model, second):
    with model.hold():
        completion = connect(model_seconds=3).ask()
    assert completion.text == "From the second."
    assert "in time" in str(completion.first_failure)


def test_when_both_fail_both_causes_are_named(connect, model, second):
    model.fail(Answer.out_of_money())
    second.fail(401)
    failure = connect().failure()
    assert "add credit" in str(failure)
    assert "DESKWREN_FALLBACK_API_KEY" in str(failure)
    assert failure.outage


def test_a_prompt_too_long_for_either_model_comes_back_to_be_cut(connect, model, second):
    models = connect()
    model.fail(Answer.prompt_too_long())
    assert isinstance(models.failure(), PromptTooLong)
    assert second.calls == []
    model.fail(401)
    second.fail(Answer.prompt_too_long())
    assert isinstance(models.failure(), PromptTooLong)


def test_nothing_of_the_first_account_goes_to_another_server(connect, model, second, monkeypatch):
    monkeypatch.delenv("DESKWREN_FALLBACK_API_KEY")
    monkeypatch.setenv("OPENAI_ORG_ID", "org-wren")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "project-wren")
    second.key = "none"
    model.fail(401)
    assert connect().ask().text == "From the second."
    for private in (KEY, "org-wren", "project-wren"):
        assert private in str(model.headers[0])
        assert private not in str(second.headers[0])


def test_a_second_model_on_the_same_server_shares_the_key(connect, model):
    model.fail(404, model="reply-model")
    assert connect(fallback_model="gpt-6-luna").ask().usage.model == "gpt-6-luna"
