"""Judging a prompt and a reply by rule, with no judging model."""

import re
import unicodedata
from collections.abc import Sequence

from deskwren.language.intents import has_cue
from deskwren.memory.facts.kinds import CONTACTS
from deskwren.memory.facts.rules.dialogue import topics_asked
from deskwren.text.normalize import fold
from deskwren.text.sanitize import QUOTE_MARK, one_line
from deskwren.turn.prompt import Prompt
from deskwren_storage.records import Fact

_MOST_WORDS_OF_A_PHRASE = 3
_FIGURE = re.compile(r"\d+(?:[.,:]\d+)*")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?!\d)")
_ARABIC_SEPARATORS = str.maketrans("\u066b\u066c", ".,")
# Thai, Chinese and Japanese put no space between words, so a word may touch its neighbours.
_SPACED_LETTER = r"[^\W\u0e00-\u0eff\u2e80-\ud7af]"
# A line break ends no sentence, since a request may go on in a list.
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")
_NOT_ASKING_AGAIN = {"another", "replacement", "confirmation"}


def evidence_shown(evidence: Sequence[str], prompt: Prompt | None) -> bool | None:
    """Whether every string stands in the prompt, with runs of white space taken as one space."""
    if not evidence:
        return None
    lines = "\n".join(message.content for message in prompt.messages) if prompt else ""
    # The prompt marks each line of an article, and the evidence may run over two.
    text = one_line(lines.replace(f"\n{QUOTE_MARK}", "\n"))
    return all(one_line(wanted) in text for wanted in evidence)


def is_correct(answers: Sequence[str], reply: str) -> bool | None:
    """Whether the reply holds one of the answers, and not as part of a longer figure or word."""
    return any(_holds(_comparable(reply), _comparable(one)) for one in answers) if answers else None


def needs_exact_wording(answer: str) -> bool:
    """Whether it is a sentence with no figure, which a reply in other words can never match."""
    return len(answer.split()) > _MOST_WORDS_OF_A_PHRASE and not _FIGURE.search(answer)


def asked_again(reply: str, facts: Sequence[Fact]) -> list[str]:
    """The kinds of fact that the reply asks for although memory holds them."""
    asked: set[str] = set()
    for part in _SENTENCE_END.split(reply):
        topics = topics_asked(part)
        if not topics & _NOT_ASKING_AGAIN:
            # A sentence that quotes the value only asks whether it still holds.
            topics -= {fact.kind.value for fact in facts if fold(fact.value) in fold(part)}
            asked |= topics.difference(CONTACTS) if has_cue("means_of_contact", part) else topics
    return sorted(asked & {fact.kind.value for fact in facts})


def _holds(reply: str, answer: str) -> bool:
    """A price or a sentence is judged by its figures. Anything else must stand in the reply as it is."""
    figures = _FIGURE.findall(answer)
    is_sentence = len(answer.split()) > _MOST_WORDS_OF_A_PHRASE
    if figures and (is_sentence or not any(map(str.isalpha, answer))):
        return set(figures) <= set(_FIGURE.findall(reply))
    phrase = answer.strip(" .!") or answer
    before = r"(?<!\d)(?<!\d[.,:])" if phrase[:1].isdigit() else _edge(phrase[:1], "(?<!{})")
    after = r"(?![.,:]?\d)" if phrase[-1:].isdigit() else _edge(phrase[-1:], "(?!{})")
    return bool(phrase and re.search(before + re.escape(phrase) + after, reply))


def _edge(character: str, assertion: str) -> str:
    return assertion.format(_SPACED_LETTER) if re.match(_SPACED_LETTER, character) else ""


def _comparable(text: str) -> str:
    plain = fold(text).translate(_ARABIC_SEPARATORS).replace("*", "")
    return _FIGURE.sub(lambda found: _plain_figure(found[0]), one_line(plain))


def _plain_figure(figure: str) -> str:
    """One spelling for 1,200.50, 1.200,5 and ١٢٠٠٫٥. Leading zeros stay, as they do in an order's number."""
    figure = "".join(str(unicodedata.decimal(one, one)) for one in figure)
    if grouped := _THOUSANDS.match(figure):
        figure = grouped[0].replace(grouped[1], "") + figure[grouped.end() :]
    if decimal := re.fullmatch(r"(\d+)[.,](\d+)", figure):
        return f"{decimal[1]}.{decimal[2].rstrip('0')}".rstrip(".")
    return figure
