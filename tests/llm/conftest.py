import asyncio
from contextlib import AsyncExitStack

import pytest

from deskwren.config.settings import Settings
from deskwren.llm import connection
from deskwren.llm.client import open_models
from deskwren.llm.model import ModelError, PromptMessage
from deskwren.llm.tokens import TokenCounter

GREETING = PromptMessage("user", "I'm Zelda")


class Connected:
    """Open models, called without `await`, whose breakers read the time from `seconds`."""

    def __init__(self, run, stack, settings):
        self.run = run
        self.seconds = 0
        self.settings = settings
        self.models = run(
            stack.enter_async_context(open_models(settings, TokenCounter(), lambda: self.seconds))
        )

    def ask(self, which="reply", message=GREETING):
        return self.run(getattr(self.models, which).complete([message]))

    def failure(self, which="reply"):
        with pytest.raises(ModelError) as raised:
            self.ask(which)
        return raised.value

    def probe(self, at):
        self.seconds = at
        return self.run(self.models.probe())


@pytest.fixture
def connect(model, monkeypatch):
    monkeypatch.setattr(connection, "_RETRY_PAUSES_SECONDS", (0, 0))
    with asyncio.Runner() as runner:
        stack = AsyncExitStack()
        yield lambda **settings: Connected(runner.run, stack, Settings.load(**settings))
        runner.run(stack.aclose())
