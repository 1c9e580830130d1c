"""Servers that differ in their addresses, in the options that they take and in how they fail."""

from contextlib import ExitStack
from dataclasses import dataclass

import pytest

from deskwren.llm.model import PromptMessage
from tests.doubles import KEY, SHAPES, Answer, ModelDouble
from tests.doubles.shapes import Mistral, Ollama, Shape

EVERY_SHAPE = SHAPES | {"flat mistral": Mistral(nested=False), "plain ollama": Ollama()}


@dataclass(frozen=True)
class Refusing(Shape):
    option: str = ""
    answer: Answer = None

    def refuse_options(self, body):
        return self.answer if self.option in body else None


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda shape: stack.enter_context(ModelDouble(shape=EVERY_SHAPE[shape]))


def options(call):
    return {name: value for name, value in call.body.items() if name not in ("model", "messages")}


@pytest.mark.parametrize("effort", [None, "none", "minimal", "high"])
@pytest.mark.parametrize("shape", EVERY_SHAPE)
def test_every_server_replies_and_summarises_and_refuses_nothing_twice(connect, serve, shape, effort):
    server = serve(shape)
    server.reply = "It shipped."
    models = connect(openai_base_url=server.url, reasoning_effort=effort, temperature=0.2)
    counts = []
    for _ in range(3):
        assert (models.ask().text, models.ask("memory").text) == (server.reply, server.summary)
        counts.append(len(server.calls))
    assert counts[2] - counts[0] == 4


@pytest.mark.parametrize("option", ["store", "temperature", "reasoning_effort", "max_tokens"])
@pytest.mark.parametrize(
    "refuse",
    [
        lambda name: Answer(status=400, body={"error": f"'{name}' is not allowed"}),
        lambda name: Answer(status=400, body=f"unknown field {name}", content_type="text/plain"),
        lambda name: Answer(
            status=422, body={"detail": [{"loc": [name], "input": {"store": 0, "temperature": 0}}]}
        ),
        lambda name: Answer.error(500, f"Unsupported param: {name}"),
        lambda name: Answer.error(404, f"No endpoint takes {name}"),
        lambda name: Answer.failed_before_writing(400, f"{name} is not supported"),
        lambda name: Answer.error(400, "Request contains an invalid argument."),
        lambda name: Answer(status=422, body=""),
    ],
)
def test_only_the_refused_option_is_left_out_however_it_is_refused(connect, model, option, refuse):
    model.shape = Refusing(option=option, answer=refuse(option))
    models = connect(temperature=0.2, reasoning_effort="low", reply_tokens=80)
    assert models.ask().text
    refused = len(model.refused)
    assert models.ask().text
    expected = {"store": False, "temperature": 0.2, "reasoning_effort": "low", "max_tokens": 80}
    del expected[option]
    if option == "max_tokens":
        expected["max_completion_tokens"] = 80
    assert (options(model.calls[-1]), len(model.refused)) == (expected, refused)


@pytest.mark.parametrize(
    "answer",
    [
        Answer.error(400, "The prompt was filtered."),
        Answer.error(400, "Flagged: 'is your store open?'"),
        Answer.error(500, "The session store is down."),
        Answer.error(429, "Slow down, or lower max_tokens."),
    ],
)
def test_a_passing_error_costs_no_option(connect, model, answer):
    models = connect(reply_tokens=80)
    models.ask()
    model.fail(answer)
    if answer.status == 400:
        models.failure()
    models.ask()
    asked = [options(call) for call in model.calls if "Zelda" in call.text]
    assert asked == [{"store": False, "max_tokens": 80}] * 3


def test_what_replies_learn_is_known_to_summaries_by_the_same_model(connect, serve):
    server = serve("mistral")
    models = connect(openai_base_url=server.url, memory_model="reply-model")
    models.ask()
    models.ask("memory")
    assert len(server.refused) == 1


def test_a_refused_option_is_not_taken_for_a_refused_photo(connect, serve):
    server = serve("plain ollama")
    models = connect(openai_base_url=server.url, reasoning_effort="low")
    assert models.ask(message=PromptMessage("user", "Look", [b"GIF89a"])).text
    assert server.calls[-1].images


@pytest.mark.parametrize("shape", ["plain ollama", "azure", "gemini"])
def test_the_second_model_gets_what_it_takes_and_the_first_loses_nothing(connect, model, serve, shape):
    second = serve(shape)
    second.reply = "From the second."
    models = connect(reasoning_effort="high", fallback_base_url=second.url, fallback_api_key=KEY)
    model.fail(402, times=2)
    assert models.ask().text == models.ask("memory").text == "From the second."
    models.ask()
    assert options(model.calls[-1]) == {"store": False, "reasoning_effort": "high"}


def test_a_model_seen_to_reason_is_asked_not_to_for_a_summary(connect, serve):
    server = serve("ollama")
    models = connect(openai_base_url=server.url, memory_model="reply-model")
    models.ask()
    models.ask("memory")
    assert [call.body.get("reasoning_effort") for call in server.calls] == [None, "none"]


def test_a_summary_lost_to_reasoning_is_asked_for_again_and_both_calls_are_counted(connect, serve):
    server = serve("gemini")
    completion = connect(openai_base_url=server.url).ask("memory")
    assert (completion.text, completion.cut_off) == (server.summary, False)
    assert completion.usage.completion_tokens > 2000 + 3000


def test_the_owners_cap_on_replies_is_never_raised(connect, serve):
    server = serve("ollama")
    assert connect(openai_base_url=server.url, reply_tokens=80).ask().text
    assert {call.body["max_tokens"] for call in server.calls} == {80}


@pytest.mark.parametrize("status", [400, 401, 402, 403, 408, 429, 502, 503])
@pytest.mark.parametrize(
    "inside",
    [
        Answer.failed_before_writing,
        lambda code: Answer.failed_before_writing(str(code)),
        lambda code: Answer.failed_while_writing("Your refund is", code),
    ],
)
def test_a_failure_inside_a_200_is_treated_like_its_status(connect, model, inside, status):
    outcomes = []
    for answer in (Answer.error(status), inside(status)):
        model.reply, before = answer, len(model.calls)
        failure = connect().failure()
        outcomes.append((str(failure), failure.outage, len(model.calls) - before))
    assert outcomes[0] == outcomes[1]


def test_half_an_answer_is_replaced_by_a_whole_one(connect, model):
    model.fail(Answer.failed_while_writing("Your refund is"))
    assert connect().ask().text == "Reply 2."


@pytest.mark.parametrize("before_query", ["", "/", "/chat/completions"])
def test_a_query_in_the_address_goes_with_chat_and_transcription(connect, serve, before_query):
    server = serve("azure")
    models = connect(openai_base_url=server.url.replace("?", f"{before_query}?"))
    assert models.ask().text == "Reply 1."
    assert models.run(models.models.transcriber.transcribe(b"OggS", "voice.oga")).text == server.transcript


def test_a_wrong_api_version_is_named(connect, serve):
    failure = connect(openai_base_url=serve("azure").url.replace("2025", "1999")).failure()
    assert "api-version in OPENAI_BASE_URL" in str(failure)
