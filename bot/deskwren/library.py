"""`Memory`: one chat's memory, for programs of your own."""

import asyncio
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any, Self

from deskwren.config.settings import Settings
from deskwren.llm.tokens import load_counter
from deskwren.memory import recall
from deskwren.memory.chat_ids import checked_chat
from deskwren.memory.service import MemoryService, current_facts, facts_of
from deskwren.memory.summary import Summariser
from deskwren.memory.turns import as_lines, dated_line
from deskwren.text.sanitize import storable
from deskwren_storage.records import NO_LIMIT, Fact, Message, Role
from deskwren_storage.store import Store


class Memory:
    """Make one with `Memory.open`. Threads and event loops may share it."""

    def __init__(self, store: Store, settings: Settings, chat: str) -> None:
        self.chat = chat
        self._store = store
        self._settings = settings
        self._counter = load_counter(settings)
        self._service = MemoryService(settings, self._counter)
        self._summariser = Summariser(store, self._service, settings, self._counter)
        # Each summary runs on a loop of its own, and a store takes `write` from one loop at a time.
        self._summarising = threading.Lock()

    @classmethod
    def open(
        cls,
        url: str | None = None,
        chat: str | int = "default",
        *,
        strategy: str | None = None,
        window_turns: int | None = None,
        buffer_tokens: int | None = None,
        **settings: object,
    ) -> Self:
        """Open a chat's memory. Settings fill what is left out, and any can be given by its field name."""
        given = {"strategy": strategy, "window_turns": window_turns, "buffer_tokens": buffer_tokens}
        loaded = Settings.load(**{"database_url": url, **given, **settings})
        chat = checked_chat(chat)
        store = Store.open(loaded.database_url)
        try:
            return cls(store, loaded, chat)
        except BaseException:
            store.close()
            raise

    def save_context(self, inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> None:
        """Store a turn and its facts. Never calls a model."""
        turn = [Message(Role.CUSTOMER, _text(inputs, "input")), Message(Role.AGENT, _text(outputs, "output"))]
        with self._store.writing() as tx:
            for message in turn:
                if message.text.strip():
                    self._service.recorder.append(tx, self.chat, message)

    def add_message(self, role: str, text: str, at: datetime | str | None = None) -> None:
        """Store one message and its facts, now or at a given time. A time with no zone is the shop's."""
        if role not in tuple(Role):
            raise ValueError(f"The role must be 'customer' or 'agent', not {role!r}.")
        if not _text({"text": text}, "text").strip():
            return
        with self._store.writing() as tx:
            if at is None:
                self._service.recorder.append(tx, self.chat, Message(Role(role), text))
            else:
                self._service.recorder.insert(tx, self.chat, Message(Role(role), text, self._instant(at)))

    def load_memory_variables(self, inputs: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Give `history` and `entities`, summarising first if that is due. An input adds `recalled`."""
        question = _question(inputs or {})
        self._summarise_if_due()
        with self._store.reading() as tx:
            burst = [Message(Role.CUSTOMER, storable(question), tx.now)] if question else []
            context = self._service.context(tx, self.chat, burst)
            facts = current_facts(tx, self.chat, most=NO_LIMIT)
        summary = f"Summary: {context.summary}\n" if context.summary else ""
        variables: dict[str, Any] = {
            "history": (summary + as_lines(context.recent)).rstrip("\n"),
            "entities": _entities(facts),
        }
        if question is not None:
            in_order = sorted(context.recalled, key=lambda message: message.place)
            variables["recalled"] = "\n".join(dated_line(one, self._settings.timezone) for one in in_order)
        return variables

    def recall(self, question: str, limit: int = 10) -> list[Message]:
        """At most `limit` of this chat's messages that are relevant to the question, best first."""
        if limit < 0:
            raise ValueError(f"The limit must be 0 or more, not {limit}.")
        with self._store.reading() as tx:
            return recall.search(tx, self.chat, storable(_text({"question": question}, "question")), limit)

    def facts(self) -> list[Fact]:
        """Every fact, superseded ones too, oldest first."""
        with self._store.reading() as tx:
            return facts_of(tx, self.chat)

    def clear(self) -> None:
        """Erase the chat."""
        with self._store.writing() as tx:
            tx.chats.erase(self.chat)
        self._store.purge_deleted()

    def close(self) -> None:
        self._store.close()

    async def asave_context(self, inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> None:
        await asyncio.to_thread(self.save_context, inputs, outputs)

    async def aadd_message(self, role: str, text: str, at: datetime | str | None = None) -> None:
        await asyncio.to_thread(self.add_message, role, text, at)

    async def aload_memory_variables(self, inputs: Mapping[str, Any] | None = None) -> dict[str, Any]:
        return await asyncio.to_thread(self.load_memory_variables, inputs)

    async def arecall(self, question: str, limit: int = 10) -> list[Message]:
        return await asyncio.to_thread(self.recall, question, limit)

    async def afacts(self) -> list[Fact]:
        return await asyncio.to_thread(self.facts)

    async def aclear(self) -> None:
        await asyncio.to_thread(self.clear)

    async def aclose(self) -> None:
        await asyncio.to_thread(self.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def _instant(self, at: datetime | str) -> datetime:
        at = datetime.fromisoformat(at) if isinstance(at, str) else at
        if not isinstance(at, datetime):
            raise TypeError(f"at must be a datetime or ISO 8601 text, not {type(at).__name__}.")
        return at.replace(tzinfo=at.tzinfo or self._settings.timezone).astimezone(UTC)

    def _summarise_if_due(self) -> None:
        if not self._settings.has_model:
            return
        with self._store.reading() as tx:
            due = self._service.fold_before(tx, self.chat)
        if due:
            # The caller's thread may be running an event loop already, as a notebook's is.
            with self._summarising, ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, self._summarise()).result()

    async def _summarise(self) -> None:
        # The SDK takes most of a second to import, which a program that only stores need not pay.
        from deskwren.llm.client import open_models

        async with open_models(self._settings, self._counter) as models:
            await self._summariser.catch_up(self.chat, models.memory)


def _entities(facts: list[Fact]) -> dict[str, str]:
    """A value with two labels has both notes."""
    notes: dict[str, list[str]] = {}
    for fact in facts:
        notes.setdefault(fact.value, []).append(fact.note)
    return {value: "; ".join(parts) for value, parts in notes.items()}


def _question(inputs: Mapping[str, Any]) -> str | None:
    """A chain passes all of its variables, and those that are not the input are no error."""
    lone_text = len(inputs) == 1 and all(isinstance(value, str) for value in inputs.values())
    return _text(inputs, "input") if "input" in inputs or lone_text else None


def _text(values: Mapping[str, Any], key: str) -> str:
    if not isinstance(values, Mapping):
        raise TypeError(f"Expected a dict such as {{{key!r}: '...'}}, not {type(values).__name__}.")
    if len(values) != 1 and key not in values:
        raise ValueError(
            f"Cannot tell which of {list(values)} is the text: give one key, or one named {key!r}."
        )
    text = values[key] if key in values else next(iter(values.values()))
    if not isinstance(text, str):
        raise TypeError(f"The {key} must be a str, not {type(text).__name__}.")
    return text
