import asyncio
from contextlib import ExitStack

import pytest

from deskwren import Memory


class ThroughAsyncTwins:
    def __init__(self, memory):
        self._memory = memory

    def __getattr__(self, name):
        twin = getattr(self._memory, f"a{name}")
        return lambda *arguments, **keywords: asyncio.run(twin(*arguments, **keywords))


@pytest.fixture
def open_memory(database_url):
    with ExitStack() as stack:
        yield lambda chat="42", **settings: stack.enter_context(Memory.open(database_url, chat, **settings))


@pytest.fixture(params=["sync", "async"])
def open_either(request, open_memory):
    """Runs a test twice: through the plain methods, and through their async twins."""
    if request.param == "sync":
        return open_memory
    return lambda *arguments, **settings: ThroughAsyncTwins(open_memory(*arguments, **settings))
