"""Telling a customer who is saying goodbye from one who waits for staff.

A doubt counts as waiting: a needless reminder costs less than a customer whom nobody answers.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from deskwren.language.intents import has_cue, is_sign_off, sentence_with, sentences
from deskwren_storage.records import Mark, Message, Role
from deskwren_storage.repositories.desk.cases import Case, Reason
from deskwren_storage.store import Transaction

_LOOKBACK = 20
_QUESTION = re.compile(r"[?？¿](?!\w+=)")


def needs_no_answer(tx: Transaction, chat: str, burst: Sequence[Message]) -> bool:
    """Whether the burst only thanks staff for their last message, or acknowledges it."""
    by_staff = filter(_is_by_staff, reversed(tx.messages.last(chat, _LOOKBACK)))
    last, text = next(by_staff, None), "\n".join(message.text for message in burst)
    if last is None or _QUESTION.search(text) or has_cue("expects_more", text):
        return False
    # After "One moment, I'll check", "Thanks" comes from someone who waits.
    if sentence_with("promise", last.text) or has_cue("hold_on", last.text):
        return False
    # "OK" answers a question, and staff must then act on it. "No, thanks" ends the conversation,
    # and so does "Thanks" after "Anything else?".
    if _QUESTION.search(last.text) and not (
        has_cue("thanks", text) and (has_cue("declining", text) or _only_offers_more(last.text))
    ):
        return False
    return is_sign_off(text, last.author)


def is_unanswered(tx: Transaction, case: Case) -> bool:
    """Whether the customer needs staff, going by the transcript alone, as after a message is taken back."""
    lately = [one for one in tx.messages.last(case.chat, _LOOKBACK) if one.at and one.at >= case.opened_at]
    if case.reason is not Reason.TAKEN and not any(map(_is_by_staff, lately)):
        return True
    since = takewhile(lambda one: not _is_by_staff(one), reversed(lately))
    burst = [one for one in since if one.role is Role.CUSTOMER][::-1]
    return bool(burst) and not needs_no_answer(tx, case.chat, burst)


def _is_by_staff(message: Message) -> bool:
    return message.role is Role.AGENT and Mark.AUTOMATIC not in message.marks


def _only_offers_more(text: str) -> bool:
    asked = [sentence for sentence in sentences(text) if _QUESTION.search(sentence)]
    return bool(asked) and all(has_cue("anything_else", sentence) for sentence in asked)
