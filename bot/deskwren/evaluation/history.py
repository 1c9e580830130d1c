"""Finding the questions of stored chats, to be asked again."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby, islice

from deskwren.evaluation.questions import Question
from deskwren.language.intents import is_small_talk
from deskwren.memory.facts.evidence import blanked
from deskwren_storage.records import Message, Role
from deskwren_storage.store import Store, Transaction

_LONGEST_PAUSE = timedelta(minutes=10)
_MOST_IN_A_BURST = 20


@dataclass(frozen=True, slots=True)
class PastQuestion:
    chat: str
    burst: list[Message]
    original_reply: str
    """What the shop answered at the time."""

    @property
    def question(self) -> Question:
        text = "\n".join(message.text for message in self.burst)
        return Question([text], labels={"id": f"{self.chat}/{self.burst[0].id}"})


def past_questions(store: Store, most: int) -> list[PastQuestion]:
    """The last questions of the latest chats. Those of one chat are in its own order."""
    found: list[PastQuestion] = []
    with store.reading() as tx:
        for chat in tx.chats.latest_first():
            if len(found) == most:
                break
            found += reversed(list(islice(_newest_first(tx, chat), most - len(found))))
    return found


def _newest_first(tx: Transaction, chat: str) -> Iterator[PastQuestion]:
    reply = ""
    for role, run in groupby(tx.messages.newest_first(chat), lambda message: message.role):
        if role is Role.AGENT:
            reply = "\n".join(reversed([message.text for message in run]))
            continue
        for burst in _bursts(run):
            text = "\n".join(message.text for message in burst if message.by_customer)
            if blanked(text).strip() and not is_small_talk(text):
                yield PastQuestion(chat, burst, reply)
            reply = ""


def _bursts(newest_first: Iterator[Message]) -> Iterator[list[Message]]:
    burst: list[Message] = []
    for message in newest_first:
        later = burst[0].at if burst else None
        if len(burst) == _MOST_IN_A_BURST or (later and message.at and later - message.at > _LONGEST_PAUSE):
            yield burst
            burst = []
        burst.insert(0, message)
    yield burst
