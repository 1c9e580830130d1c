"""Recognising what a text asks for or promises, by the `[intents]` table of each locale."""

import re

from deskwren.language.cues import Languages, pattern
from deskwren.text.normalize import fold
from deskwren_prompts import LOCALES

# A full stop inside an email, a link or a price ends no sentence.
_SENTENCE = re.compile(r"(?:[^.!?。！？\n]|\.(?=[a-z0-9]))++[.!?。！？]*+")
_SIGNS = re.compile(r"[\W_]+")
_STICKER = re.compile(r"\[sticker [^\]]*\]")
_SPACES = re.compile(r"[^\S\n]+")
# A cue deep in a long paste is not the customer's request, and the limit keeps every pattern quick.
_LONGEST_READ = 4000
_LONGEST_SMALL_TALK = 120
_EACH_LANGUAGE = [frozenset({code}) for code in LOCALES]
_ENDS_THE_REQUEST = r"<intents.maybe_person> ?(?:[^\w\s-]|$|<intents.after_person|writing.stop_words>)"


def has_cue(cue: str, text: str) -> bool:
    return _has(cue, _folded(text))


def sentence_with(cue: str, text: str) -> str:
    """The first sentence that has the cue, and nothing that cancels it in that language, or empty text."""
    cancelling = f"not_{cue.removeprefix('maybe_')}"
    for sentence in sentences(text):
        folded = _folded(sentence)
        # One search in all languages together rules out most sentences.
        languages = _EACH_LANGUAGE if _has(cue, folded) else ()
        if any(_has(cue, folded, one) and not _has(cancelling, folded, one) for one in languages):
            return sentence
    return ""


def asks_for_person(text: str) -> bool:
    """Whether the rules are sure of it. In "I need a manager gift" another word follows, so they are not."""
    if sentence_with("person", text):
        return True
    maybe = _folded(sentence_with("maybe_person", text))
    return bool(maybe and pattern(_ENDS_THE_REQUEST, folded=True).search(maybe))


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE.findall(text[:_LONGEST_READ]) if sentence.strip()]


def is_small_talk(text: str) -> bool:
    """Whether it is nothing but greetings, thanks, emoji and stickers."""
    if len(text) > _LONGEST_SMALL_TALK:
        return False
    rest = pattern("<intents.small_talk>|<intents.thanks>", folded=True).sub("", _folded(text))
    return not _SIGNS.sub("", _STICKER.sub("", rest))


def is_sign_off(text: str, name: str) -> bool:
    """Whether it is nothing but small talk, the name of whoever helped, and word that all is well."""
    if len(text) > _LONGEST_SMALL_TALK:
        return False
    rest = pattern("<intents.all_is_well|intents.small_talk|intents.thanks>", folded=True).sub(
        " ", _folded(text)
    )
    return set(_SIGNS.split(_STICKER.sub("", rest))) <= {"", *_SIGNS.split(_folded(name))}


def _has(cue: str, folded: str, languages: Languages | None = None) -> bool:
    return pattern(f"<intents.{cue}>", languages, folded=True).search(folded) is not None


def _folded(text: str) -> str:
    return _SPACES.sub(" ", fold(text[:_LONGEST_READ])[:_LONGEST_READ]).strip()
