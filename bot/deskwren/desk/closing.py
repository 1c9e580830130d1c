"""Telling a customer who is saying goodbye from one who waits for staff.

A doubt counts as waiting: a needless reminder costs less than a customer whom nobody answers.
"""

import re
from collections.abc import Sequence

from deskwren.language.intents import has_cue, is_sign_off, sentence_with
from deskwren_storage.records import Mark, Message, Role
from deskwren_storage.store import Transaction

_LOOKBACK = 20
_QUESTION = re.compile(r"[?？¿](?!\w+=)")


def needs_no_answer(tx: Transaction, chat: str, burst: Sequence[Message]) -> bool:
    """Whether the burst only thanks staff for their last message, or acknowledges it."""
    by_staff = (
        message
        for message in reversed(tx.messages.last(chat, _LOOKBACK))
        if message.role is Role.AGENT and Mark.AUTOMATIC not in message.marks
    )
    last, text = next(by_staff, None), "\n".join(message.text for message in burst)
    if last is None or _QUESTION.search(text) or has_cue("expects_more", text):
        return False
    # After "One moment, I'll check", "Thanks" comes from someone who waits.
    if sentence_with("promise", last.text) or has_cue("hold_on", last.text):
        return False
    # "OK" answers a question, and staff must then act on it. "No, thanks" ends the conversation.
    if _QUESTION.search(last.text) and not (has_cue("thanks", text) and has_cue("declining", text)):
        return False
    return is_sign_off(text, last.author)
