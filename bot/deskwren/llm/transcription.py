"""Turning speech into text."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import PurePath

import openai

from deskwren.language import cues
from deskwren.llm.connection import call_with_retries, read_json
from deskwren.llm.failures import Target, explain
from deskwren.llm.metering import metered
from deskwren.llm.model import Completion, ModelError, PromptTooLong
from deskwren.text.normalize import fold
from deskwren.text.sanitize import storable
from deskwren_storage.repositories.usage import Usage

# A full stop after an initial does not end a sentence.
_SENTENCE_END = re.compile(r"(?<=[.!?…])(?<!\b\w\.)\s+|(?<=[。！？\n])")
_SOUND = re.compile(r"\[[^\]\d]{0,40}\]|[(（][^)）\d]{0,40}[)）]|\*[^*\d]{0,40}\*")
_WORD_START = re.compile(r"(?<![A-Za-z])\w")
_LONGEST_NAME_WORDS = 6
_MAY_BE_ENGLISH = cues.ENGLISH | {"mul"}


def speech_in(transcript: str) -> str:
    """The transcript without a subtitle credit at its end. Empty if stock phrases are all that it holds."""
    if all(map(_is_stock, _SENTENCE_END.split(_SOUND.sub(" ", transcript)))):
        return ""
    for sentence in reversed(_SENTENCE_END.split(transcript)):
        if not _is_known_credit(sentence):
            break
        transcript = transcript.removesuffix(sentence).rstrip()
    return transcript


def _is_stock(sentence: str) -> bool:
    rest = re.sub(f"{_any_entry('phrases')}|{_any_entry('makers')}\\d{{0,4}}", "", _normalized(sentence))
    return not rest or _is_known_credit(sentence) or _credits_a_name(sentence)


def _is_known_credit(sentence: str) -> bool:
    maker = rf"{_any_entry('makers')}{_any_entry('endings')}?\d{{0,4}}"
    if not re.fullmatch(rf"{_any_entry('subtitles')}.{{0,60}}{maker}", _normalized(sentence)):
        return False
    # The maker must start a word: "Text me, I am Alexandr" does not credit NDR.
    starts = (word.start() for word in _WORD_START.finditer(sentence))
    start = next((one for one in starts if re.fullmatch(maker, _normalized(sentence[one:]))), None)
    return start is not None and not _is_said_to_us(sentence, start)


def _is_said_to_us(sentence: str, maker_start: int) -> bool:
    """Tells "Text me at otter.ai" from "Text by otter.ai"."""
    before = fold(sentence[:maker_start])
    if "@" in before or sentence.rstrip().endswith(("?", "？")):
        return True
    if cues.pattern("<talk.me|talk.mine|articles.personal>", folded=True).search(before):
        return True
    # English has the most openings that are everyday words, and its credits always say "by".
    is_english = before.lstrip().startswith(tuple(cues.words("silence.subtitles", _MAY_BE_ENGLISH)))
    links = cues.words("writing.stop_words", cues.ENGLISH).intersection(before.split())
    return is_english and bool(links) and links.isdisjoint(" ".join(cues.words("silence.credits")).split())


def _credits_a_name(sentence: str) -> bool:
    """True of "Subtitles by Jo Hart", and not of "Subtitles by default are off"."""
    words = sentence.split()
    for start in range(max(1, len(words) - _LONGEST_NAME_WORDS), len(words)):
        if re.fullmatch(_any_entry("credits"), _normalized("".join(words[:start]))):
            name = words[start:]
            return name[0][0].isupper() and not any(word[0].islower() for word in name)
    return False


def _normalized(text: str) -> str:
    """Letters and digits only, because models space and punctuate the same phrase in many ways."""
    return "".join(filter(str.isalnum, fold(text)))


@cache
def _any_entry(name: str) -> str:
    """A pattern that finds, in normalized text, any entry of one `[silence]` list."""
    entries = set(map(_normalized, cues.words(f"silence.{name}")))
    return f"(?:{'|'.join(sorted(entries, key=len, reverse=True))})"


LARGEST_AUDIO_BYTES = 25_000_000

# Servers take the format from a file's name. They refuse Telegram's `.oga`, but accept it named `.ogg`.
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
class Transcriber:
    client: openai.AsyncOpenAI
    target: Target
    seconds: float

    @metered
    async def transcribe(self, audio: bytes, name: str) -> Completion:
        """Silence gives empty text. A failure is never an outage: many chat servers cannot transcribe."""
        if len(audio) > LARGEST_AUDIO_BYTES:
            raise ModelError(_TOO_LONG)

        async def request() -> Completion:
            create = self.client.audio.transcriptions.with_raw_response.create
            file = (f"speech{_suffix(audio, name)}", audio)
            return self._read(await read_json(create(model=self.target.name, file=file)))

        return await call_with_retries(request, self._explain, self.seconds)

    def _read(self, response: object) -> Completion:
        match response:
            case {"usage": {"input_tokens": int(read), "output_tokens": int(written)}}:
                usage = Usage(self.target.name, read, written)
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
