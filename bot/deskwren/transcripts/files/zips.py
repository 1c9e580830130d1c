"""The files inside a zip, read as streams: nothing is unpacked to disk."""

import io
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from deskwren.transcripts.errors import MAX_ZIP_DIRECTORY_BYTES, TranscriptError, in_megabytes
from deskwren.transcripts.files.source import InputFile

_ENCRYPTED = 0x1
_MOST_FILES_REOPENED = 200


def is_zip(source: InputFile) -> bool:
    with source.open() as stream:
        return stream.read(4) in (b"PK\3\4", b"PK\5\6")


def files_in_zip(path: Path, encoding: str | None) -> dict[str, InputFile]:
    """Each file by its name within the zip."""
    try:
        with _Capped(path) as file, ZipFile(file) as listing:
            members = [member for member in listing.infolist() if not member.is_dir()]
    except (BadZipFile, NotImplementedError, ValueError, OSError):
        cause = "the zip is damaged or cut short: export or copy it again."
        raise TranscriptError(str(path), cause) from None
    for member in members:
        if member.flag_bits & _ENCRYPTED:
            raise TranscriptError(str(path), "the zip has a password: unpack it, and import the folder.")
        # The other methods unpack without a bound on memory.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise TranscriptError(
                str(path), "the zip is packed in a rare way: unpack it, and import the folder."
            )
    # A thousand small zips cannot all stay open, and a large one is too slow to open for each of its files.
    opener = ZipFile(path).open if len(members) > _MOST_FILES_REOPENED else partial(_reopened, path)
    return {
        member.filename: InputFile(
            f"{path}/{member.filename}", member.file_size, partial(opener, member), encoding
        )
        for member in members
    }


def _reopened(path: Path, member: ZipInfo) -> IO[bytes]:
    # The file stays open until the member's stream is closed.
    with ZipFile(path) as archive:
        return archive.open(member)


class _Capped(io.FileIO):
    """`ZipFile` reads its list of files at one go, however long the zip says that it is."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > MAX_ZIP_DIRECTORY_BYTES:
            limit = in_megabytes(MAX_ZIP_DIRECTORY_BYTES)
            cause = f"the zip's list of files is over the limit of {limit}: unpack it, and import the folder."
            raise TranscriptError(str(self.name), cause)
        return super().read(size)
