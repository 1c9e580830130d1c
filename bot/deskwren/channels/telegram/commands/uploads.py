"""What the commands that take a file have in common."""

import asyncio
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from deskwren.channels.telegram.commands.context import UpdateContext
from deskwren.channels.telegram.downloads import DownloadFailed, TooLarge, download
from deskwren.errors import DeskwrenError
from deskwren_storage.repositories.queues.entries import Payload
from deskwren_storage.slices import Slices

Options = Sequence[Sequence[str]]
"""Each option's name and value, as on the command line but with `_` for `-`."""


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
    ctx: UpdateContext, document: Payload, work: Callable[[Path, Slices], list[str]], cli_command: str
) -> str:
    """Download the document, run `work` on it in a thread, and return its report.

    `cli_command` is suggested to the admin if the file is too large to download.
    """
    slices = Slices(ctx.services.store)
    try:
        data = await download(ctx.services.bot, document)
        with TemporaryDirectory(prefix="deskwren-") as folder:
            path = Path(folder, _safe_name(document))
            await asyncio.to_thread(path.write_bytes, data)
            try:
                return _without_folder("\n".join(await asyncio.to_thread(work, path, slices)), path)
            except DeskwrenError as error:
                error.args = (_without_folder(str(error), path),)
                raise
    except TooLarge:
        raise DeskwrenError(ctx.translate("file_too_large", command=cli_command)) from None
    except DownloadFailed:
        raise DeskwrenError(ctx.translate("download_failed")) from None
    finally:
        # Shutdown cancels this task, but the thread would go on.
        slices.stop()


def _without_folder(text: str, path: Path) -> str:
    """The temporary folder means nothing to the admin."""
    return text.replace(f"{path.parent}{os.sep}", "")


def _safe_name(document: Payload) -> str:
    return re.sub(r"[^\w .()+-]", "_", document.get("file_name", ""))[-60:].strip(". ") or "file"
