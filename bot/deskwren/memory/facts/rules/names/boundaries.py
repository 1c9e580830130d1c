"""Whether a name starts at a position, and where it ends. Chinese names are left to `han`."""

import re
from enum import IntEnum

from deskwren.language.cues import ENGLISH, HAN, LETTER, Languages, pattern, words
from deskwren.memory.facts.rules.message_text import MessageText
from deskwren.memory.facts.rules.names.han import han_name_end

_MAX_WORDS = 5
_MAX_LOWER_CASE_WORDS = 4
# Short names end like adjectives too often: Ming, Jared, Emily.
_MIN_SUFFIXED_CHARS = 7

_INITIAL = rf"{LETTER}\.(?= ?{LETTER})|(?=[A-Z][a-z])(?i:<name.abbreviations>)\.(?= [A-Z])"
_PLAIN = rf"{LETTER}{{1,30}}+(?:['’-]{LETTER}{{1,30}}+){{0,3}}+(?!{LETTER}|[0-9]{{1,5}}(?![0-9])|[_@])"
_WORD = rf" {{0,2}}({_INITIAL}|{_PLAIN})"
_CLOSES = r" *+(?:[^\w ]|\d|\Z|<talk.joins|name.followed_by|order.cues>)"
_ORDINARY = "name.stop_words|name.non_names|name.roles|talk.others"
_LABELS = "order.cues|phone.cues|email.cues|other.accounts|other.postcodes"
IS_HAN = re.compile(f"[{HAN}]").match


class Confidence(IntEnum):
    """How sure it is that a name starts at a position."""

    DOUBTFUL = 1
    """After "ich bin": it takes a known given name, or two capitalised words."""
    LIKELY = 2
    """After "I'm": it takes a known given name, or a capital."""
    SURE = 3
    """After "my name is": any word will do that is not an ordinary one."""


def is_given_name(word: str) -> bool:
    return word.lower().partition("-")[0] in words("name.given")


def is_ordinary(word: str, languages: Languages) -> bool:
    """Whether the word lists or its ending mark it as an everyday word, which a surname may be too."""
    return word.lower() in words(_ORDINARY, languages) or _has_ending(word.lower(), languages)


def name_end(message: MessageText, start: int, confidence: Confidence, languages: Languages) -> int | None:
    if IS_HAN(message.text, start):
        return han_name_end(message.text, start, sure=confidence is Confidence.SURE)
    return spaced_name_end(message, start, confidence, languages)


def spaced_name_end(
    message: MessageText, start: int, confidence: Confidence, languages: Languages
) -> int | None:
    """The end of the name at `start`, if one is there.

    Capitalised words are judged by `languages` alone, for one language's article is another's surname.
    """
    if pattern("<name.sign_offs|talk.closings>").match(message.lower, start):
        return None
    parts: list[str] = []
    position = end = start
    while word := pattern(_WORD).match(message.text, position):
        part, lower = word[1], message.lower[word.start(1) : word.end()]
        position = word.end()
        if _is_particle(message, lower, position, parts, confidence):
            continue
        if not (
            _continues(message, word, parts, languages)
            if parts
            else _starts(message, word, confidence, languages)
        ):
            break
        if lower.endswith(tuple(words("name.possessive_endings"))) or len(parts) == _MAX_WORDS:
            # "I'm Maria's husband", or a sentence rather than a name.
            return None
        parts.append(part)
        if not part.endswith("."):
            end = position
    if end - start < 2 or not _is_name(parts, confidence, languages):
        return None
    # "I'm frank with you" and "ich bin Ende Mai umgezogen" run on, where a name would end its clause.
    if len(parts) == 1:
        needs_clause_end = confidence < Confidence.SURE and (
            parts[0].islower() or not is_given_name(parts[0])
        )
    else:
        needs_clause_end = confidence is Confidence.DOUBTFUL and not is_given_name(parts[0])
    if needs_clause_end and not pattern(_CLOSES).match(message.lower, end):
        return None
    # "Gold member" is a role, but "Maria Chen customer since May" is a name.
    may_qualify = not is_given_name(parts[0]) and (confidence < Confidence.SURE or len(parts) == 1)
    return None if may_qualify and pattern("[ -]{1,3}<name.roles>").match(message.lower, end) else end


