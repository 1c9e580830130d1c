"""Hearing a burst's voice messages and fetching its pictures, within the stated limits."""

import logging
from dataclasses import dataclass, field

from deskwren.channels.telegram.content import WORDED_KINDS, files_in
from deskwren.channels.telegram.downloads import DownloadFailed, TooLarge, download
from deskwren.channels.telegram.updates import Incoming
from deskwren.channels.telegram.visit import Visit
from deskwren.llm.model import ModelError
from deskwren.logs import Complaints
from deskwren.turn.burst import PICTURE_MEGABYTES, VOICE_MINUTES, Apology
from deskwren.turn.limits import is_flooding, may_spend
from deskwren_storage.queues import Payload
from deskwren_storage.store import Transaction
from deskwren_storage.usage import Usage

_complaints = Complaints(logging.getLogger(__name__))

MOST_PICTURES = 10
_PICTURE_TYPES = ("image/jpeg", "image/png", "image/webp")


@dataclass(slots=True)
class Senses:
    visit: Visit
    pictures: list[bytes] = field(default_factory=list)
    apologies: list[Apology] = field(default_factory=list)
    usages: list[Usage] = field(default_factory=list)
    found_words: bool = False

    async def take_in(self, incoming: Incoming) -> str:
        """Return what was heard in the message, if anything."""
        heard, files = "", files_in(incoming.message)
        worded = not WORDED_KINDS.isdisjoint(incoming.message)
        for kind, file in files:
            # One recording of a message is heard, so that a rich message cannot multiply the cost.
            if kind in ("voice", "audio") and not heard:
                heard = await self._hear(file)
            elif kind == "photo" or (kind == "document" and file.get("mime_type") in _PICTURE_TYPES):
                await self._look(file)
            else:
                self.apologies.append(Apology.CANNOT_OPEN)
        if "rich_message" in incoming.message and not incoming.text:
            worded = False
        if not (files or worded):
            self.apologies.append(Apology.CANNOT_OPEN)
        self.found_words |= bool(heard or incoming.text.strip()) or worded
        return heard

    async def _hear(self, file: Payload) -> str:
        shop, apology = self.visit.shop, Apology.CANNOT_HEAR
        if file.get("duration", 0) > VOICE_MINUTES * 60:
            apology = Apology.VOICE_TOO_LONG
        elif shop.ears and await self._worth_fetching():
            try:
                completion = await shop.ears.transcribe(
                    await download(shop.bot, file), file.get("file_name", "voice.ogg")
                )
            except TooLarge:
                apology = Apology.VOICE_TOO_LONG
            except DownloadFailed:
                _complaints.say("A voice message could not be downloaded from Telegram.")
            except ModelError as error:
                _complaints.say(str(error))
            else:
                self.usages.append(completion.usage)
                if completion.text:
                    return completion.text
        self.apologies.append(apology)
        return ""

    async def _look(self, file: Payload) -> None:
        if len(self.pictures) == MOST_PICTURES:
            return
        if not (self.visit.shop.settings.has_model and await self._worth_fetching()):
            self.apologies.append(Apology.CANNOT_SEE)
            return
        try:
            self.pictures.append(await download(self.visit.shop.bot, file, PICTURE_MEGABYTES * 2**20))
        except TooLarge:
            self.apologies.append(Apology.PICTURE_TOO_LARGE)
        except DownloadFailed:
            self.apologies.append(Apology.CANNOT_SEE)

    async def _worth_fetching(self) -> bool:
        settings = self.visit.shop.settings

        def allowed(tx: Transaction) -> bool:
            return may_spend(settings, tx) and not is_flooding(tx, settings, self.visit.chat, more=1)

        return await self.visit.shop.store.read(allowed)
