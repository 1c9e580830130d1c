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
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")


class UnreadableFile(DeskwrenError):
    pass


def encoding_of(sample: bytes, *, whole: bool = False) -> str:
    """Name the encoding of a file from its first bytes, or from the `whole` of it."""
    for mark, encoding in _MARKS:
        if sample.startswith(mark):
            return encoding
    if sample.count(0) > len(sample) // 8:
        return "utf-16-le" if sample[1::2].count(0) > sample[::2].count(0) else "utf-16-be"
    if _decodes(sample, "utf-8", whole):
        return "utf-8"
    # Western text has accents among plain letters; Chinese and Russian have whole runs of high bytes.
    runs = _HIGH_RUN.findall(sample)
    if sum(len(run) for run in runs if len(run) > 3) * 3 < sum(map(len, runs)):
        return "cp1252"
    high = b" ".join(runs[:2000])
    if _looks_russian(high):
        return "cp1251"
    if _decodes(high, "gb2312") and _decodes(sample, "gb18030"):
        return "gb18030"
    guess = from_bytes(sample, cp_isolation=["gb18030", "big5", "cp1251", "cp1252"]).best()
    return guess.encoding if guess else "cp1252"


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
