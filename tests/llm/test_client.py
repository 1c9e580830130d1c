import asyncio

import pytest

from deskwren.llm.client import open_models
from deskwren.llm.model import ModelError, PromptMessage
from deskwren.llm.tokens import TokenCounter
from deskwren.settings import Settings
from tests.doubles import Answer

AT_ONCE = {"Retry-After-Ms": 1}


def ask(which="reply", times=1, **settings):
    async def calls():
        async with open_models(Settings.load(**settings), TokenCounter()) as models:
            prompt = [PromptMessage("user", "I'm Zelda")]
            return [await getattr(models, which).complete(prompt) for _ in range(times)]

    return asyncio.run(calls())


def options(call):
    return {name: value for name, value in call.body.items() if name not in ("model", "messages")}


def test_by_default_the_only_option_asks_the_server_to_keep_nothing(model):
    ask()
    assert options(model.calls[0]) == {"store": False}


def test_reply_options_are_sent_when_set_and_do_not_cramp_summaries(model):
    ask("reply", temperature=0, reply_tokens=80)
    ask("memory", temperature=0, reply_tokens=80)
    assert options(model.replies[0]) == {"store": False, "temperature": 0, "max_tokens": 80}
    assert options(model.summaries[0]) == {"store": False, "max_tokens": 2000}


@pytest.mark.parametrize(("setting", "sent"), [(None, "none"), ("LOW", "low")])
def test_the_default_model_reasons_only_when_asked_to(model, monkeypatch, setting, sent):
    monkeypatch.delenv("DESKWREN_MODEL")
    ask(reasoning_effort=setting)
    assert model.calls[0].body["reasoning_effort"] == sent


def test_summaries_use_the_reply_model_unless_given_their_own(model, monkeypatch):
    monkeypatch.delenv("DESKWREN_MEMORY_MODEL")
    ask("memory")
    assert model.calls[0].model == "reply-model"


def test_a_local_server_needs_no_key(model, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    model.key = "none"
    assert ask()[0].text == "Reply 1."


def test_a_refused_option_is_dropped_or_renamed_from_then_on(model):
    model.fail(Answer.error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'."))
    model.fail(Answer.error(422, "Extra inputs are not permitted: store"))
    ask(times=2, reply_tokens=80)
    assert [options(call) for call in model.calls[2:]] == [{"max_completion_tokens": 80}] * 2


def test_a_server_that_refuses_every_option_is_given_up_on(model):
    model.fail(Answer.error(400, "No max_tokens, max_completion_tokens or store here."), times=None)
    with pytest.raises(ModelError, match="HTTP 400"):
        ask(reply_tokens=80)
    assert len(model.calls) == 3


@pytest.mark.parametrize(
    ("answer", "remedy"),
    [
        (Answer.error(401, "Zelda"), "OPENAI_API_KEY"),
        (Answer.error(403, "Zelda"), "OPENAI_API_KEY"),
        (Answer.error(404, "Zelda"), "DESKWREN_MODEL"),
        (Answer.error(429, "Zelda", type="insufficient_quota", headers=AT_ONCE), "add credit"),
        (Answer.error(429, "Zelda", headers=AT_ONCE), "limits"),
        (Answer.error(503, "Zelda", headers=AT_ONCE), "HTTP 503"),
        (Answer.prompt_too_long(), "DESKWREN_PROMPT_TOKENS"),
        (Answer.prompt_too_long(llama_cpp=True), "DESKWREN_PROMPT_TOKENS"),
        (Answer.html(), "OPENAI_BASE_URL"),
        (Answer.not_json(), "OPENAI_BASE_URL"),
    ],
)
def test_a_failure_names_its_remedy_and_never_quotes_the_server(model, answer, remedy):
    model.fail(answer, times=None)
    with pytest.raises(ModelError, match=remedy) as raised:
        ask()
    assert "Zelda" not in str(raised.value)
