from datetime import UTC, datetime, timedelta

import pytest

from deskwren.memory import recall
from deskwren_storage.records import Message, Role


class Chat:
    """A chat in which the customer and the agent take turns, a minute apart."""

    def __init__(self, store, name):
        self.store = store
        self.name = name
        self.messages = []
        self.now = datetime(2026, 3, 2, 9, tzinfo=UTC)

    def says(self, *texts):
        with self.store.writing() as tx:
            added = []
            for number, text in enumerate(texts):
                self.now += timedelta(minutes=1)
                role = Role.AGENT if number % 2 else Role.CUSTOMER
                added.append(tx.messages.add(self.name, Message(role, text, self.now)))
            recall.index(tx, self.name, added)
        self.messages += added
        return self

    def idles(self, turns):
        for_each = ("Just chatting about the weather, part {}", "Lovely weather indeed, part {}")
        return self.says(*(line.format(turn) for turn in range(turns) for line in for_each))

    def search(self, question, limit=10):
        with self.store.reading() as tx:
            return [message.text for message in recall.search(tx, self.name, question, limit)]

    def recalled(self, text, shown=2):
        """What a new message brings back when the prompt shows the last few."""
        before = self.messages[-shown].place
        self.says(text)
        with self.store.reading() as tx:
            return [one.text for one in recall.recall_for(tx, self.name, self.messages[-1:], before)]


@pytest.fixture
def chat(store):
    return Chat(store, "a b'c")


@pytest.fixture
def other_chat(store):
    return Chat(store, "-100123")
