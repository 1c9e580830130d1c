"""Choosing a file's reader by its content, and checking what every reader returns."""

import codecs
import importlib
import pkgutil
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import MAXYEAR, MINYEAR
from functools import cache
from typing import Protocol, cast

from deskwren.errors import DeskwrenError
from deskwren.parsing.files import Undecodable
from deskwren.transcripts import readers
from deskwren.transcripts.entries import Conversation, FileEntry, FileMessage, LeftOut, ReadOptions
from deskwren.transcripts.errors import MAX_FILE_BYTES, MAX_MESSAGE_CHARACTERS, TranscriptError, in_megabytes
from deskwren.transcripts.files.source import CODE_FENCE, HEAD_BYTES, InputFile
from deskwren.transcripts.readers.common.json_records import outline

DEFAULT_ORDER = 50

_OTHER_FILES = Conversation("", "file", skipped_as="other file")
_JSON_LINE = re.compile(r'^\[?\{ ?"', re.MULTILINE)
_VISIBLE = re.compile(r"[^\s\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
# JSON can spell both, and a database can store neither.
_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")


class Reader(Protocol):
    NAME: str

    def recognises(self, source: InputFile) -> bool: ...

    def read(self, source: InputFile, options: ReadOptions) -> Iterator[FileEntry]: ...


@cache
def all_readers() -> list[Reader]:
    names = sorted(module.name for module in pkgutil.iter_modules(readers.__path__) if not module.ispkg)
    modules = [importlib.import_module(f"{readers.__name__}.{name}") for name in names]
    modules.sort(key=lambda module: getattr(module, "ORDER", DEFAULT_ORDER))
    return [cast(Reader, module) for module in modules if hasattr(module, "recognises")]


def reader_for(source: InputFile) -> Reader | None:
    with failures_named(source):
        if source.is_binary:
            return None
        return next((reader for reader in all_readers() if reader.recognises(source)), None)


def read_file(source: InputFile, options: ReadOptions) -> Iterator[FileEntry]:
    """Give a file's entries in order. The only error is a `TranscriptError`, which may come at any point."""
    if source.skipped_as:
        yield LeftOut(_OTHER_FILES, source.skipped_as)
        return
    if source.size > MAX_FILE_BYTES:
        limit = in_megabytes(MAX_FILE_BYTES)
        raise TranscriptError(source.name, f"the file is over the limit of {limit}: export it in parts.")
    reader = reader_for(source)
    if reader is None:
        raise TranscriptError(source.name, _why_unknown(source))
    progress = _Progress(reader.NAME)
    with failures_named(source, progress):
        for entry in reader.read(source, options):
            if isinstance(entry, FileMessage):
                progress.messages += 1
                yield _checked(entry, source, progress.messages)
            else:
                yield entry


@dataclass(slots=True)
class _Progress:
    format: str = "a transcript"
    messages: int = 0

    @property
    def place(self) -> str:
        return f"after message {self.messages:,}" if self.messages else "at its start"


def _checked(said: FileMessage, source: InputFile, number: int) -> FileMessage | LeftOut:
    if len(said.text) > MAX_MESSAGE_CHARACTERS:
        cause = f"the message is over the limit of {MAX_MESSAGE_CHARACTERS:,} characters: shorten it."
        raise TranscriptError(source.name, cause, f"message {number:,}")
    # In these two years, a change of zone can lead off the calendar.
    if said.at and said.at.year in (MINYEAR, MAXYEAR):
        cause = f"its date is in the year {said.at.year}: correct it."
        raise TranscriptError(source.name, cause, f"message {number:,}")
    if said.is_in_the_future:
        cause = (
            f"its date, {said.at:%Y-%m-%d %H:%M %Z}, is in the future: check --date-order and "
            "DESKWREN_TIMEZONE, and that the export uses the Gregorian calendar."
        )
        raise TranscriptError(source.name, cause, f"message {number:,}")
    if _UNSTORABLE.search(said.text) or _UNSTORABLE.search(said.speaker):
        said = replace(said, text=_UNSTORABLE.sub("", said.text), speaker=_UNSTORABLE.sub("", said.speaker))
    return said if _VISIBLE.search(said.text) else LeftOut(said.conversation, "no text")


def _why_unknown(source: InputFile) -> str:
    if source.is_binary:
        return "this is not a text file: export the chats as JSON, HTML, CSV or plain text."
    if not source.head.strip():
        return "the file is empty: export it again."
    start = CODE_FENCE.search(source.head) or _JSON_LINE.search(source.head)
    if start and source.head[: start.start()].strip() and not outline(source):
        line = source.head.count("\n", 0, start.start()) + 1
        return f"the data seems to start on line {line}: remove the text above it."
    known = ", ".join(reader.NAME for reader in all_readers())
    return f"this is not a transcript in a format that deskwren reads ({known}): export it as one of them."


@contextmanager
def failures_named(source: InputFile, progress: _Progress | None = None) -> Iterator[None]:
    """Turn whatever goes wrong in reading a file into an error that its owner can act on."""
    progress = progress or _Progress()
    try:
        yield
    except TranscriptError:
        raise
    except Undecodable as error:
        raise _undecodable(source, error) from None
    except DeskwrenError as error:
        raise TranscriptError(source.name, str(error), progress.place) from None
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise TranscriptError(source.name, "the zip is damaged: export or copy it again.") from None
    except OSError as error:
        cause = f"it cannot be read ({error.strerror or error}): check the file."
        raise TranscriptError(source.name, cause) from None
    except Exception as error:
        # A file can differ from its format in more ways than a reader can foresee. The error's own text
        # stays out, as it may quote a customer.
        cause = f"this part is not laid out as {progress.format} ({type(error).__name__}): export it again."
        raise TranscriptError(source.name, cause, progress.place) from error


def _undecodable(source: InputFile, error: Undecodable) -> TranscriptError:
    for page in (source, *source.later_pages):
        if line := _first_undecodable_line(page):
            return TranscriptError(page.name, str(Undecodable(page.encoding)), f"line {line}")
    return TranscriptError(source.name, str(error))


def _first_undecodable_line(source: InputFile) -> int | None:
    decoder = codecs.getincrementaldecoder(source.encoding)()
    line = 1
    with source.open() as stream:
        try:
            while chunk := stream.read(HEAD_BYTES):
                line += decoder.decode(chunk).count("\n")
            decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            return line + error.object[: error.start].count(b"\n")
        except UnicodeError:
            return line
    return None
