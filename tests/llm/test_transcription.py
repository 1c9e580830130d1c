import pytest

from deskwren.llm.model import ModelError
from deskwren.llm.transcription import LARGEST_AUDIO_BYTES
from deskwren_storage.repositories.usage import Usage
from tests.doubles import Answer


def hear(models, audio=b"OggS speech", name="voice/file_1.oga"):
    return models.run(models.models.transcriber.transcribe(audio, name))


@pytest.mark.parametrize(
    ("audio", "name", "sent"),
    [
        (b"OggS speech", "voice/file_1.oga", "speech.ogg"),
        (b"speech", "note.OPUS", "speech.ogg"),
        (b"speech", "Zelda's complaint.MP3", "speech.mp3"),
        (b"\0\0\0 ftypM4A ", "voice.oga", "speech.m4a"),
    ],
)
def test_audio_goes_unchanged_under_a_name_that_servers_take(connect, model, audio, name, sent):
    assert hear(connect(), audio, name).text == "Where is my order?"
    [call] = model.transcriptions
    assert (call.model, call.name, call.content) == ("gpt-transcribe", sent, audio)


@pytest.mark.parametrize(
    ("reported", "usage"),
    [
        ({"type": "tokens", "input_tokens": 14, "output_tokens": 5}, Usage("gpt-transcribe", 14, 5)),
        ({"type": "duration", "seconds": 3}, Usage("gpt-transcribe", 0, 0, estimated=True)),
    ],
)
def test_tokens_are_counted_when_the_server_reports_them(connect, model, reported, usage):
    model.transcript = Answer(body={"text": " Order\0 1042 ", "usage": reported})
    heard = hear(connect())
    assert (heard.text, heard.usage) == ("Order 1042", usage)


def test_a_passing_fault_is_retried_with_the_whole_recording(connect, model):
    model.fail(503)
    assert hear(connect()).text == "Where is my order?"
    assert [call.content for call in model.transcriptions] == [b"OggS speech"] * 2


@pytest.mark.parametrize("answer", [404, 400, 413, 500, Answer.html(), Answer.error_with_200()])
def test_a_server_that_cannot_hear_is_not_down(connect, model, answer):
    model.fail(answer, model="gpt-transcribe", times=None)
    models = connect()
    for _ in range(4):
        with pytest.raises(ModelError) as raised:
            hear(models)
        assert not raised.value.outage
    assert models.ask().text == "Reply 1."


def test_a_transcription_that_hangs_is_given_up_on(connect, model):
    with model.hold(), pytest.raises(ModelError, match="in time"):
        hear(connect(model_seconds=0.1))


def test_a_recording_past_the_limit_is_not_uploaded(connect, model):
    with pytest.raises(ModelError, match="too long"):
        hear(connect(), bytes(LARGEST_AUDIO_BYTES + 1))
    assert model.transcriptions == []
