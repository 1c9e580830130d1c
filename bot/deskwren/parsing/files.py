"""Reading text files as people really save them."""

import codecs
import io
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import filterfalse
from pathlib import Path
from typing import IO, TextIO, cast

import chardet

from deskwren.errors import DeskwrenError

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
SETTINGS_ENCODINGS = ("ascii", *_UNICODE, "cp1252", "cp1251", "gb18030", "big5hkscs")
"""For `.env` and prompts, which may hold too few letters to choose among more."""
DATA_ENCODINGS = (
    *SETTINGS_ENCODINGS,
    *("cp874", "cp1250", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258", "cp932", "cp949"),
    *("euc_jis_2004", "koi8-r", "koi8-u", "iso8859-5", "cp866", "mac-roman"),
)
"""ISO 8859-2 and its like are left out: they are rare, and Windows' text is easily taken for them."""

_BLOCK_BYTES = 64 * 1024
# Documents that can be all ASCII. TextEdit and WordPad save rich text unless told otherwise.
_DOCUMENT = re.compile(rb"\{\\rtf|%PDF-")
_PLAIN_ASCII = re.compile(rb"(?!%b)[\x01-\x7f]*" % _DOCUMENT.pattern)
_ASCII_LINES = re.compile(rb"(?<![^\r\n])[^\r\n\x80-\xff]*+(?:[\r\n]|\Z)")
# A settings file may have one foreign name in pages of English, so it is sampled by words. A lone accent,
# or a pair beside a plain letter, is too little to judge by.
_ACCENTS = rb"(?:[\x80-\xff]|(?<=[A-Za-z])[\xc0-\xff]{2}|[\xc0-\xff]{2}(?=[A-Za-z]))(?![\x80-\xff])"
_LATIN_WORDS = re.compile(rb"(?<![^\s=])(?:[^\s=\x80-\xff]|%b)*+(?:[\s=]|\Z)" % _ACCENTS)


class UnreadableFile(DeskwrenError):
    pass


class NotText(UnreadableFile):
    """Media, an archive or a document."""

    def __init__(self) -> None:
        super().__init__("it is not a text file: save it as plain text in UTF-8.")


class Undecodable(UnreadableFile):
    def __init__(self, encoding: str) -> None:
        super().__init__(
            f"the text is not valid {encoding.removesuffix('-sig')}: "
            "name its encoding with --encoding, or save it again as UTF-8."
        )


def checked_encoding(name: str) -> str:
    """Python's own name for the encoding that a user typed."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise UnreadableFile(
            f"--encoding {name} is not an encoding: give one such as utf-8, cp1250, koi8-r or gb18030."
        ) from None
    return codecs.lookup(name).name


def detect_encoding(stream: IO[bytes]) -> str | None:
    """The encoding of what is left in the stream, or None if that is not text."""
    blocks = iter(lambda: stream.read(_BLOCK_BYTES), b"")
    first = next(filterfalse(_PLAIN_ASCII.fullmatch, blocks), b"")
    return _encoding_of(first + next(blocks, b""), _ASCII_LINES, DATA_ENCODINGS, "utf-8")


def _encoding_of(
    data: bytes, neutral: re.Pattern[bytes], candidates: Collection[str], usual: str
) -> str | None:
    """chardet weighs only 16 KB, so the `neutral` parts are left out. With nothing left, it says `usual`."""
    if _DOCUMENT.match(data):
        return None
    # Zero bytes mean UTF-16 or UTF-32, where a cut could fall inside a character.
    sample = data if b"\0" in data else neutral.sub(b"", data)
    found = chardet.detect(
        sample, include_encodings=candidates, empty_input_encoding=usual, compat_names=False
    )
    return found["encoding"]


@contextmanager
def open_text(stream: IO[bytes], encoding: str | None = None) -> Iterator[TextIO]:
    """A seekable stream as text, with no byte order mark and with `\\n` for its line ends.

    The text's `encoding` tells which was used. Raises `NotText`, or `Undecodable` at any read within the
    block; their messages are causes, to follow the file's name. The stream is closed at the end.
    """
    with stream:
        if encoding:
            encoding = checked_encoding(encoding)
        elif encoding := detect_encoding(stream):
            stream.seek(0)
        else:
            raise NotText
        buffer = io.BufferedReader(cast(io.RawIOBase, stream))
        # These decoders leave a byte order mark in the text.
        if encoding == "utf-8" or encoding.endswith(("-le", "-be")):
            mark = "\ufeff".encode(encoding)
            buffer.read(len(mark) if buffer.peek().startswith(mark) else 0)
        try:
            with io.TextIOWrapper(buffer, encoding) as text:
                yield text
        # UTF-16 without its byte order mark raises the base class.
        except UnicodeError:
            raise Undecodable(encoding) from None


def at_home(path: Path) -> Path:
    """Expand a leading `~`. A path that names no user stays as it is, to be reported as missing."""
    try:
        return path.expanduser()
    except RuntimeError:
        return path


def read_text(path: Path, max_bytes: int) -> str:
    """Read a whole file of settings or a prompt, with `\\n` for its line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise UnreadableFile(f"{path} cannot be read ({error.strerror}): check the path.") from None
    if len(data) > max_bytes:
        raise UnreadableFile(f"{path} is over the limit of {max_bytes:,} bytes: shorten it.")
    encoding = _encoding_of(data, _LATIN_WORDS, SETTINGS_ENCODINGS, "cp1252")
    try:
        text = data.decode(encoding) if encoding else "\0"
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise UnreadableFile(f"{path} is not a text file: save it as plain text in UTF-8.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
