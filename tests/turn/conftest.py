import asyncio

import pytest

from deskwren.app import open_parts
from deskwren.channels.terminal import Direct
from deskwren.config.settings import Settings
from deskwren.turn.burst import Burst
from deskwren_storage.records import Message, Role


@pytest.fixture
def last_reply(store):
    """Send the lines in one chat, a turn each, and return the reply to the last."""

    async def converse(lines, chat, source):
        async with open_parts(Settings.load(), store) as parts:
            await parts.searcher.catch_up()
            if source:
                parts.answerer.context_builder.sources.append(source)
            return [
                await parts.answerer.answer(Burst(chat, [Message(Role.CUSTOMER, line)]), Direct())
                for line in lines
            ]

    return lambda *lines, chat="ana", source=None: asyncio.run(converse(lines, chat, source))[-1].text
