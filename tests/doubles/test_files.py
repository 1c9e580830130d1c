import pytest
from telegram import InputFile, error

from tests.doubles.clients import refused
from tests.doubles.files import DOWNLOAD_BYTES, KINDS

pytestmark = pytest.mark.anyio

BYTES = b"\r\n" + bytes(range(256)) + b"\r\n"


def file_in(message, kind):
    return message[kind][-1] if kind == "photo" else message[kind]


@pytest.mark.parametrize("kind", KINDS)
async def test_a_customers_file_can_be_downloaded_and_sent_on(telegram, bot, kind):
    file = telegram.file(BYTES)
    telegram.say(7, None, **{kind: [file] if kind == "photo" else file})
    [update] = await bot.get_updates()
    link = await file_in(update.message, kind).get_file()
    assert await link.download_as_bytearray() == BYTES
    assert link.file_path.endswith(".oga") == (kind == "voice")
    assert telegram.downloads == [file["file_id"]]
    sent = await getattr(bot, f"send_{kind}")(8, file["file_id"])
    assert file_in(sent, kind).file_id == file["file_id"]


@pytest.mark.parametrize("kind", KINDS)
async def test_an_upload_keeps_its_bytes(telegram, bot, kind):
    await getattr(bot, f"send_{kind}")(7, InputFile(BYTES, "订单.bin"))
    file = file_in(telegram.messages(7)[0], kind)
    assert (telegram.content(file), file["file_name"]) == (BYTES, "订单.bin")


async def test_the_download_limit_holds_whatever_size_is_declared(telegram, bot):
    assert (await bot.get_file(telegram.file(bytes(DOWNLOAD_BYTES))["file_id"])).file_size == DOWNLOAD_BYTES
    undeclared = telegram.file(bytes(DOWNLOAD_BYTES + 1), file_size=None)
    assert "file_size" not in undeclared
    for file in (undeclared, telegram.file(b"x", file_size=DOWNLOAD_BYTES + 1)):
        await refused(bot.get_file(file["file_id"]), "file is too big")
    assert telegram.refused == []


async def test_a_download_can_break(telegram, bot):
    link = await bot.get_file(telegram.file(BYTES)["file_id"])
    telegram.fail("download", 502, "Bad Gateway")
    await refused(link.download_as_bytearray(), "bad gateway", error.NetworkError)
    assert await link.download_as_bytearray() == BYTES


async def test_bad_files_and_captions_are_refused(telegram, bot):
    await refused(bot.get_file("unknown"), "invalid file_id")
    await refused(bot.send_photo(7, "unknown"), "wrong file identifier")
    await refused(bot.send_document(7, b""), "non-empty")
    await refused(bot.send_document(7, BYTES, caption="a" * 1025), "caption is too long")
    assert telegram.messages(7) == []


async def test_a_copy_has_the_content_and_may_get_a_new_caption(telegram, bot):
    original = telegram.say(7, None, document=telegram.file(BYTES, "a.pdf"), caption="My\nreceipt")
    await bot.copy_message(8, 7, original["message_id"])
    await bot.copy_message(8, 7, original["message_id"], caption="1042")
    copies = [(copy["document"], copy["caption"]) for copy in telegram.messages(8)]
    assert copies == [(original["document"], "My\nreceipt"), (original["document"], "1042")]
    await refused(bot.copy_message(8, 7, 99), "message to copy not found")
