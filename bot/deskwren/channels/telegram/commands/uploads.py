"""What the commands that take a file have in common."""

import asyncio
import os
import re
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from deskwren.channels.telegram.context import UpdateContext
from deskwren.channels.telegram.downloads import DownloadFailed, TooLarge, downloaded
from deskwren.errors import DeskwrenError
from deskwren_storage.repositories.queues.entries import Payload

T = TypeVar("T")
Checkpoint = Callable[..., None]
"""Long work calls it often. It raises once the worker is shutting down."""
Options = Sequence[Sequence[str]]
"""Each option's name and value, as on the command line but with `_` for `-`."""


class _Interrupted(BaseException):
    pass


def document_of(ctx: UpdateContext) -> Payload | None:
    """The file that the command captions, or the one that it replies to."""
    return ctx.incoming.message.get("document") or ctx.incoming.replied_to.get("document")


def caption_options(ctx: UpdateContext, *names: str) -> tuple[str, Options]:
    """Any text between the command and its first option, and the options. A value may have spaces."""
    # Phones turn two hyphens into a dash.
    flag = rf"(?:^|\s)(?:--|[—–])({'|'.join(names)})(?:\s*=\s*|(?=\s)|$)"
    stray, *parts = re.split(flag, ctx.argument, flags=re.IGNORECASE)
    return stray.strip(), [
        (name.lower().replace("-", "_"), value.strip(" \n\"'“”"))
        for name, value in zip(parts[::2], parts[1::2], strict=True)
    ]


def last_value(options: Options, name: str) -> str | None:
    return next((value for option, value in reversed(options) if option == name), None)


async def work_on(
    ctx: UpdateContext, document: Payload, work: Callable[[Path, Checkpoint], T], instead: str
) -> T:
    """Download the document and work on it in a thread. `instead` does the same on the command line."""
    stopping = threading.Event()

    def checkpoint(*_: object) -> None:
        if stopping.is_set():
            raise _Interrupted

    try:
        async with downloaded(ctx.services.bot, document) as path:
            try:
                return await asyncio.to_thread(work, path, checkpoint)
            except DeskwrenError as error:
                error.args = (without_folder(str(error), path),)
                raise
    except TooLarge:
        raise DeskwrenError(ctx.translate("file_too_large", command=instead)) from None
    except DownloadFailed:
        raise DeskwrenError(ctx.translate("download_failed")) from None
    finally:
        stopping.set()


def without_folder(text: str, path: Path) -> str:
    """The temporary folder means nothing to the admin."""
    return text.replace(f"{path.parent}{os.sep}", "")
