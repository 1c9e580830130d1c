"""A Telegram bot built the usual way: python-telegram-bot's own polling, around the peer or no memory."""

import argparse
import asyncio
import os
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from openai import AsyncOpenAI
from telegram import Update
from telegram.ext import Application, MessageHandler, filters

from benchmarks.peer import Peer
from deskwren.config.prompt_files import persona
from deskwren.config.settings import Settings

# LangChain's entity memory blocks, and asyncio's own pool has only a few threads for that.
_THREADS = 64
# With more sends than this in flight, the HTTP client spends its time searching its pool.
_SENDS = 16


class UsualBot:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._peer = Peer(settings)
        self._client = AsyncOpenAI()
        self._persona = persona(settings)
        self._threads = ThreadPoolExecutor(_THREADS)
        self._sends = asyncio.Semaphore(_SENDS)
        self._chats: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def with_memory(self, update: Update, _: object) -> None:
        """The reply goes out before memory is saved, and a chat's turns keep their order."""
        chat, text = str(update.message.chat_id), update.message.text
        loop = asyncio.get_running_loop()
        async with self._chats[chat]:
            reply = await loop.run_in_executor(self._threads, self._peer.draft, chat, text)
            await self._send(update, reply)
            await loop.run_in_executor(self._threads, self._peer.remember, chat, text, reply)

    async def without_memory(self, update: Update, _: object) -> None:
        messages = [
            {"role": "system", "content": self._persona},
            {"role": "user", "content": update.message.text},
        ]
        completion = await self._client.chat.completions.create(model=self._settings.model, messages=messages)
        await self._send(update, completion.choices[0].message.content)

    async def _send(self, update: Update, text: str) -> None:
        async with self._sends:
            await update.message.reply_text(text)


async def _announce(application: Application) -> None:
    print(f"Serving @{application.bot.username}.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-memory", action="store_true")
    bot = UsualBot(Settings.load())
    answer = bot.without_memory if parser.parse_args().no_memory else bot.with_memory
    api = os.environ["TELEGRAM_API_URL"]
    application = (
        Application.builder()
        .token(os.environ["TELEGRAM_BOT_TOKEN"])
        .base_url(f"{api}/bot")
        .base_file_url(f"{api}/file/bot")
        .concurrent_updates(True)
        .post_init(_announce)
        .build()
    )
    application.add_handler(MessageHandler(filters.TEXT, answer))
    application.run_polling()


if __name__ == "__main__":
    main()
