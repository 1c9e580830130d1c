"""What the words around a number, and the messages before it, say that it is."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import groupby

from deskwren.language.cues import pattern
from deskwren.memory.facts.rules.message_text import LINKS, REACH_CHARS
from deskwren.memory.payment_cards.candidates import CardCandidate, find_candidates
from deskwren.text.normalize import lower_case
from deskwren_storage.records import Message, Role

_WINDOW_CHARS = 240
_MESSAGES_READ = 6
_LONGEST_READ = 2000

_CUES = "(?P<card><cards.card>)|(?P<order><order.cues|order.plurals>)|<phone.cues>|<cards.other>"
_CARD_AFTER = (
    r"[\W_]{0,4}(?:[\d/ .,-]{4,12})?<cards.security>"
    r"| ?(?:\(|<talk.is> ?<talk.mine|talk.articles>? ?)<cards.card>"
)
_OTHER_AFTER = (
    r" {0,3}<order.cues_after|phone.cues_after>| ?(?:\(|<talk.is> ?<talk.mine|talk.articles>? ?)<cards.other>"
)
_OF = r" ?(?:<talk.number_words> )?<talk.of|talk.for> (?:\w+ ){0,2}"
_LIST = r"(?<!\d)(?:\d{12,}+[\s,;、/&#*•-]*+(?:<talk.joins>[ #]*+)?)++\Z"
_ASKS_OTHER = "<order.asked_as|phone.asked_as>|<cards.other>"

_EXPIRY = re.compile(r"[\s,;|]{1,3}(?:0?[1-9]|1[0-2]) ?/ ?(?:20)?[2-4]\d(?![\d/])")
_PLUS = re.compile(r"(?:\+|(?<![^\W\d] )\+ )(?:\(?\d[ ().-]{0,2}){0,6}\Z")
_IBAN = re.compile(r"\b[a-z]{2}\d\d(?: [a-z]{4})?(?: \d{4}){0,4} \Z")
_IN_CODE = re.compile(r"(?:[a-z][_-]?|#|\b0[.,]|(?:://|www\.)\S*)\Z")
_CODE_GOES_ON = re.compile(r"[a-z]|@\w")
_LAST_MASK = re.compile(r".*\[card ending \d{4}\]", re.DOTALL)
_NUMBER = re.compile(r"\d{3}")
_CLAUSE_END = re.compile(r"[,;.!?。\n]")
_SENTENCE = re.compile(r"[^.!?。\n]+\??")


class Verdict(Enum):
    """What the context says that a number is."""

    CARD = auto()
    OTHER = auto()
    NONE = auto()


class RecentDialogue:
    def __init__(self, earlier: Sequence[Message]) -> None:
        self._earlier = earlier[-_MESSAGES_READ:]

    @property
    def previous_text(self) -> str:
        """The customer's message just before, which may hold the first half of the sentence."""
        last = self._earlier[-1] if self._earlier else None
        return f"{last.text[-_WINDOW_CHARS:]}\n" if last and last.by_customer else ""

    @cached_property
    def _question(self) -> str:
        """What the agent last said, in one message or in several."""
        turns = groupby(reversed(self._earlier), lambda message: message.role)
        last_turn = next((turn for role, turn in turns if role is Role.AGENT), ())
        sentences = _SENTENCE.findall(lower_case("\n".join(one.text[-_LONGEST_READ:] for one in last_turn)))
        # A sentence that holds a number gives it, and does not ask for one.
        return "\n".join(one for one in sentences if one.endswith("?") or not _NUMBER.search(one))

    @cached_property
    def asks_card(self) -> bool:
        return pattern("<cards.card>").search(self._question) is not None

    @cached_property
    def asks_other(self) -> bool:
        return any(
            pattern(_ASKS_OTHER).search(sentence)
            for sentence in _SENTENCE.findall(self._question)
            if pattern(r"\?|<talk.requests|talk.number_words|order.asked_as>").search(sentence)
        )

    @cached_property
    def _named(self) -> set[str]:
        texts = (message.text[:_LONGEST_READ] for message in self._earlier)
        return {
            number.digits
            for text in texts
            for number in find_candidates(text)
            if verdict_from_context(text, number, RecentDialogue(())) is Verdict.OTHER
        }

    def explains(self, number: CardCandidate) -> bool:
        """Whether the number was asked for, or has been named, as something other than a card."""
        return (self.asks_other and not self.asks_card) or number.digits in self._named


def verdict_from_context(text: str, number: CardCandidate, dialogue: RecentDialogue) -> Verdict:
    lead = dialogue.previous_text if number.start < _WINDOW_CHARS else ""
    before = lower_case((lead + text[max(0, number.start - _WINDOW_CHARS) : number.start])[-_WINDOW_CHARS:])
    # A mask's own word "card" says nothing of the next number.
    if masked := _LAST_MASK.match(before):
        before = before[masked.end() :]
    after = lower_case(text[number.end : number.end + _WINDOW_CHARS])
    if _PLUS.search(before) or _IBAN.search(before):
        return Verdict.OTHER
    if pattern(_CARD_AFTER).match(after):
        return Verdict.CARD
    spaced = number.end - number.start > len(number.digits)
    if not spaced and not _EXPIRY.match(after):
        before = _without_list(before)
    label = _label(before)
    between = before[label.end() :] if label else ""
    if label and pattern(LINKS).fullmatch(between):
        return Verdict.CARD if _names_card(label, before) else Verdict.OTHER
    named_after = pattern(_OTHER_AFTER).match(after) and not pattern(" <talk.for>").match(after)
    if named_after or _IN_CODE.search(before) or _CODE_GOES_ON.match(after):
        return Verdict.OTHER
    if _EXPIRY.match(after) or pattern(r"<cards.refund_to>:? \Z").search(before):
        return Verdict.CARD
    if label is None:
        return Verdict.CARD if dialogue.asks_card and not dialogue.asks_other else Verdict.NONE
    return _verdict_from_distant_cue(label, between, spaced=spaced)


def _label(before: str) -> re.Match[str] | None:
    *_, last = None, *pattern(_CUES).finditer(before)
    return last


def _names_card(label: re.Match[str], before: str) -> bool:
    """The nearest cue decides, but in "the card number for my order is", where the first one does."""
    first = _label(before[: label.start()])
    if first and pattern(_OF).fullmatch(before, first.end(), label.start()):
        numbered = pattern("<talk.number_words>").search
        if numbered(before[: label.start()]) and not numbered(before, label.end()):
            return first["card"] is not None
    return label["card"] is not None


def _without_list(before: str) -> str:
    """Drop the long numbers that this one follows in a list, so that the cue before them applies to it."""
    return pattern(_LIST).sub("", before)


def _verdict_from_distant_cue(label: re.Match[str], between: str, *, spaced: bool) -> Verdict:
    """What a cue says when other words or numbers stand between it and the number."""
    if _NUMBER.search(between):
        # The cue belongs to the number in between, unless both are parts of one long tracking number.
        is_tracking = not label["card"] and not label["order"]
        goes_on = is_tracking and pattern(rf"{LINKS}(?:\d{{4}}[ -])+").fullmatch(between)
        return Verdict.OTHER if goes_on and spaced else Verdict.NONE
    same_clause = not _CLAUSE_END.search(between)
    if label["card"]:
        return Verdict.CARD if same_clause else Verdict.NONE
    if pattern("<cards.paying>(?!.*<talk.for|talk.number_words>)").search(between):
        return Verdict.NONE
    # People copy order numbers unbroken, and type cards in groups.
    return Verdict.OTHER if len(between) <= REACH_CHARS and (same_clause or not spaced) else Verdict.NONE
