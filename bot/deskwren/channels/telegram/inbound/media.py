"""Transcribing a burst's voice messages and fetching its pictures, within the stated limits."""

import logging
from dataclasses import dataclass, field

from deskwren.channels.telegram.commands.context import UpdateContext
from deskwren.channels.telegram.content import WORDED_KINDS, files_in
from deskwren.channels.telegram.downloads import DownloadFailed, TooLarge, download
from deskwren.channels.telegram.updates import Incoming
from deskwren.llm.model import ModelError
from deskwren.telemetry.logs import ThrottledLogger
from deskwren.turn.burst import PICTURE_MEGABYTES, VOICE_MINUTES, Apology
from deskwren.turn.limits import is_flooding, may_spend
from deskwren_storage.repositories.queues.entries import Payload
from deskwren_storage.repositories.usage import Usage
from deskwren_storage.store import Transaction

_throttled = ThrottledLogger(logging.getLogger(__name__))

MOST_PICTURES = 10
_PICTURE_TYPES = ("image/jpeg", "image/png", "image/webp")


@dataclass(slots=True)
class MediaLoader:
    ctx: UpdateContext
    pictures: list[bytes] = field(default_factory=list)
    apologies: list[Apology] = field(default_factory=list)
    usages: list[Usage] = field(default_factory=list)
    found_words: bool = False

    async def load(self, incoming: Incoming) -> str:
        """Load the message's files. Return the transcription of its audio, if any."""
        transcription, files = "", files_in(incoming.message)
        worded = not WORDED_KINDS.isdisjoint(incoming.message)
        for kind, file in files:
            # Only one recording is transcribed, so that a rich message cannot multiply the cost.
            if kind in ("voice", "audio") and not transcription:
                transcription = await self._transcribe(file)
            elif kind == "photo" or (kind == "document" and file.get("mime_type") in _PICTURE_TYPES):
                await self._download_photo(file)
            elif kind == "sticker" and file.get("emoji"):
                # It says what its emoji says, and the message's placeholder holds that.
                worded = True
            else:
                self.apologies.append(Apology.CANNOT_OPEN)
        if "rich_message" in incoming.message and not incoming.text:
            worded = False
        if not (files or worded):
            self.apologies.append(Apology.CANNOT_OPEN)
        self.found_words |= bool(transcription or incoming.text.strip()) or worded
        return transcription

    async def _transcribe(self, file: Payload) -> str:
        services, apology = self.ctx.services, Apology.CANNOT_HEAR
        if file.get("duration", 0) > VOICE_MINUTES * 60:
            apology = Apology.VOICE_TOO_LONG
        elif services.transcriber and await self._within_limits():
            try:
                completion = await services.transcriber.transcribe(
                    await download(services.bot, file), file.get("file_name", "voice.ogg")
                )
            except TooLarge:
                apology = Apology.VOICE_TOO_LONG
            except DownloadFailed:
                _throttled.warning("A voice message could not be downloaded from Telegram.")
            except ModelError as error:
                _throttled.warning(str(error))
            else:
                self.usages.append(completion.usage)
                if completion.text:
                    return completion.text
        self.apologies.append(apology)
        return ""

    async def _download_photo(self, file: Payload) -> None:
        if len(self.pictures) == MOST_PICTURES:
            return
        if not (self.ctx.services.settings.has_model and await self._within_limits()):
            self.apologies.append(Apology.CANNOT_SEE)
            return
        try:
            self.pictures.append(await download(self.ctx.services.bot, file, PICTURE_MEGABYTES * 2**20))
        except TooLarge:
            self.apologies.append(Apology.PICTURE_TOO_LARGE)
        except DownloadFailed:
            self.apologies.append(Apology.CANNOT_SEE)

    async def _within_limits(self) -> bool:
        settings = self.ctx.services.settings

        def allowed(tx: Transaction) -> bool:
            return may_spend(settings, tx) and not is_flooding(tx, settings, self.ctx.chat, more=1)

        return await self.ctx.services.store.read(allowed)
