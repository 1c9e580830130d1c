"""Loading a burst's voice messages, pictures and PDFs, within the stated limits."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from deskwren.channels.telegram.commands.context import UpdateContext
from deskwren.channels.telegram.content import WORDED_KINDS, files_in
from deskwren.channels.telegram.downloads import DownloadFailed, TooLarge, download
from deskwren.channels.telegram.updates import Incoming
from deskwren.llm.model import ModelError
from deskwren.parsing.documents import Locked, NoText, UnreadableDocument, read_document
from deskwren.parsing.html import html_to_text
from deskwren.telemetry.logs import ThrottledLogger
from deskwren.turn.burst import PDF_MEGABYTES, PICTURE_MEGABYTES, VOICE_MINUTES, Apology, CustomerDocument
from deskwren.turn.limits import is_flooding, may_spend
from deskwren_storage.repositories.queues.entries import Payload
from deskwren_storage.repositories.usage import Usage
from deskwren_storage.store import Transaction

_throttled = ThrottledLogger(logging.getLogger(__name__))

MOST_PICTURES = 10
_PICTURE_TYPES = ("image/jpeg", "image/png", "image/webp")
_MOST_PDFS = 3
_PDF_PAGES = 10
_PDF_CHARACTERS = 30_000
_PDF_SECONDS = 10
# PDFs wait for each other here, and so take neither the threads nor all the cores that other chats need.
_PDF_READERS = ThreadPoolExecutor(2, "pdf")


@dataclass(slots=True)
class MediaLoader:
    ctx: UpdateContext
    pictures: list[bytes] = field(default_factory=list)
    apologies: list[Apology] = field(default_factory=list)
    usages: list[Usage] = field(default_factory=list)
    documents: list[CustomerDocument] = field(default_factory=list)
    found_words: bool = False
    unopened_file: bool = False
    _pdfs_tried: int = 0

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
            elif kind == "document" and _is_pdf(file):
                await self._read_pdf(file)
            else:
                self.apologies.append(Apology.CANNOT_OPEN)
                self.unopened_file |= kind in ("document", "video", "video_note")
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

    async def _read_pdf(self, file: Payload) -> None:
        services, apology = self.ctx.services, Apology.CANNOT_OPEN
        self._pdfs_tried += 1
        if self._pdfs_tried <= _MOST_PDFS and services.settings.has_model and await self._within_limits():
            try:
                data = await download(services.bot, file, PDF_MEGABYTES * 2**20)
                document = await asyncio.get_running_loop().run_in_executor(
                    _PDF_READERS, _as_text, file.get("file_name", "PDF"), data
                )
            except TooLarge:
                apology = Apology.PDF_TOO_LARGE
            except Locked:
                apology = Apology.PDF_LOCKED
            except NoText:
                apology = Apology.PDF_SCANNED
            except (DownloadFailed, UnreadableDocument):
                apology = Apology.PDF_UNREADABLE
            else:
                self.documents.append(document)
                return
        self.apologies.append(apology)
        self.unopened_file = True

    async def _within_limits(self) -> bool:
        settings = self.ctx.services.settings

        def allowed(tx: Transaction) -> bool:
            return may_spend(settings, tx) and not is_flooding(tx, settings, self.ctx.chat, more=1)

        return await self.ctx.services.store.read(allowed)


def _is_pdf(file: Payload) -> bool:
    return file.get("mime_type") == "application/pdf" or file.get("file_name", "").lower().endswith(".pdf")


def _as_text(name: str, data: bytes) -> CustomerDocument:
    document = read_document(data, ".pdf", first_pages=_PDF_PAGES, seconds=_PDF_SECONDS)
    text = html_to_text(document.html)
    if len(text) > _PDF_CHARACTERS:
        # The cut must not leave the first digits of a card, which would not be masked.
        return CustomerDocument(name, text[:_PDF_CHARACTERS].rstrip("0123456789 -|\n"), whole=False)
    return CustomerDocument(name, text, whole=not document.unread_pages)
