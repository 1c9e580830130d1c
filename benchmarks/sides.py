"""The bots under comparison, all on one scripted model, and what a turn costs each."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Protocol
from unittest.mock import patch

from openai import OpenAI

from benchmarks.conversations import Conversation, standing_in
from benchmarks.peer import Peer
from benchmarks.script import Script
from deskwren.config.prompt_files import persona
from deskwren.config.settings import Settings, Strategy
from deskwren.language.intents import asks_for_person
from deskwren.llm.tokens import TokenCounter
from deskwren.memory.service import MemoryService
from deskwren_storage.store import Store
from tests.doubles import KEY, TOKEN, ModelDouble, TelegramDouble
from tests.doubles.answers import text_of
from tests.harness import Clock, Shop

_FOREIGN = ("DESKWREN_", "OPENAI_", "TELEGRAM_", "DATABASE_URL", "LANGCHAIN_", "LANGSMITH_")
_VARIABLES = {
    "OPENAI_API_KEY": KEY,
    "TELEGRAM_BOT_TOKEN": TOKEN,
    "DESKWREN_MODEL": "reply-model",
    "DESKWREN_MEMORY_MODEL": "memory-model",
    "DESKWREN_TOKENIZER": "estimate",
    "DESKWREN_BUFFER_TOKENS": "1000",
    # The peer has no deliberate pauses or limits, and scripted customers write without pausing.
    "DESKWREN_BURST_SECONDS": "0",
    "DESKWREN_PACING": "false",
    "DESKWREN_CHAT_MESSAGES_PER_HOUR": "0",
}


@contextmanager
def scripted_model() -> Iterator[ModelDouble]:
    """A model server that the settings name, in an empty folder, away from the user's own settings."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(_FOREIGN) and not name.lower().endswith("_proxy")
    }
    with (
        ModelDouble() as model,
        TemporaryDirectory() as folder,
        chdir(folder),
        patch.dict(os.environ, kept | _VARIABLES | {"OPENAI_BASE_URL": model.url}, clear=True),
    ):
        yield model


class Side(Protocol):
    def reply(self, chat: int, text: str) -> None:
        """Return as soon as there is a reply."""

    def finish(self, chat: int) -> None:
        """Return once the memory work for that reply is done."""


class Deskwren(ExitStack):
    """`deskwren run` as a process, with its own database and Telegram."""

    def __init__(self, strategy: Strategy) -> None:
        super().__init__()
        self._strategy = strategy
        self._memory = MemoryService(Settings.load(strategy=strategy), TokenCounter())

    def __enter__(self) -> "Deskwren":
        folder = Path(self.enter_context(TemporaryDirectory()))
        url, clock = f"sqlite:///{folder / 'desk.db'}", Clock()
        telegram = self.enter_context(TelegramDouble())
        self._shop = self.enter_context(
            Shop(telegram, self.enter_context(Store.open(url, clock)), clock, folder)
        )
        self._shop.spawn(DATABASE_URL=url, TELEGRAM_API_URL=telegram.url, DESKWREN_STRATEGY=self._strategy)
        self._shop.wait_until(lambda: telegram.polling)
        return self

    def reply(self, chat: int, text: str) -> None:
        self._shop.customer(chat).says(text)

    def finish(self, chat: int) -> None:
        def folded() -> bool:
            with self._shop.store.reading() as tx:
                return self._memory.fold_before(tx, str(chat)) is None

        self._shop.wait_until(folded)


class LangChain:
    def __init__(self, *, whole_store: bool = False) -> None:
        self._peer = Peer(Settings.load(), whole_store=whole_store)
        self._unsaved: dict[int, tuple[str, str]] = {}

    def reply(self, chat: int, text: str) -> None:
        self._unsaved[chat] = text, self._peer.draft(str(chat), text)

    def finish(self, chat: int) -> None:
        self._peer.remember(str(chat), *self._unsaved.pop(chat))


class FullTranscript:
    """No memory at all: the persona and every message so far."""

    def __init__(self) -> None:
        self._settings = Settings.load()
        self._client = OpenAI()
        self._chats = defaultdict(lambda: [{"role": "system", "content": persona(self._settings)}])

    def reply(self, chat: int, text: str) -> None:
        messages = self._chats[chat]
        messages.append({"role": "user", "content": text})
        completion = self._client.chat.completions.create(model=self._settings.model, messages=messages)
        messages.append({"role": "assistant", "content": completion.choices[0].message.content})

    def finish(self, chat: int) -> None:
        pass


@dataclass(frozen=True, slots=True)
class Measured:
    """One turn on one side. Calls, characters and tokens include its memory work."""

    source: str
    number: int
    calls: int
    second_drafts: int
    characters: int
    tokens: int
    facts: int
    facts_shown: int
    reply_seconds: float
    finish_seconds: float


def play(
    model: ModelDouble, sides: Mapping[str, Side], conversations: Sequence[Conversation]
) -> dict[str, list[Measured]]:
    """Every side takes a turn before any takes the next, so that a busy machine slows all alike."""
    script = Script(model)
    measured: dict[str, list[Measured]] = {name: [] for name in sides}
    for chat, conversation in enumerate(conversations, start=555001):
        for position, turn in enumerate(conversation.turns):
            script.cue(conversation, turn)
            for name, side in sides.items():
                measured[name].append(_take_turn(model, side, chat, conversation, position))
    return measured


def _take_turn(
    model: ModelDouble, side: Side, chat: int, conversation: Conversation, position: int
) -> Measured:
    earlier_calls, earlier_replies = len(model.calls), len(model.replies)
    started = perf_counter()
    side.reply(chat, conversation.turns[position].customer)
    replied = perf_counter()
    side.finish(chat)
    finished = perf_counter()

    calls, replies = model.calls[earlier_calls:], model.replies[earlier_replies:]
    # deskwren answers a request for a person itself. Any other turn without a call is a fault.
    if not replies and not asks_for_person(conversation.turns[position].customer):
        raise RuntimeError(f"Turn {position + 1} of chat {chat} was answered without the model.")
    contents = [text_of(message["content"]) for call in calls for message in call.messages]
    facts = conversation.facts_before(position) if replies else []
    return Measured(
        source=conversation.source,
        number=position + 1,
        calls=len(calls),
        second_drafts=len(replies[1:]),
        characters=sum(map(len, contents)),
        tokens=sum(map(TokenCounter().count_message, contents)),
        facts=len(facts),
        facts_shown=len(standing_in(replies[0].text, facts)) if replies else 0,
        reply_seconds=replied - started,
        finish_seconds=finished - started,
    )
