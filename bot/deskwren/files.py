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


def encoding_of(sample: bytes) -> str:
    """Name the encoding of a file from its bytes, or from the first of them."""
    for mark, encoding in _MARKS:
        if sample.startswith(mark):
            return encoding
    if sample.count(0) > len(sample) // 8:
        return "utf-16-le" if sample[1::2].count(0) > sample[::2].count(0) else "utf-16-be"
    if _decodes(sample, "utf-8"):
        return "utf-8"
    # Western text has accents among plain letters; Chinese and Russian have whole runs of high bytes.
    runs = _HIGH_RUN.findall(sample)
    if sum(len(run) for run in runs if len(run) > 3) * 3 < sum(map(len, runs)):
        return "cp1252"
    high = b" ".join(runs[:2000])
    if _decodes(high, "gb2312") and _decodes(sample, "gb18030"):
        return "gb18030"
    guess = from_bytes(sample, cp_isolation=["gb18030", "big5", "cp1251", "cp1252"]).best()
    return guess.encoding if guess else "cp1252"


def _decodes(sample: bytes, encoding: str) -> bool:
    try:
        codecs.getincrementaldecoder(encoding)().decode(sample)
    except UnicodeDecodeError:
        return False
    return True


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
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise UnreadableFile(f"{path} is not a text file: save it as plain text in UTF-8.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
