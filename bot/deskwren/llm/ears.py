"""Turning speech into text."""

import re
from dataclasses import dataclass
from pathlib import PurePath

import openai

from deskwren.llm.connection import read_json
from deskwren.llm.failures import Target, explain
from deskwren.llm.metering import metered
from deskwren.llm.model import Completion, ModelError, PromptTooLong
from deskwren.llm.retries import persist
from deskwren.llm.silence import speech_in
from deskwren.text import storable
from deskwren_storage.usage import Usage

LARGEST_AUDIO_BYTES = 25_000_000

# Servers go by a file's name, and refuse Telegram's `.oga` although they take the same bytes as `.ogg`.
_SIGNATURES = {
    ".ogg": rb"OggS",
    ".flac": rb"fLaC",
    ".wav": rb"RIFF....WAVE",
    ".mp3": rb"ID3",
    ".m4a": rb"....ftypM4A",
    ".mp4": rb"....ftyp",
    ".webm": rb"\x1a\x45\xdf\xa3",
}
_SUFFIXES = {*_SIGNATURES, ".mpeg", ".mpga"}
_TOO_LONG = "A recording is too long to transcribe: ask for a shorter one."


@dataclass(frozen=True, slots=True)
class Ears:
    client: openai.AsyncOpenAI
    target: Target
    seconds: float

    @metered
    async def transcribe(self, audio: bytes, name: str) -> Completion:
        """Silence gives empty text. A failure is never an outage: many chat servers cannot hear."""
        if len(audio) > LARGEST_AUDIO_BYTES:
            raise ModelError(_TOO_LONG)

        async def request() -> Completion:
            create = self.client.audio.transcriptions.with_raw_response.create
            file = (f"speech{_suffix(audio, name)}", audio)
            return self._read(await read_json(create(model=self.target.name, file=file)))

        return await persist(request, self._explain, self.seconds)

    def _read(self, response: object) -> Completion:
        match response:
            case {"usage": {"input_tokens": int(heard), "output_tokens": int(written)}}:
                usage = Usage(self.target.name, heard, written)
            case _:
                usage = Usage(self.target.name, 0, 0, estimated=True)
        match response:
            case {"text": str(text)}:
                return Completion(speech_in(storable(text).strip()), usage)
        raise ValueError("There is no transcript in the response.")

    def _explain(self, error: Exception) -> ModelError:
        failure = explain(error, self.target)
        if isinstance(failure, PromptTooLong):
            return ModelError(_TOO_LONG)
        return ModelError(str(failure), retry_seconds=failure.retry_seconds)


def _suffix(audio: bytes, name: str) -> str:
    for suffix, signature in _SIGNATURES.items():
        if re.match(signature, audio, re.DOTALL):
            return suffix
    given = PurePath(name).suffix.lower()
    return given if given in _SUFFIXES else ".ogg"
