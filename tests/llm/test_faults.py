"""The outcome of each way in which one call can fail."""

import asyncio
from types import SimpleNamespace

import pytest

from deskwren.llm import connection
from deskwren.llm.model import PromptTooLong
from tests.doubles import Answer
from tests.doubles.server import Response


@pytest.fixture
def waits(monkeypatch):
    """The pauses between tries, which are noted and not taken."""
    noted = []

    async def note(seconds):
        noted.append(seconds)

    monkeypatch.setattr(connection, "asyncio", SimpleNamespace(**vars(asyncio) | {"sleep": note}))
    return noted


@pytest.mark.parametrize(
    ("answer", "remedy", "calls", "outage"),
    [
        (Answer.error(401, "Zelda"), "OPENAI_API_KEY", 1, True),
        (Answer.error(400, "API key not valid, Zelda"), "OPENAI_API_KEY", 1, True),
        (Answer.error(403, "Zelda"), "OPENAI_API_KEY", 1, True),
        (Answer.error(404, "Zelda"), "DESKWREN_MODEL", 1, True),
        (Answer.error(400, "Zelda", code="model_not_found"), "knows no model", 1, True),
        (Answer.error(402, "Zelda"), "add credit", 1, True),
        (Answer.out_of_money(), "add credit", 1, True),
        (Answer.out_of_money("credit_balance_exhausted"), "add credit", 1, True),
        (Answer.error(429, code="project_spend_limit_exceeded"), "add credit", 1, True),
        (Answer.too_fast(), "limits", 3, True),
        (Answer.too_fast("slow_down"), "limits", 3, True),
        (Answer.error(408), "HTTP 408", 3, True),
        (Answer.error(503, "Zelda"), "HTTP 503", 3, True),
        (Answer(status=502, body="<h1>Zelda</h1>", content_type="text/html"), "HTTP 502", 3, True),
        (Answer.html(), "OPENAI_BASE_URL", 1, True),
        (Answer.not_json(), "OPENAI_BASE_URL", 1, True),
        (Answer.error_with_200(), "HTTP 502", 3, True),
        (Answer(body={"error": "Unexpected endpoint, Zelda"}), "OPENAI_BASE_URL", 1, True),
        (Answer.failed_while_writing("Zelda"), "HTTP 502", 3, True),
        (Answer.no_choices(), "OPENAI_BASE_URL", 1, True),
        (Answer(body={"choices": [{"message": None}]}), "OPENAI_BASE_URL", 1, True),
        (Answer(body=[1]), "OPENAI_BASE_URL", 1, True),
        (Answer(status=400, body={"error": "Zelda"}), "HTTP 400", 2, False),
        (Answer.error(403, "Zelda was flagged by moderation"), "HTTP 403", 2, False),
    ],
)
def test_a_failure_names_its_remedy_and_is_retried_only_if_that_can_help(
    connect, model, answer, remedy, calls, outage
):
    model.fail(answer, times=None)
    failure = connect().failure()
    assert remedy in str(failure)
    assert "Zelda" not in str(failure)
    assert (len(model.calls), failure.outage) == (calls, outage)


@pytest.mark.parametrize(
    "answer",
    [
        Answer.prompt_too_long(),
        Answer.prompt_too_long(llama_cpp=True),
        Answer.error(400, "This model's maximum context length is 4096 tokens; lower max_tokens."),
        Answer.error(413),
        Answer.error(429, "Request too large for this model on tokens per min.", code="rate_limit_exceeded"),
        Answer.error(500, "The input exceeds the context window."),
        Answer.error(200, code="context_length_exceeded"),
    ],
)
def test_a_prompt_that_is_too_long_is_the_callers_to_cut(connect, model, answer):
    model.fail(answer, times=None)
    failure = connect(reply_tokens=80).failure()
    assert (type(failure), failure.outage, len(model.calls)) == (PromptTooLong, False, 1)


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": 2}, 2),
        ({"Retry-After-Ms": 1500, "Retry-After": 2}, 1.5),
        ({"Retry-After": "soon"}, 0),
        ({"Retry-After": "nan"}, 0),
        ({"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}, 0),
    ],
)
def test_a_retry_waits_as_long_as_the_server_asks(connect, model, waits, headers, seconds):
    model.fail(Answer.error(429, headers=headers))
    assert connect().ask().text == "Reply 2."
    assert waits == [seconds]


@pytest.mark.parametrize(("asked", "deadline"), [(20, 30), (4, 3), ("Fri, 01 Jan 2100 00:00:00 GMT", 30)])
def test_no_customer_sits_out_a_long_wait(connect, model, waits, asked, deadline):
    model.fail(Answer.too_fast(retry_after_seconds=asked))
    assert connect(model_seconds=deadline).failure().outage
    assert (waits, len(model.calls)) == ([], 1)


def test_a_server_that_hangs_is_given_up_on_at_the_deadline(connect, model):
    with model.hold():
        failure = connect(model_seconds=0.1).failure()
    assert failure.outage
    assert "DESKWREN_MODEL_SECONDS" in str(failure)


def test_a_server_that_drops_the_connection_is_tried_again(connect, model, waits):
    model.hangs_up = True
    failure = connect().failure()
    assert "cannot be reached" in str(failure)
    assert (failure.outage, len(waits)) == (True, 2)


def test_an_answer_that_is_not_http_counts_as_an_outage(connect, model, waits, monkeypatch):
    monkeypatch.setattr(Response, "encode", lambda _: b"SSH-2.0-OpenSSH\r\n\r\n")
    failure = connect().failure()
    assert "cannot be reached" in str(failure)
    assert (failure.outage, len(waits)) == (True, 2)
