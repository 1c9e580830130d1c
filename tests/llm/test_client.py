"""What is sent to a model, and what is made of its answer."""

import base64

import pytest

from deskwren.llm.model import CannotSee, ModelError, PromptMessage
from tests.doubles import Answer

JPEG = b"\xff\xd8\xff\xe0 a cracked lamp"


@pytest.fixture
def ask(connect):
    def calls(which="reply", times=1, **settings):
        models = connect(**settings)
        return [models.ask(which) for _ in range(times)]

    return calls


def options(call):
    return {name: value for name, value in call.body.items() if name not in ("model", "messages")}


def test_by_default_the_only_option_asks_the_server_to_keep_nothing(ask, model):
    ask()
    assert options(model.calls[0]) == {"store": False}


def test_reply_options_are_sent_when_set_and_do_not_cramp_summaries(ask, model):
    ask("reply", temperature=0, reply_tokens=80)
    ask("memory", temperature=0, reply_tokens=80)
    assert options(model.replies[0]) == {"store": False, "temperature": 0, "max_tokens": 80}
    assert options(model.summaries[0]) == {"store": False, "max_tokens": 2000}


@pytest.mark.parametrize(("setting", "sent"), [(None, "none"), ("LOW", "low")])
def test_the_default_model_reasons_only_when_asked_to(ask, model, monkeypatch, setting, sent):
    monkeypatch.delenv("DESKWREN_MODEL")
    ask(reasoning_effort=setting)
    assert model.calls[0].body["reasoning_effort"] == sent


def test_summaries_use_the_reply_model_unless_given_their_own(ask, model, monkeypatch):
    monkeypatch.delenv("DESKWREN_MEMORY_MODEL")
    ask("memory")
    assert model.calls[0].model == "reply-model"


def test_a_local_server_needs_no_key(ask, model, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    model.key = "none"
    assert ask()[0].text == "Reply 1."


def test_a_refused_option_is_dropped_or_renamed_from_then_on(ask, model):
    model.fail(Answer.error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'."))
    model.fail(Answer.error(422, "Extra inputs are not permitted: store"))
    ask(times=2, reply_tokens=80)
    assert [options(call) for call in model.calls[2:]] == [{"max_completion_tokens": 80}] * 2


def test_a_server_that_refuses_every_option_is_given_up_on(ask, model):
    model.fail(Answer.error(400, "No max_tokens, max_completion_tokens or store here."), times=None)
    with pytest.raises(ModelError, match="HTTP 400"):
        ask(reply_tokens=80)
    assert len(model.calls) == 3


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        ("<think>Hmm.</think>\n\nIt shipped.", "It shipped."),
        ("Hmm.\n</think>\nIt shipped.", "It shipped."),
        ("<think>Hmm, and then", ""),
        ("It shipped. <think>Did it", "It shipped."),
        ("<THINKING>Hmm.</THINKING>It <think>So.</think>shipped.", "It shipped."),
        ("<think>One <think>two</think> three</think>It shipped.", "It shipped."),
        ("[THINK]Hmm.[/THINK]It shipped.", "It shipped."),
        ("<think>No `</think>` yet.</think>It shipped.", "It shipped."),
        ("I think `<think>` is a tag, as is <b>.", "I think `<think>` is a tag, as is <b>."),
        (
            [
                {"type": "thinking", "thinking": [{"type": "text", "text": "Hmm."}]},
                {"type": "reasoning", "text": "So."},
                {"type": "text", "text": "It "},
                {"type": "text", "text": "shipped."},
            ],
            "It shipped.",
        ),
        ([{"type": "text", "text": "<think>Hmm.</think>It shipped."}], "It shipped."),
        ("It\0 shipped\ud83d", "It shipped\ufffd"),
    ],
)
@pytest.mark.parametrize("which", ["reply", "memory"])
def test_reasoning_is_stripped_in_every_form(ask, model, which, content, shown):
    model.reply = model.summary = Answer(content)
    assert ask(which)[0].text == shown


@pytest.mark.parametrize(
    "answer",
    [
        Answer(message_fields={"reasoning_content": "Hmm."}),
        Answer("", message_fields={"reasoning": "Hmm."}),
        Answer.refusal(),
        Answer.no_text(),
        Answer("The first half of", "content_filter"),
    ],
)
def test_an_answer_with_no_usable_text_is_empty_and_still_paid_for(ask, model, answer):
    model.reply = answer
    [completion] = ask()
    assert (completion.text, len(model.calls)) == ("", 1)
    assert completion.usage.prompt_tokens > 0


@pytest.mark.parametrize("reported", [True, False])
def test_usage_is_estimated_when_the_server_reports_none(ask, model, reported):
    model.reply = Answer("It shipped.", usage=reported)
    usage = ask()[0].usage
    assert usage.estimated is not reported
    assert usage.completion_tokens > 0


def test_a_lone_surrogate_in_the_prompt_is_replaced(connect, model):
    connect().ask(message=PromptMessage("user", "Hi \ud83d"))
    assert model.calls[0].text == "Hi \ufffd"


@pytest.mark.parametrize(
    ("image", "kind"),
    [(JPEG, "jpeg"), (b"\x89PNG\r\n", "png"), (b"GIF89a", "gif"), (b"RIFF\n\0\0\0WEBPVP8", "webp")],
)
def test_an_image_goes_as_a_data_url_of_its_own_type(connect, model, image, kind):
    connect().ask(message=PromptMessage("user", "Look", [image]))
    assert model.calls[0].images == [f"data:image/{kind};base64,{base64.b64encode(image).decode()}"]
    assert model.calls[0].text == "Look"


def test_an_image_of_another_type_is_not_sent(connect, model):
    with pytest.raises(CannotSee):
        connect().ask(message=PromptMessage("user", "Look", [b"\0\0\0\x18ftypheic"]))
    assert model.calls == []


@pytest.mark.parametrize(
    "answer",
    [
        Answer.error(400, "Content must be a string."),
        Answer.error(404, "No endpoints support image input."),
        Answer.error(413),
        Answer.error(500, "Image input is not supported."),
    ],
)
def test_a_server_that_cannot_see_is_not_down(connect, model, answer):
    model.reply = lambda call: answer if call.images else "Tell me more."
    models = connect()
    for _ in range(4):
        with pytest.raises(CannotSee) as raised:
            models.ask(message=PromptMessage("user", "Look", [JPEG]))
        assert not raised.value.outage
    assert (models.ask().text, len(model.calls)) == ("Tell me more.", 5)
