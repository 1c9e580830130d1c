"""What the commands that take a file have in common."""

import asyncio
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from deskwren.channels.telegram.downloads import DownloadFailed, TooLarge, downloaded
from deskwren.channels.telegram.visit import Visit
from deskwren.errors import DeskwrenError
from deskwren_storage.queues import Payload

T = TypeVar("T")
Checkpoint = Callable[..., None]
"""Long work calls it often. It raises once the worker is shutting down."""


class _Interrupted(BaseException):
    pass


def document_of(visit: Visit) -> Payload | None:
    """The file that the command captions, or the one that it replies to."""
    return visit.incoming.message.get("document") or visit.incoming.replied_to.get("document")


async def work_on(visit: Visit, document: Payload, work: Callable[[Path, Checkpoint], T], instead: str) -> T:
    """Download the document and work on it in a thread. `instead` does the same on the command line."""
    stopping = threading.Event()

    def checkpoint(*_: object) -> None:
        if stopping.is_set():
            raise _Interrupted

    try:
        async with downloaded(visit.shop.bot, document) as path:
            try:
                return await asyncio.to_thread(work, path, checkpoint)
            except DeskwrenError as error:
                error.args = (without_folder(str(error), path),)
                raise
    except TooLarge:
        raise DeskwrenError(visit.words("file_too_large", command=instead)) from None
    except DownloadFailed:
        raise DeskwrenError(visit.words("download_failed")) from None
    finally:
        stopping.set()


def without_folder(text: str, path: Path) -> str:
    """The temporary folder means nothing to the admin."""
    return text.replace(f"{path.parent}{os.sep}", "")
