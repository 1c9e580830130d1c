"""Fetching the files that people send."""

from telegram import Bot
from telegram.error import BadRequest, TelegramError

from deskwren_storage.repositories.queues.entries import Payload

DOWNLOAD_BYTES = 20 * 1024 * 1024
_DOWNLOAD_SECONDS = 60


class TooLarge(Exception):
    """Telegram does not let a bot download the file."""


class DownloadFailed(Exception):
    """It has no message, because the library's error may hold a URL with the token in it."""


async def download(bot: Bot, file: Payload, most_bytes: int = DOWNLOAD_BYTES) -> bytes:
    if file.get("file_size", 0) > most_bytes:
        raise TooLarge
    try:
        found = await bot.get_file(file["file_id"])
        if (found.file_size or 0) > most_bytes:
            raise TooLarge
        return bytes(await found.download_as_bytearray(read_timeout=_DOWNLOAD_SECONDS))
    except TelegramError as error:
        too_big = isinstance(error, BadRequest) and "too big" in error.message.lower()
        raise (TooLarge if too_big else DownloadFailed) from None
