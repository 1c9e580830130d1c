"""Recognising what a transcription model writes when it hears no speech."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from deskwren.terms import fold

# A full stop after an initial ends no sentence.
_SENTENCE_END = re.compile(r"(?<=[.!?…])(?<!\b\w\.)\s+|(?<=[。！？\n])")
_SOUND = re.compile(r"\[[^\]\d]{0,40}\]|[(（][^)）\d]{0,40}[)）]|\*[^*\d]{0,40}\*")
_LONGEST_NAME_WORDS = 6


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
    rest = re.sub(f"{_any('phrases')}|{_any('makers')}\\d{{0,4}}", "", _key(sentence))
    return not rest or _is_known_credit(sentence) or _credits_a_name(sentence)


def _is_known_credit(sentence: str) -> bool:
    credit = rf"{_any('subtitles')}.{{0,60}}{_any('makers')}{_any('endings')}?\d{{0,4}}"
    return bool(re.fullmatch(credit, _key(sentence)))


def _credits_a_name(sentence: str) -> bool:
    """True of "Subtitles by Jo Hart", and not of "Subtitles by default are off"."""
    words = sentence.split()
    for start in range(max(1, len(words) - _LONGEST_NAME_WORDS), len(words)):
        if re.fullmatch(_any("credits"), _key("".join(words[:start]))):
            name = words[start:]
            return name[0][0].isupper() and not any(word[0].islower() for word in name)
    return False


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


@cache
def _any(listed: str) -> str:
    """A pattern for any entry of one list in `silence.toml`, the longest first."""
    lists = tomllib.loads(files(__package__).joinpath("silence.toml").read_text(encoding="utf-8"))
    return f"(?:{'|'.join(sorted(map(_key, lists[listed]), key=len, reverse=True))})"
