"""From the paths that an operator names to the files that are read: folders and zips are opened up."""

import os
import re
import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath
from typing import NoReturn

from deskwren.parsing.files import at_home
from deskwren.transcripts.errors import MAX_FILE_BYTES, MAX_UNPACKED_BYTES, TranscriptError, in_megabytes
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.files.zips import files_in_zip, is_zip
from deskwren.transcripts.formats import failures_named, reader_for
from deskwren.transcripts.readers import telegram_html, telegram_json, whatsapp

_PAGE = re.compile(r"messages(\d*)\.html?", re.IGNORECASE)
_TELEGRAM_MEDIA = frozenset(
    {"files", "photos", "video_files", "voice_messages", "round_video_messages", "stickers", "contacts"}
    | {"profile_pictures", "stories", "lists", "css", "js", "images"}
)
_OFFICE_PARTS = frozenset({"[Content_Types].xml", "mimetype"})
_OTHER = "other file"
_ATTACHMENT = "attachment"


def sources_in(paths: Iterable[Path], encoding: str | None = None) -> Iterator[InputFile]:
    """Every file named, or found in a folder or a zip. One that is found but is no transcript has
    `skipped_as` set; one that is named is never passed over."""
    named = {path.resolve(): path for path in map(at_home, paths)}.values()
    files = _with_pages_joined({path: _on_disk(path, encoding) for path in named if not _is_folder(path)})
    for path in named:
        if _is_folder(path):
            yield from _with_a_transcript(path, _in_folder(path, encoding), "folder")
        elif path in files and _is_zip(files[path]):
            yield from _with_a_transcript(path, _in_zip(path, encoding, named=True), "zip")
        elif path in files:
            yield files[path]


def _with_a_transcript(path: Path, sources: Iterable[InputFile], kind: str) -> Iterator[InputFile]:
    found = False
    for source in sources:
        found = found or not source.skipped_as
        yield source
    if not found:
        cause = f"the {kind} holds no transcript that deskwren reads: name a file itself to see why."
        raise TranscriptError(str(path), cause)


def _is_folder(path: Path) -> bool:
    return stat.S_ISDIR(_status(path).st_mode)


def _status(path: Path) -> os.stat_result:
    try:
        return path.stat()
    except OSError as error:
        _unreadable(error)


def _unreadable(error: OSError) -> NoReturn:
    raise TranscriptError(
        str(error.filename), f"it cannot be read ({error.strerror}): check the path."
    ) from None


def _on_disk(path: Path, encoding: str | None) -> InputFile:
    status = _status(path)
    if not stat.S_ISREG(status.st_mode):
        raise TranscriptError(str(path), "a pipe or a device cannot be read twice: save it as a file first.")
    return InputFile(str(path), status.st_size, lambda: path.open("rb"), encoding)


def _is_zip(source: InputFile) -> bool:
    with failures_named(source):
        return is_zip(source)


def _in_folder(folder: Path, encoding: str | None) -> Iterator[InputFile]:
    paths = [
        Path(parent, name) for parent, _, names in os.walk(folder, onerror=_unreadable) for name in names
    ]
    files: dict[PurePath, InputFile] = {
        path.relative_to(folder): _on_disk(path, encoding) for path in paths if path.is_file()
    }
    for source in _classified(files):
        if source.skipped_as == _OTHER and _is_zip(source):
            yield from _in_zip(Path(source.name), encoding, named=False)
        else:
            yield source


def _in_zip(path: Path, encoding: str | None, named: bool) -> Iterator[InputFile]:
    files = files_in_zip(path, encoding)
    if _OFFICE_PARTS & files.keys():
        if named:
            raise TranscriptError(
                str(path), "this is a spreadsheet or a document: save it as CSV or plain text."
            )
        yield replace(_on_disk(path, encoding), skipped_as=_OTHER)
        return
    unpacked = 0
    for source in files.values():
        with failures_named(source):
            unpacked += 0 if source.is_binary else source.size
    if unpacked > MAX_UNPACKED_BYTES:
        limit = in_megabytes(MAX_UNPACKED_BYTES)
        raise TranscriptError(
            str(path), f"unpacked, its text is over the limit of {limit}: export it in parts."
        )
    yield from _classified({PurePath(name): source for name, source in files.items()})


def _classified(files: Mapping[PurePath, InputFile]) -> Iterator[InputFile]:
    """What a customer sent may look like a transcript, so an export's attachments are skipped unread."""
    folders: dict[PurePath, dict[PurePath, InputFile]] = defaultdict(dict)
    for path in sorted(files):
        folders[path.parent][path] = files[path]
    telegram_exports: set[PurePath] = set()
    for folder in sorted(folders):
        here = folders[folder]
        within = (folder, *folder.parents)
        if any(one.name in _TELEGRAM_MEDIA and telegram_exports.intersection(one.parents) for one in within):
            yield from (replace(source, skipped_as=_ATTACHMENT) for source in here.values())
            continue
        here = _with_pages_joined(here)
        formats = {path: _format_of(path, source) for path, source in here.items()}
        if {telegram_json.NAME, telegram_html.NAME} & set(formats.values()):
            telegram_exports.add(folder)
        sent = _sent_in(here[path] for path in here if formats[path] == whatsapp.NAME and len(here) > 1)
        for path, source in here.items():
            skipped_as = _ATTACHMENT if path.name in sent else "" if formats[path] else _OTHER
            yield replace(source, skipped_as=skipped_as)


def _format_of(path: PurePath, source: InputFile) -> str:
    if any(part.startswith(".") and part != ".." for part in path.parts):
        return ""
    if source.size > MAX_FILE_BYTES:
        return "" if source.is_binary else "too large to tell"
    # On a copy, so that the start of every file in a large folder is not kept.
    reader = reader_for(replace(source))
    return reader.NAME if reader else ""


def _sent_in(chats: Iterable[InputFile]) -> set[str]:
    names: set[str] = set()
    for chat in chats:
        # A broken chat is reported when it is read.
        with suppress(TranscriptError), failures_named(chat):
            names |= whatsapp.attachments(replace(chat))
    return names


def _with_pages_joined(files: Mapping[PurePath, InputFile]) -> dict[PurePath, InputFile]:
    """`messages.html`, `messages2.html` and so on of one folder become one source."""
    pages: dict[PurePath, list[tuple[int, PurePath]]] = defaultdict(list)
    for path, source in files.items():
        if (page := _PAGE.fullmatch(path.name)) and _format_of(PurePath(), source) == telegram_html.NAME:
            pages[path.parent].append((int(page[1] or 1), path))
    joined = dict(files)
    for numbered in pages.values():
        first, *later = (path for _, path in sorted(numbered))
        joined[first] = replace(files[first], later_pages=[joined.pop(path) for path in later])
    return joined
