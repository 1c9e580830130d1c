"""The summariser, when its model has a small context or may not be paid."""

import re

import pytest

from deskwren.llm.tokens import TokenCounter
from deskwren.memory.service import MemoryService
from deskwren.memory.summary import Summariser
from deskwren_storage.records import Message, Role
from tests.doubles import Answer


class Chat:
    def __init__(self, models, store, texts):
        self._models = models
        self._store = store
        memory = MemoryService(models.settings, TokenCounter())
        self._summariser = Summariser(store, memory, models.settings, TokenCounter())
        with store.writing() as tx:
            for text in texts:
                memory.recorder.append(tx, "42", Message(Role.CUSTOMER, text))
                memory.recorder.append(tx, "42", Message(Role.AGENT, "Yes, we have that one."))

    def fold(self, allowed=None):
        return self._models.run(self._summariser.fold("42", self._models.models.memory, allowed))

    def state(self):
        with self._store.reading() as tx:
            return tx.summaries.get("42").text, tx.summaries.failures("42")


@pytest.fixture
def chat_of(connect, store):
    return lambda *texts: Chat(connect(strategy="summary"), store, texts)


def take_at_most(model, characters):
    """Returns the list that the accepted tasks are added to."""
    taken = []

    def answer(call):
        [(_, task)] = call.dialogue
        if len(task) > characters:
            return Answer.prompt_too_long()
        taken.append(task)
        return "They asked about shades."

    model.summary = answer
    return taken


def test_a_piece_that_is_too_long_is_halved_and_no_message_is_skipped(chat_of, model):
    taken = take_at_most(model, 1500)
    chat = chat_of(*(f"Is shade q{turn} in stock?" for turn in range(60)))
    while chat.fold():
        pass
    assert len(model.summaries) > len(taken) > 1
    assert re.findall(r"shade q(\d+)", "".join(taken)) == [str(turn) for turn in range(60)]
    assert chat.state() == ("They asked about shades.", 0)


def test_one_huge_message_is_shortened_until_the_model_takes_it(chat_of, model):
    taken = take_at_most(model, 2000)
    assert chat_of("The lamp hums. " * 500).fold()
    assert "The lamp hums." in taken[0]


def test_a_model_that_takes_nothing_is_one_failure(chat_of, model):
    take_at_most(model, 0)
    chat = chat_of("The lamp hums. " * 500)
    assert not chat.fold()
    assert chat.state() == ("", 1)


def test_past_the_budget_a_fold_waits_without_a_call_or_a_failure(chat_of, model):
    chat = chat_of("Is the green shade in stock?")
    assert not chat.fold(lambda tx: False)
    assert (model.calls, chat.state()) == ([], ("", 0))
    assert chat.fold(lambda tx: True)
    assert "green shade" in model.summaries[0].text


def test_no_reasoning_is_stored_in_a_summary(chat_of, model):
    model.summary = 'Perhaps {"summary": "A draft."}</think>{"summary": "They want a shade."}'
    chat = chat_of("Is the green shade in stock?")
    assert chat.fold()
    assert chat.state() == ("They want a shade.", 0)


@pytest.mark.parametrize(
    "raw",
    [
        'analysisPerhaps {"summary": "A draft."}assistantfinal{"summary": "They want a shade."}',
        '<|channel|>final <|constrain|>json<|message|>{"summary": "They want a shade."}<|return|>',
        '<tool_call>{"name": "save"}</tool_call>They want a shade.<|im_end|>',
    ],
)
def test_no_markup_is_stored_in_a_summary(chat_of, model, raw):
    model.summary = raw
    chat = chat_of("Is the green shade in stock?")
    assert chat.fold()
    assert chat.state() == ("They want a shade.", 0)