def _is_particle(
    message: MessageText, lower: str, end: int, parts: list[str], confidence: Confidence
) -> bool:
    if lower not in words("name.particles") or (
        not parts and (confidence < Confidence.SURE or is_given_name(lower))
    ):
        return False
    following = pattern(_WORD).match(message.text, end)
    if following is None:
        return False
    word = following[1]
    if word.lower() in words("name.particles"):
        return True
    if word.lower() in words(_ORDINARY) or word.lower() in words("name.places"):
        return False
    return word[0].isupper() or (bool(parts) and parts[0].islower() and len(lower) > 1)


def _starts(message: MessageText, word: re.Match[str], confidence: Confidence, languages: Languages) -> bool:
    part, lower = word[1], message.lower[word.start(1) : word.end()]
    if lower in words("name.also_words"):
        return (part.istitle() or confidence is Confidence.SURE) and not _opens_sentence(message, word.end())
    if is_given_name(lower) or (part.endswith(".") and part.isupper()):
        return lower not in words(_ORDINARY, languages)
    if confidence is Confidence.SURE and part.istitle() and lower in words("name.non_names"):
        # "Happy Singh" is a name, and "Blue Jeans" is none.
        following = pattern(_WORD).match(message.text, word.end())
        if following and following[1].istitle() and following[1].lower() not in words(_ORDINARY):
            # In German that is how any adjective and noun look.
            return lower not in words("name.non_names", languages - ENGLISH)
    if lower in words(_ORDINARY, languages if part.istitle() else None) or lower in words(_LABELS):
        return False
    if confidence is Confidence.SURE and part[0].isupper():
        return True
    return (confidence is Confidence.SURE or (part[0].isupper() and not part.isupper())) and not (
        part.islower() and _has_ending(lower, languages) and pattern(_WORD).match(message.text, word.end())
    )


def _continues(message: MessageText, word: re.Match[str], parts: list[str], languages: Languages) -> bool:
    part, lower = word[1], message.lower[word.start(1) : word.end()]
    if lower in words(_LABELS) or lower in words("name.roles|talk.number_words", languages):
        return False
    if part.endswith("."):
        return part[0].isupper() == parts[0][0].isupper()
    if part[0].isupper():
        if lower in words("name.also_words"):
            return not _opens_sentence(message, word.end())
        # Capitals after a name are a code, except as in "Arno Koch II" or "Marie DUPONT".
        if part.isupper() and not parts[0].isupper() and len(part) > 3 and (len(parts) > 1 or len(part) > 9):
            return False
        if lower in words("name.stop_words", languages) or message.text[word.end() : word.end() + 1] == ":":
            return False
        return (
            len(parts) == 1
            or lower not in words("name.non_names", languages)
            or not _opens_sentence(message, word.end())
        )
    if not part.islower():
        return True
    if lower in words("name.stop_words") or lower in words("name.also_words"):
        return False
    closes = pattern(_CLOSES).match(message.lower, word.end()) is not None
    if lower in words(_ORDINARY, languages if closes else None) or _has_ending(lower, languages):
        return closes and len(parts) == 1 and is_given_name(parts[0]) and lower in words("name.also_surnames")
    if parts[0][0].isupper():
        # A phone's keyboard capitalises the first word alone: "Maria chen".
        return closes and len(parts) == 1
    return len(parts) < _MAX_LOWER_CASE_WORDS and (
        len(parts) == 1 or closes or pattern(_WORD).match(message.text, word.end()) is not None
    )


def _is_name(parts: list[str], confidence: Confidence, languages: Languages) -> bool:
    first = parts[0].lower()
    if is_given_name(first) or first in words("name.also_words"):
        return True
    if len(parts) == 1 and first in words(_ORDINARY):
        return False
    if confidence is Confidence.SURE:
        return True
    if confidence is Confidence.DOUBTFUL and (
        first in words(_ORDINARY) or any(is_ordinary(part, languages) for part in parts)
    ):
        return False
    if len(parts) > 1 and parts[-1][0].isupper():
        return not all(_has_ending(part.lower(), None) or part.lower() in words(_ORDINARY) for part in parts)
    return (
        confidence is Confidence.LIKELY
        and len(parts) == 1
        and not _has_ending(first, languages)
        and first not in words("name.places")
    )


def _opens_sentence(message: MessageText, end: int) -> bool:
    """Whether the word that ends here is the first of a sentence: "I'm Jo Do you ship?"."""
    return pattern(" <name.after_verbs>").match(message.lower, end) is not None


def _has_ending(lower: str, languages: Languages | None) -> bool:
    return len(lower) >= _MIN_SUFFIXED_CHARS and lower.endswith(
        tuple(words("name.non_name_endings", languages))
    )
