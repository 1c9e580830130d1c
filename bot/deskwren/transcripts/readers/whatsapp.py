"""WhatsApp's "Export chat".

Android writes `date, time - Name: text`, iOS `[date, time] Name: text`, and old iOS `date time: Name: text`.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from deskwren.language.cues import pattern, words
from deskwren.parsing.dates import has_unknown_words
from deskwren.transcripts.entries import Conversation, FileEntry, FileMessage, LeftOut, Opened, ReadOptions
from deskwren.transcripts.errors import TranscriptError
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.readers.common.chat_logs import (
    INVISIBLE,
    OPENING_LINES,
    STAMP,
    WORDY_STAMP,
    Stamps,
    blocks,
    opening_lines,
    tidy_name,
    usual_stamp,
)

NAME = "WhatsApp"
ORDER = 70

_APP_MARK = "\u200e"
"""iOS puts it before whatever the app wrote itself."""
_MARKS = f"[{INVISIBLE}]*"
_USUAL_HEADER, _WORDY_HEADER = (
    re.compile(
        rf"\??{_MARKS}(?P<bracket>\[)?{_MARKS}(?P<stamp>{stamp}){_MARKS}"
        r"(?(bracket)(?P<ios>\]\s?(?:-\s)?)|(?:(?P<android>\s[-–](?:\s|$))|(?P<old_ios>:\s)))",
        re.IGNORECASE,
    )
    for stamp in (STAMP, WORDY_STAMP)
)
# Copying messages gives lines in brackets. In Android's export, they were pasted into a message.
_LAYOUTS_WITH = {"android": ("android",), "ios": ("ios", "android"), "old_ios": ("old_ios", "ios")}
_SPEAKER = re.compile(r"(.{1,100}?)(?::\s|：|:$)|((?:[^\s:]{1,30} ){0,3}[^\s:]{1,30}):(?!//|(?<=\d:)\d\d)")
_IOS_FILE = re.compile(rf"{_APP_MARK}?<[^<>:：]{{1,30}}[:：]\s?([^<>@/]{{1,255}}\.\w{{1,5}})>$")
_ANDROID_FILE = re.compile(rf"{_APP_MARK}?(.{{1,255}}\.\w{{1,5}}) ?[(（]([^()]{{1,30}})[)）]")
_NAMED_BY_APP = re.compile(r"[A-Z]{3}-\d{8}-WA\d+")
_LAST_NOTE = re.compile(rf"({_APP_MARK}?)<((?:[^\W\d_]|[ .'’\-]){{3,60}})>$")


class _Header(NamedTuple):
    stamp: str
    layout: str
    speaker: str
    """Empty in a notice."""
    text: str
    unclear: bool = False
    """Words that are not known stand beside its time."""

    @property
    def ios(self) -> bool:
        return self.layout != "android"


def recognises(source: InputFile) -> bool:
    headers = [_header(line) for line in opening_lines(source)]
    return any(headers[:OPENING_LINES]) and any(header and header.speaker for header in headers)


def read(source: InputFile, options: ReadOptions) -> Iterator[FileEntry]:
    conversation = Conversation("", "whatsapp")
    header_of = _header_for(source)
    stamps = Stamps(source, options, (one.stamp for _, line in source.lines() if (one := header_of(line))))
    yield Opened(conversation)
    for number, header, more in blocks(source, options, header_of):
        if header is None:
            yield LeftOut(conversation, "title")
            continue
        text, instead = _written(header, more)
        if instead:
            yield LeftOut(conversation, instead)
        elif header.unclear:
            cause = "the words beside the time are not known: export again with a 24-hour clock."
            raise TranscriptError(source.name, cause, f"line {number}")
        else:
            yield FileMessage(conversation, header.speaker, text, stamps.read(header.stamp, number))


def attachments(source: InputFile) -> set[str]:
    """The names of the files that were sent in the chat, which an export puts beside it."""
    headers = (_header(line) for _, line in source.lines())
    return {name for header in headers if header and (name := _without_file(header.text)[1])}


def _header_for(source: InputFile) -> Callable[[str], _Header | None]:
    layouts = _LAYOUTS_WITH[next(filter(None, map(_header, opening_lines(source)))).layout]
    return lambda line: header if (header := _header(line)) and header.layout in layouts else None


def _header(line: str) -> _Header | None:
    found = _USUAL_HEADER.match(line) or _WORDY_HEADER.match(line)
    if not found:
        return None
    stamp, layout, wordy = found["stamp"], str(found.lastgroup), found.re is _WORDY_HEADER
    unclear = wordy and has_unknown_words(usual_stamp(stamp))
    # In a log of plain text, a word before or after the stamp is the speaker's name.
    if layout == "old_ios" and not stamp[0].isdigit():
        return None
    if unclear and (layout == "old_ios" or stamp.split()[-1].istitle()):
        return None
    named = _SPEAKER.match(line, found.end())
    speaker = (named[1] or named[2]) if named else ""
    # A colon inside quotation marks is part of a group's name, in a notice.
    if not named or sum(map(speaker.count, '"“”„«»')) % 2:
        return None if unclear else _Header(stamp, layout, "", "")
    return _Header(stamp, layout, tidy_name(speaker) or "Unknown", line[named.end() :], unclear)


def _written(header: _Header, more: list[str]) -> tuple[str, str]:
    """What the sender wrote, or else what the entry is."""
    if not header.speaker:
        return "", "system message"
    first, _, rest = _without_edit_note("\n".join([header.text, *more]).strip()).partition("\n")
    wording = first.strip(f"{INVISIBLE}?.。 ").lower()
    if not rest and wording in words("whatsapp.deleted"):
        return "", "deleted message"
    caption = _caption(first, wording, header.ios)
    if caption is not None:
        # Android repeats a document's name where a caption would stand.
        text = f"{caption}\n{'' if rest and rest in first else rest}".strip()
        return text, "" if text else "media"
    if header.ios and first.startswith(_APP_MARK):
        return "", "system message"
    if wording in words("whatsapp.calls") or pattern("<whatsapp.notices>").match(wording):
        return "", "system message"
    return f"{first}\n{rest}".strip(), ""


def _without_edit_note(text: str) -> str:
    note = _LAST_NOTE.search(text, max(1, len(text) - 64)) if text.endswith(">") else None
    if note and text[: note.start()].strip(INVISIBLE):
        marked, wording = note[1], note[2].lower()
        if marked or any(cue in wording for cue in words("whatsapp.edited")):
            return text[: note.start()].removesuffix(" ?").rstrip()
    return text


def _caption(line: str, wording: str, ios: bool) -> str | None:
    """What stands beside a placeholder for media, or None if the line has no placeholder."""
    if wording in words("whatsapp.media"):
        return ""
    # One plain word in angle brackets is more likely a person's than the app's.
    if (note := _LAST_NOTE.fullmatch(line)) and (" " in note[2] or not note[2].isascii()):
        return ""
    caption, file = _without_file(line)
    if not file:
        caption, marked, last = line.rpartition(_APP_MARK)
        if not (ios and marked and last.lower() in words("whatsapp.media")):
            return None
    # iOS describes a document as "name.pdf • 3 pages".
    return "" if " • " in caption else caption.strip(f"{INVISIBLE}? ")


def _without_file(line: str) -> tuple[str, str]:
    """A line's other text, and the name of the file that it attaches."""
    if line.endswith(">") and (found := _IOS_FILE.search(line, max(0, len(line) - 300))):
        return line[: found.start()], found[1]
    found = _ANDROID_FILE.fullmatch(line) if line.endswith((")", "）")) else None
    if found and (_NAMED_BY_APP.match(found[1]) or found[2].lower() in words("whatsapp.attached")):
        return "", found[1]
    return line, ""
