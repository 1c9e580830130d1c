"""Reading text files as people really save them."""

import codecs
import re
from pathlib import Path

from charset_normalizer import from_bytes

from deskwren.errors import DeskwrenError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DOCUMENTS = (b"%PDF-", b"{\\rtf", b"PK\3\4", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1a]")
# In GBK, one character with no letter beside it, or a full-width colon or comma.
_LONE_HAN = re.compile(rb"(?<![A-Za-z\x80-\xff])[\xb0-\xd7][\xa1-\xfe](?![A-Za-z\x80-\xff])|\xa3[\xba\xac]")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")


class UnreadableFile(DeskwrenError):
    pass


def encoding_of(sample: bytes, *, whole: bool = False) -> str:
    """Name the encoding of a file from its first bytes, or from the `whole` of it."""
    if wide := _wide_encoding(sample):
        return wide
    if _decodes(sample, "utf-8", whole):
        return "utf-8"
    # Western text has accents among plain letters; Chinese and Russian have whole runs of high bytes.
    runs = _HIGH_RUN.findall(sample)
    foreign = sum(len(run) for run in runs if len(run) > 3) + 2 * len(_LONE_HAN.findall(sample))
    if foreign * 3 < sum(map(len, runs)):
        return "cp1252"
    high = b" ".join(runs[:2000])
    if _looks_russian(high):
        return "cp1251"
    if _decodes(high, "gb2312") and _decodes(sample, "gb18030"):
        return "gb18030"
    guess = from_bytes(sample, cp_isolation=["gb18030", "big5", "cp1251", "cp1252"]).best()
    return guess.encoding if guess else "cp1252"


def is_binary(sample: bytes) -> bool:
    """Whether a file's first bytes are those of media or a document, and not of text."""
    if sample.startswith(_DOCUMENTS):
        return True
    text = sample.decode(_wide_encoding(sample) or "latin-1", errors="replace")
    return len(_CONTROL.findall(text)) > 1 + len(text) // 50


def _wide_encoding(sample: bytes) -> str | None:
    """The encoding that a byte order mark names, or UTF-16 that has lost its mark."""
    for mark, encoding in _MARKS:
        if sample.startswith(mark):
            return encoding
    odd, even = sample[1::2].count(0), sample[::2].count(0)
    # Chinese in UTF-16 has few zero bytes, but its line ends have one each.
    line_ends = sample.count(b"\n\0" if odd > even else b"\0\n")
    if odd + even > len(sample) // 8 or (
        line_ends > 1 and line_ends * 8 > sample.count(b"\n") and abs(odd - even) > 1
    ):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _looks_russian(high: bytes) -> bool:
    """Short Russian words are valid GB2312 too, but would spell only its rarest characters."""
    letters = high.replace(b" ", b"")
    return sum(byte >= 0xE0 for byte in letters) >= 0.7 * len(letters) > 0


def _decodes(sample: bytes, encoding: str, whole: bool = False) -> bool:
    try:
        codecs.getincrementaldecoder(encoding)().decode(sample, final=whole)
    except UnicodeDecodeError:
        return False
    return True


def at_home(path: Path) -> Path:
    """Expand a leading `~`. A path that names no user stays as it is, to be reported as missing."""
    try:
        return path.expanduser()
    except RuntimeError:
        return path


def read_text(path: Path, max_bytes: int) -> str:
    """Read a whole file, with `\\n` for its line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise UnreadableFile(f"{path} cannot be read ({error.strerror}): check the path.") from None
    if len(data) > max_bytes:
        raise UnreadableFile(f"{path} is over the limit of {max_bytes:,} bytes: shorten it.")
    try:
        text = data.decode(encoding_of(data, whole=True))
    except UnicodeDecodeError:
        text = "\0"
    # TextEdit and WordPad save rich text unless told otherwise.
    if "\0" in text or text.startswith(("{\\rtf", "%PDF-")):
        raise UnreadableFile(f"{path} is not a text file: save it as plain text in UTF-8.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
