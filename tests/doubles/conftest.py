"""Real clients, and doubles that a test may send malformed calls to."""

import openai
import pytest

from tests.doubles import KEY, ModelDouble, TelegramDouble
from tests.doubles.clients import bot_for


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def _client_settings(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("PTB_TIMEDELTA", "true")


@pytest.fixture
def telegram():
    with TelegramDouble() as double:
        yield double


@pytest.fixture
def model():
    with ModelDouble() as double:
        yield double


@pytest.fixture
async def bot(telegram):
    async with bot_for(telegram) as bot:
        yield bot


@pytest.fixture
async def client(model):
    async with openai.AsyncOpenAI(base_url=model.url, api_key=KEY, max_retries=0) as client:
        yield client
