import pytest
from telegram.request import HTTPXRequest

from tests.doubles import TOKEN, ProxyDouble
from tests.doubles.clients import bot_for, refused
from tests.doubles.proxy import is_loopback

pytestmark = pytest.mark.anyio


async def test_calls_errors_and_downloads_pass_through_and_are_recorded(telegram, monkeypatch):
    monkeypatch.delenv("no_proxy")
    file = telegram.file(b"\xff\x00")
    with ProxyDouble() as proxy:
        async with bot_for(telegram, request=HTTPXRequest(proxy=proxy.url)) as bot:
            assert await (await bot.get_file(file["file_id"])).download_as_bytearray() == b"\xff\x00"
            await refused(bot.get_chat(5), "chat not found")
            await bot.get_updates()  # has a client of its own, which was given no proxy
    assert [url.rpartition("/")[2] for url in proxy.passed] == [
        "getMe",
        "getFile",
        file["file_id"],
        "getChat",
    ]
    assert f"/file/bot{TOKEN.replace(':', '%3A')}/" in proxy.passed[2]


def test_only_loopback_urls_count_as_targets():
    assert is_loopback("http://localhost:8081/bot")
    assert not any(map(is_loopback, ["http://shop.example/", "http://127.0.0.1@shop.example/", "/bot"]))
