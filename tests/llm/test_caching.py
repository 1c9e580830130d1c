"""The cache breakpoint after a prompt's stable prefix."""

import pytest

from deskwren.llm.model import PromptMessage
from tests.doubles import SHAPES, Answer, ModelDouble
from tests.doubles.shapes import Mistral, StringsOnly

PREFIX = "Our store ships green tea at any temperature. " * 150
REFUSING = {name: SHAPES[name] for name in ("azure", "gemini", "mistral")} | {
    "flat mistral": Mistral(nested=False),
    "crashing": StringsOnly(),
    "quoting": StringsOnly(quotes_request=True),
}


def ask(connected, prefix=PREFIX, images=()):
    system = PromptMessage("system", f"{prefix}\n\nIt is noon.", stable_length=len(prefix))
    return connected.run(connected.models.reply.complete([system, PromptMessage("user", "Hi", images)]))


def test_only_a_prefix_that_is_long_enough_is_marked(connect, model):
    connected = connect()
    ask(connected, "Be kind.")
    ask(connected)
    assert [call.messages[0]["content"] for call in model.calls] == [
        "Be kind.\n\nIt is noon.",
        [
            {"type": "text", "text": PREFIX, "prompt_cache_breakpoint": {"mode": "explicit"}},
            {"type": "text", "text": "\n\nIt is noon."},
        ],
    ]


@pytest.mark.parametrize("shape", REFUSING)
def test_a_server_that_refuses_the_marker_gets_a_plain_string_from_then_on(connect, shape):
    with ModelDouble(shape=REFUSING[shape]) as server:
        connected = connect(openai_base_url=server.url, temperature=1)
        assert ask(connected).text
        learning = len(server.calls)
        assert ask(connected).text
        [call] = server.calls[learning:]
    assert call.messages[0]["content"] == f"{PREFIX}\n\nIt is noon."
    assert call.body["temperature"] == 1
    assert ("store" in call.body) == (shape in ("azure", "crashing", "quoting"))


def test_a_passing_fault_is_not_blamed_on_the_marker(connect, model):
    connected = connect()
    model.fail(500)
    assert ask(connected).usage.cache_write_tokens
    assert ask(connected).usage.cached_tokens


def test_a_refused_marker_is_not_blamed_on_a_photo(connect):
    with ModelDouble(shape=SHAPES["azure"]) as server:
        assert ask(connect(openai_base_url=server.url), images=[b"\x89PNG"]).text
        assert server.calls[-1].images


@pytest.mark.parametrize("details", [None, [], {"cached_tokens": None}, {"cached_tokens": -3}])
def test_odd_details_count_as_nothing_cached(connect, model, details):
    usage = {"prompt_tokens": 9, "completion_tokens": 1, "prompt_tokens_details": details}
    model.reply = Answer(body={"choices": [{"message": {"content": "Hi"}}], "usage": usage})
    counted = ask(connect()).usage
    assert (counted.prompt_tokens, counted.cached_tokens) == (9, 0)
