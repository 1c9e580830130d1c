"""The model double keeps its promises to the real client."""

import asyncio
import json

import openai
import pytest

from tests.doubles import KEY, Answer, ModelDouble
from tests.doubles.clients import refused

pytestmark = pytest.mark.anyio


async def ask(client, model="reply-model", messages=({"role": "user", "content": "Hello"},)):
    return await client.chat.completions.create(model=model, messages=messages)


async def reply(client, model="reply-model"):
    return (await ask(client, model)).choices[0].message.content


async def test_the_model_records_what_it_was_shown(model, client):
    messages = [
        {"role": "system", "content": [{"type": "text", "text": "Be brief."}]},
        {"role": "user", "content": "我叫李明"},
    ]
    usage = (await ask(client, messages=messages)).usage
    assert usage.total_tokens == usage.prompt_tokens + usage.completion_tokens > usage.prompt_tokens > 0
    [call] = model.calls
    assert (call.model, call.messages, call.text) == ("reply-model", messages, "Be brief.\n我叫李明")
    assert (call.system, call.dialogue) == ("Be brief.", [("user", "我叫李明")])


async def test_replies_and_summaries_have_their_own_scripts(model, client):
    model.summary = lambda call: call.text.upper()
    assert await reply(client, "memory-model") == "HELLO"
    assert await reply(client) == "Reply 1."
    model.reply = "Fixed."
    assert await reply(client, "gpt-6-luna") == "Fixed."
    assert (len(model.replies), len(model.summaries)) == (2, 1)


async def test_a_wrong_key_or_model_is_refused(client):
    with pytest.raises(openai.AuthenticationError, check=lambda failure: failure.code == "invalid_api_key"):
        await ask(client.with_options(api_key="sk-wrong"))
    with pytest.raises(openai.NotFoundError, check=lambda failure: failure.code == "model_not_found"):
        await ask(client, "no-such-model")


@pytest.mark.parametrize(
    ("answer", "raised", "label"),
    [
        (503, openai.InternalServerError, "server_error"),
        (Answer.out_of_money(), openai.RateLimitError, "insufficient_quota"),
        (Answer.too_fast(retry_after_seconds=3), openai.RateLimitError, "rate_limit_exceeded"),
        (Answer.prompt_too_long(), openai.BadRequestError, "context_length_exceeded"),
        (Answer.prompt_too_long(llama_cpp=True), openai.BadRequestError, "exceed_context_size_error"),
    ],
)
async def test_answers_that_the_sdk_raises_on(model, client, answer, raised, label):
    model.fail(answer)
    with pytest.raises(raised) as caught:
        await ask(client)
    assert label in (caught.value.code, caught.value.type)
    assert await reply(client) == "Reply 2."


async def test_broken_json_is_no_error_of_the_sdk(model, client):
    model.fail(Answer.not_json())
    with pytest.raises(json.JSONDecodeError):
        await ask(client)


@pytest.mark.parametrize(
    ("answer", "holds"),
    [
        (Answer.html(), lambda got: isinstance(got, str)),
        (Answer.error_with_200(), lambda got: got.choices is None),
        (Answer.no_choices(), lambda got: got.choices == []),
        (Answer("Hi", usage=False), lambda got: got.usage is None),
        (Answer.no_text(), lambda got: got.choices[0].finish_reason == "length"),
        (Answer.refusal("No."), lambda got: got.choices[0].message.refusal == "No."),
    ],
)
async def test_bad_answers_that_the_sdk_lets_through(model, client, answer, holds):
    model.reply = answer
    assert holds(await ask(client))


async def test_one_model_can_be_down_until_healed(model, client):
    model.fail(500, model="memory-model", times=None)
    assert await reply(client) == "Reply 1."
    for _ in range(2):
        with pytest.raises(openai.InternalServerError):
            await ask(client, "memory-model")
    model.heal()
    assert await reply(client, "memory-model") == model.summary


async def test_many_calls_can_be_held_while_another_model_answers(model, client):
    gate = model.hold("reply-model")
    replies = asyncio.gather(*(reply(client) for _ in range(50)))
    await asyncio.to_thread(gate.wait_arrived, 50)
    assert await reply(client, "memory-model") == model.summary
    assert not replies.done()
    gate.release()
    assert set(await replies) == {f"Reply {number}." for number in range(1, 51)}


async def test_a_slow_model_times_out(model, client):
    model.delay_seconds = 600
    with pytest.raises(openai.APITimeoutError):
        await ask(client.with_options(timeout=0.05))


def test_a_broken_script_fails_its_test():
    def converse():
        with ModelDouble() as model, openai.OpenAI(base_url=model.url, api_key=KEY, max_retries=0) as client:
            model.reply = lambda call: call.dialogue[0]
            with pytest.raises(openai.APIConnectionError):
                client.chat.completions.create(model="reply-model", messages=[])

    with pytest.raises(IndexError):
        converse()


async def test_audio_is_heard_only_under_a_known_suffix(model, client):
    def transcribe(name):
        return client.audio.transcriptions.create(model="gpt-transcribe", file=(name, b"OggS"), language="en")

    model.transcript = lambda call: f"{call.content.decode()} in {call.fields['language']}"
    assert (await transcribe("voice.ogg")).text == "OggS in en"
    await refused(transcribe("voice.oga"), "format oga", openai.BadRequestError)
    model.fail(500, model="gpt-transcribe")
    await refused(transcribe("voice.ogg"), "failed", openai.InternalServerError)
    model.can_hear = False
    await refused(transcribe("voice.mp3"), "invalid url", openai.NotFoundError)
    assert [call.name for call in model.transcriptions] == [
        "voice.ogg",
        "voice.oga",
        "voice.ogg",
        "voice.mp3",
    ]
    assert model.calls == []


async def test_images_are_recorded_or_refused(model, client):
    url = "data:image/jpeg;base64,AAAA"
    parts = [{"type": "text", "text": "Broken?"}, {"type": "image_url", "image_url": {"url": url}}]
    messages = [{"role": "user", "content": parts}]
    await ask(client, messages=messages)
    assert (model.calls[0].images, model.calls[0].dialogue) == ([url], [("user", "Broken?")])
    model.can_see = False
    await refused(ask(client, messages=messages), "image_url", openai.BadRequestError)
    assert await reply(client) == "Reply 3."
