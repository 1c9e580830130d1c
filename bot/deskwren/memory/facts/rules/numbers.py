"""Tells orders and phones from each other and from every other number.

The evidence is taken in order of strength: a label, a place in a list, the number's own shape, the agent's
question, and last a correction of an earlier number.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from deskwren.language.cues import HAN, pattern
from deskwren.memory.facts.rules import stances
from deskwren.memory.facts.rules.codes import (
    CODE,
    completes,
    find_codes,
    has_order_shape,
    is_amount_or_date,
    phone_in_address,
    whole_order,
    whole_phone,
)
from deskwren.memory.facts.rules.dialogue import Dialogue
from deskwren.memory.facts.rules.message_text import (
    CLAUSE_END,
    GAP,
    LINKS,
    REACH_CHARS,
    MessageText,
    Span,
    before,
    clause_before,
    starts_clause,
)
from deskwren.text.phones import digits_of
from deskwren_storage.records import Kind, Role

_OTHER = "other.labels|other.accounts|other.postcodes"
_LABEL = rf"(?:(?P<other><{_OTHER}>)|(?P<order><order.cues|order.plurals>)|(?P<phone><phone.cues>)){LINKS}"
_ANY_LABEL = rf"(?P<other><{_OTHER}|phone.cues>)|<order.cues|order.plurals>"
_JOIN = r"[ ,;、/&+\n#*-]*+(?:<talk.joins>[ #]*+){0,2}"
_STATE_AND_ZIP = re.compile("[A-Z]{2} [0-9]{5}")
_HAS_HAN = re.compile(f"[{HAN}]").search


class Number(NamedTuple):
    span: Span
    kind: Kind | None
    """None for a number that is known to be something else."""


def find_numbers(message: MessageText, dialogue: Dialogue) -> Iterator[tuple[Span, Kind]]:
    reader = _NumberReader(message, dialogue)
    previous: Number | None = None
    for span in find_codes(message):
        if previous is None or span[0] >= previous.span[1]:
            previous = reader.read(span, previous) or previous
            if previous and previous.kind and previous.span[1] >= span[1]:
                yield previous.span, previous.kind


class _NumberReader:
    def __init__(self, message: MessageText, dialogue: Dialogue) -> None:
        self._message = message
        self._text = message.text
        self._lower = message.lower
        self._dialogue = dialogue
        self._is_chinese = _HAS_HAN(message.text) is not None
        self._in_list = False

    def read(self, span: Span, previous: Number | None) -> Number | None:
        phone = whole_phone(self._message, span[0])
        order = self._order_at(span)
        if not phone and not order:
            return None
        options = {Kind.ORDER: order, Kind.PHONE: phone}
        widest = (min(s[0] for s in (order, phone) if s), max(s[1] for s in (order, phone) if s))
        label = self._label(widest) or self._listed(widest, span, previous)
        if label == "order" and self._in_list and len(digits_of(self._text[slice(*span)])) >= 4:
            options[Kind.ORDER] = order and (order[0], span[1])
        if label == "other":
            return Number(span if order and not self._is_shaped(phone) else widest, None)
        kind = Kind(label) if label else self._unlabelled(order, phone)
        if kind and (found := options[kind]):
            return Number(found, kind)
        if self._is_chinese and not label and (found := phone_in_address(self._text, span)):
            return Number(found, Kind.PHONE)
        return None

    def _order_at(self, span: Span) -> Span | None:
        if is_amount_or_date(self._lower, span[0]):
            return None
        start, end = whole_order(self._message, span)
        if has_order_shape(self._text[start:end]):
            return start, end
        # Short numbers need "order #42" or "order 42 is" to tell them from counts.
        spelled_out = before(f"<order.cues> ?(?:#|<talk.number_words>){LINKS}", self._lower, start)
        if not spelled_out and pattern(" <talk.is>").match(self._lower, end):
            spelled_out = before("<order.cues> ", self._lower, start)
        return span if spelled_out and 2 <= end - start <= 4 else None

    def _label(self, span: Span) -> str | None:
        start, end = span
        lower = self._lower
        if label := before(_LABEL, lower, start):
            if label["order"]:
                self._in_list = pattern("<order.plurals>").search(label[0]) is not None
                return self._order_label(label, span)
            # "It's a phone, 1042 is the order": the label belongs to the clause before.
            if not pattern("[,.;] *$").search(label[0]):
                return label.lastgroup
        if pattern("<order.cues>[_-]").match(lower, start):
            return "order"
        if pattern(" {0,3}<order.cues_after>").match(lower, end):
            return "order"
        if pattern(" {0,3}<phone.cues_after>").match(lower, end):
            return "phone"
        if pattern(rf" ?(?:\(|<talk.is> ?<talk.mine|talk.articles> ?)<{_OTHER}>").match(lower, end):
            return "other"
        # "The order number for the lamp that I bought is 77301188."
        described = r"<order.asked_as|order.described> [^\d,.;?!]{1,60}<talk.is> (?:<talk.articles> )?#?"
        if end - start >= 5 and before(described, lower, start):
            others = "<other.accounts|other.postcodes|other.asked_as|phone.cues>"
            return None if pattern(others).search(clause_before(lower, start)) else "order"
        return self._named_number(span)

    def _order_label(self, label: re.Match[str], span: Span) -> str | None:
        if before("<order.verbs> +", self._lower, span[0]):
            return "other"
        # 快递单号 and "tracking number of the order" hold an order's cue.
        if before(
            f"<{_OTHER}>(?: <talk.number_words> <talk.of|talk.for> <talk.mine|talk.articles> )?",
            self._lower,
            label.start(),
        ):
            return "other"
        if pattern("[,.;] *$").search(label[0]) and self._is_shaped(whole_phone(self._message, span[0])):
            return None
        return "order"

    def _named_number(self, span: Span) -> str | None:
        """What "the number is" refers to: the last thing that the message names."""
        named = before(f"<talk.number_words>{LINKS}", self._lower, span[0])
        if named is None:
            return None
        labels = list(pattern(_ANY_LABEL).finditer(self._lower, max(0, span[0] - 2 * REACH_CHARS), span[0]))
        phone = whole_phone(self._message, span[0])
        if before("<talk.mine> *+(?:<phone.new> *+)?|<fix.formers> *+", self._lower, named.start()):
            if (
                phone
                and not pattern("<phone.never_called>").match(named[0])
                and "order" not in self._dialogue.asked
            ):
                return "phone"
        elif (
            labels
            and not labels[-1]["other"]
            and not self._is_shaped(phone)
            and (
                starts_clause(self._lower, named.start())
                or before("<order.numbered> ", self._lower, named.start())
            )
        ):
            return "order"
        return None

    def _listed(self, widest: Span, span: Span, previous: Number | None) -> str | None:
        """A number that follows a like one, after "and" or a comma, is of its kind."""
        if previous is None or widest[0] - previous.span[1] > 32:
            return None
        between = self._lower[previous.span[1] : widest[0]]
        if previous.kind is Kind.PHONE and stances.is_former(self._lower, previous.span):
            return "phone" if pattern("<phone.new|fix.changed_to>").search(between) else None
        if not pattern(_JOIN).fullmatch(between):
            return None
        last, this = self._text[slice(*previous.span)], self._text[slice(*span)]
        worded = pattern("<talk.joins>|、").search(between) is not None
        if previous.kind is Kind.ORDER:
            alike = _shape_of(last) == _shape_of(this)
            return (
                "order" if alike or ((worded or self._in_list) and abs(len(last) - len(this)) <= 2) else None
            )
        if previous.kind is None and _shape_of(last) == _shape_of(this):
            return "other"
        return None

    def _unlabelled(self, order: Span | None, phone: Span | None) -> Kind | None:
        asked = self._dialogue.asked
        if order and self._text.endswith(("#", "# ", "No"), 0, order[0]):
            return None if before("<other.streets>[ .,]*+#", self._lower, order[0]) else Kind.ORDER
        if phone and self._is_shaped(phone):
            # A shape with no punctuation in it is as likely the answer to the question.
            plain = self._text[slice(*phone)].replace(" ", "").isdigit()
            if not plain or "phone" in asked or not asked & {"order", "account", "number"}:
                return Kind.PHONE
        if kind := self._by_correction(order, phone):
            return kind
        if phone and "phone" in asked and "order" not in asked and self._is_answer(phone):
            return Kind.PHONE
        if order and (
            self._answers_order(order) or self._is_like_known_order(order) or self._follows_order(order)
        ):
            return Kind.ORDER
        return None

    def _is_shaped(self, phone: Span | None) -> bool:
        if phone is None:
            return False
        value = self._text[slice(*phone)]
        if value.isdigit() and not self._is_chinese and len(self._text) > len(value) + 2:
            return False
        return "+" in value or pattern("<phone.shapes>").fullmatch(value) is not None

    def _is_answer(self, span: Span) -> bool:
        if len(digits_of(self._text[slice(*span)])) >= 6:
            return not pattern(f"<{_OTHER}>").search(clause_before(self._lower, span[0]))
        ends = pattern(f"{CLAUSE_END}| <talk.joins>").match(self._lower, span[1])
        return ends is not None and starts_clause(self._lower, span[0])

    def _answers_order(self, span: Span) -> bool:
        dialogue = self._dialogue
        code = self._text[slice(*span)].replace(" ", "")
        asked = dialogue.asked
        if "_" in code or _STATE_AND_ZIP.fullmatch(self._text, *span) or not self._is_answer(span):
            return False
        if "order" not in asked:
            # The agent has moved on, but the answer to the earlier question was still to come.
            late = code.isdigit() and len(code) >= 7 and not asked & {"phone", "number"}
            return late and dialogue.was_asked_earlier("order") and not dialogue.stated(Kind.ORDER)
        in_address = before(r"<other.streets>[^\d]*+", self._lower, span[0])
        if ("postcode" in asked or in_address) and code.isdigit() and len(code) in (5, 6):
            return False
        if asked & {"account", "number"}:
            # Usernames and account ids mostly mix letters in.
            return code.replace("-", "").isdigit() and len(code) >= 4 and not self._has_longer_number(code)
        if dialogue.was_just_asked("order"):
            return not (
                re.match("[a-z]{4}", code) or (not code.isdigit() and self._has_longer_number("0" * 6))
            )
        stated = dialogue.stated(Kind.ORDER)
        return not stated or _shape_of(stated[-1]) == _shape_of(code)

    def _has_longer_number(self, code: str) -> bool:
        longer = re.compile(rf"(?<![\w-])[0-9]{{{len(code) + 1},}}+(?![\w-])")
        return longer.search(self._text, 0, 4 * REACH_CHARS) is not None

    def _is_like_known_order(self, span: Span) -> bool:
        """Whether the code has the letters and length of an order that either side has just named."""
        code = self._text[slice(*span)]
        if not code[0].isalpha() or len(code) < 6:
            return False
        texts = [
            self._text[: 4 * REACH_CHARS],
            *self._dialogue.texts(Role.AGENT),
            *self._dialogue.texts(Role.CUSTOMER),
        ]
        outline = re.sub("[0-9]", "[0-9]", re.escape(code.lower()))
        known = pattern(f"(?:#|<order.cues>{LINKS})(?=[a-z])")
        return any(
            re.match(outline, lower[cue.end() :])
            for lower in map(str.lower, texts)
            for cue in known.finditer(lower)
        )

    def _follows_order(self, span: Span) -> bool:
        """As in "and 55121 too", or a second try at an order that the agent could not find."""
        dialogue, code = self._dialogue, self._text[slice(*span)]
        if code[0].isalpha() and any(completes(code, order) for order in dialogue.stated(Kind.ORDER)):
            return True
        if not (stances.adds(self._lower, span) or dialogue.order_was_rejected):
            return False
        if dialogue.asked - {"order", "else"} or not starts_clause(self._lower, span[0]):
            return False
        if not pattern(f"{CLAUSE_END}| ?<fix.additions>").match(self._lower, span[1]):
            return False
        return any(_shape_of(order) == _shape_of(code) for order in dialogue.stated(Kind.ORDER))

    def _by_correction(self, order: Span | None, phone: Span | None) -> Kind | None:
        """The kind of the number that this one takes back or replaces."""
        span = order or phone
        lower = self._lower
        if span is None or len(lower) > 4 * REACH_CHARS:
            return None
        codes = [code.span() for code in CODE.finditer(lower) if len(digits_of(code[0])) >= 3]
        disowned = [code for code in codes if stances.is_disowned(lower, code)]
        if disowned and span[0] not in dict(disowned) and not self._is_replacement(span):
            return None
        sure = bool(disowned) or stances.is_corrected(lower, span)
        if not sure and not stances.may_be_corrected(lower, span):
            return None
        if label := pattern(_ANY_LABEL).search(lower):
            if not label["other"]:
                return Kind.ORDER if label.start() < span[0] or span[1] - span[0] >= 4 else None
            return Kind.PHONE if pattern("<phone.cues>").match(label[0]) else None
        old = digits_of(lower[slice(*disowned[0])]) if disowned else ""
        length = len(digits_of(lower[slice(*(phone or span))]))
        texts = self._dialogue.texts(Role.CUSTOMER)
        for text, found in zip(reversed(texts), reversed(self._dialogue.found), strict=True):
            if old in digits_of(text) and len(digits_of(text)) >= 3:
                for mention in reversed(found):
                    if mention.kind in (Kind.ORDER, Kind.PHONE) and old in digits_of(mention.value):
                        return mention.kind if abs(len(digits_of(mention.value)) - length) <= 3 else None
                if not old or not any(mention.kind is Kind.EMAIL for mention in found):
                    return None
        # The number that it corrects is not in the last messages. One this long is seldom a price.
        may_be_order = sure and not self._dialogue.asked & {"postcode", "account", "number", "phone"}
        return Kind.ORDER if may_be_order and order and order[1] - order[0] >= 4 else None

    def _is_replacement(self, span: Span) -> bool:
        return starts_clause(self._lower, span[0]) or bool(
            before(f"<fix.buts|fix.cues|talk.is>{GAP}*+(?:<talk.articles> )?", self._lower, span[0])
        )


def _shape_of(code: str) -> str:
    return re.sub("[^\\W\\d]", "a", re.sub("[0-9]", "0", code.replace(" ", "")))
