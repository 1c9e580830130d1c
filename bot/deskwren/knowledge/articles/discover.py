"""Finding the files to load: a file itself, or those in a folder or a zip. A zip is not unpacked."""

import io
import os
import re
import time
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from deskwren.knowledge.articles.errors import ArticleError, NoArticle
from deskwren.parsing.files import NotText, Undecodable, detect_encoding, open_text
from deskwren.text.sanitize import one_line, printable, storable

MAX_FILE_BYTES = 10_000_000
MAX_FILES = 20_000
_ZIP_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800


@dataclass(frozen=True, slots=True)
class File:
    source: str
    open: Callable[[], IO[bytes]]
    named: bool
    """Whether the user named it, and not just its folder."""
    modified: float = 0

    def data(self) -> bytes:
        """At most one byte more than the limit."""
        try:
            with self.open() as stream:
                return stream.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise ArticleError(f"{self.source} cannot be read ({error.strerror}): check the file.") from None
        except _ZIP_DAMAGE:
            raise ArticleError(f"{self.source} is damaged within its zip: make the zip again.") from None

    def within_limit(self, data: bytes) -> bytes:
        if len(data) > MAX_FILE_BYTES:
            raise ArticleError(f"{self.source} is over the limit of {MAX_FILE_BYTES:,} bytes: split it.")
        return data

    def read(self, encoding: str | None) -> tuple[str, str]:
        """Its text, and the encoding in which it was read."""
        data = self.data()
        try:
            with open_text(io.BytesIO(data), encoding) as text:
                self.within_limit(data)
                return clean(text.read()), text.encoding
        except NotText:
            raise NoArticle(
                f"{self.source} is not a text file: save it as Markdown, text, HTML or CSV."
            ) from None
        except Undecodable as error:
            raise ArticleError(f"{self.source}: {error}") from None


def clean(text: str) -> str:
    text = (
        storable(_COLOUR.sub("", text))
        .replace("\ufeff", "")
        .replace("\r\n", "\n")
        .replace("\r", "\n")
        .rstrip("\x1a")
    )
    return unicodedata.normalize("NFC", printable(text.replace("\f", "\n").replace("\v", "\n")))


def source_name(name: str) -> str:
    """A name that is the same on every system: macOS stores accents apart, and Windows uses backslashes."""
    return one_line(clean(name)).replace("\\", "/")


def files_at(path: Path) -> Iterator[File]:
    """Read each file before asking for the next: a zip closes after its last."""
    try:
        if path.is_dir():
            yield from _in_folder(path)
        elif not path.is_file():
            raise ArticleError(f"There is no file or folder at {path}: check the path.")
        elif path.suffix.lower() == ".zip":
            yield from _in_zip(path)
        else:
            yield File(source_name(path.name), partial(_opened, path), True, path.stat().st_mtime)
    except OSError as error:
        raise ArticleError(f"{error.filename or path} cannot be read ({error.strerror}): check it.") from None


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


def _in_folder(folder: Path) -> Iterator[File]:
    def stop(error: OSError) -> None:
        raise error

    paths: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=stop):
        folders[:] = [name for name in folders if not _is_clutter(name)]
        paths += (Path(parent, name) for name in names if not _is_clutter(name))
        _check_count(len(paths), folder)
    for path in filter(Path.is_file, sorted(paths)):
        source = source_name(path.relative_to(folder).as_posix())
        yield File(source, partial(_opened, path), False, path.stat().st_mtime)


def _in_zip(path: Path) -> Iterator[File]:
    try:
        archive = ZipFile(path)
    except _ZIP_DAMAGE:
        raise ArticleError(f"{path.name} is damaged or cut short: make the zip again.") from None
    with archive:
        _check_count(len(archive.infolist()), path)
        named = ((_member_name(one).parts, one) for one in archive.infolist() if not one.is_dir())
        members = [(parts, one) for parts, one in named if parts and not any(map(_is_clutter, parts))]
        # A zipped folder gives the same sources as the folder itself.
        wrapped = len({parts[0] for parts, _ in members}) == 1 and all(len(parts) > 1 for parts, _ in members)
        for parts, member in sorted(members, key=lambda pair: pair[0]):
            # The other methods unpack without a bound on memory.
            if member.flag_bits & _ENCRYPTED or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise ArticleError(f"{path.name} has a password or a rare packing: make a plain zip.")
            yield File(
                "/".join(parts[wrapped:]),
                partial(archive.open, member),
                False,
                time.mktime((*member.date_time, 0, 0, -1)),
            )


def _member_name(member: ZipInfo) -> PurePosixPath:
    name = member.filename
    if not member.flag_bits & _NAMED_IN_UTF8:
        raw = name.encode("cp437", "replace")
        name = raw.decode(detect_encoding(io.BytesIO(raw)) or "cp437", "replace")
    return PurePosixPath(source_name(name).lstrip("/"))


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def _check_count(files: int, path: Path) -> None:
    if files > MAX_FILES:
        raise ArticleError(f"{path.name} has over {MAX_FILES:,} files: add a smaller folder.")
