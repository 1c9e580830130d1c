"""Plain text with a `Name: text` line for each message, with or without a time."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from deskwren.language.cues import pattern, words
from deskwren.transcripts.entries import Conversation, FileEntry, FileMessage, LeftOut, Opened, ReadOptions
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.readers.common.chat_logs import (
    CLOCK,
    INVISIBLE,
    OPENING_LINES,
    STAMP,
    Stamps,
    blocks,
    opening_lines,
    tidy_name,
)
from deskwren.transcripts.readers.common.labels import (
    CUSTOMER,
    NOTE,
    UNKNOWN,
    Label,
    label_of,
    opens_as_a_note,
)

NAME = "plain text"
ORDER = 100

_MOST_NAMES = 10_000
_LONGEST_NAME_WORDS = 5
_LONGEST_HAN_NAME = 4
_WHEN = rf"(?:{STAMP}|\d{{1,4}}[/.\-]\d\d?[/.\-]\d{{2,4}}|{CLOCK})"
_LINE = re.compile(
    rf"(?P<indent>\s*+)[{INVISIBLE}]*+"
    rf"(?:[\[(（【]?(?P<before>{_WHEN})(?:[\])）】]\s{{0,4}}|\s{{1,4}})(?:[-–|]\s)?)?"
    r"(?P<bold>\*\*)?(?P<name>[^\s:：,，。;；!！?？\"“”<>{}=/*\-•#][^:：,，。;；!！?？\"“”<>{}=/*\t]{0,39}?)"
    rf"(?:\s?[\[(（【](?P<after>{_WHEN})[\])）】]|\s(?P<bare>{STAMP}))?"
    r"(?:\*\*)?\s?[:：](?!//|(?<=\d:)\d\d|[()DP](?!\w))(?(bold)(?:\*\*)?)\s*",
    re.IGNORECASE,
)
_CLOCK_ALONE = re.compile(r"\D*\d\d?(?::\d\d[\d:.]*|[.h]\d\d)\D*")
_SIDE = re.compile(r"[(（\[]([^()]+)[)）\]]$")
_HEADING = re.compile(
    rf"[\W_]{{0,80}}(?:{'|'.join(sorted(words('chat_logs.headings')))})(?:\s?id)?[\s#:：]{{0,3}}"
    r"(?!\d+[-/]\d+[-/]\d)[a-z-]{0,10}\d[\w-]{0,40}[\W_]{0,80}",
    re.IGNORECASE,
)
_RULE = re.compile(r"\s*[-=*_#]{3,}\s*")
_HAN = re.compile(r"[\u4e00-\u9fff]")


class _Line(NamedTuple):
    name: str
    when: str
    text: str
    indented: bool

    @property
    def key(self) -> str:
        return self.name.casefold()

    @property
    def stamp(self) -> str:
        """A time with no date places a message nowhere."""
        return "" if _CLOCK_ALONE.fullmatch(self.when) else self.when


_NEXT_CONVERSATION = _Line("", "", "", False)


class _Speakers:
    """Tells the lines that start a message from those that only have a colon, by looking at them all."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.spellings: dict[str, str] = {}
        self.turns: Counter[str] = Counter()
        timed = 0
        announced = False
        self._headed = False
        """Whether the first message has a heading such as "Conversation 1", so that others may follow."""
        for text in lines:
            if _HEADING.fullmatch(text) and (self._headed or not self.turns):
                self._headed = True
                continue
            line = _line(text)
            if line and (line.key in self.turns or _may_speak(line, announced)):
                timed += bool(line.when)
                if line.key in self.turns or len(self.turns) < _MOST_NAMES:
                    self.spellings.setdefault(line.key, line.name)
                    self.turns[line.key] += 1
            # "My details:" announces a list, whose lines are no speakers.
            announced = text.rstrip().endswith((":", "："))
        self._timed = timed * 2 > self.turns.total()

    def header(self, text: str) -> _Line | None:
        if self._headed and _HEADING.fullmatch(text):
            return _NEXT_CONVERSATION
        if opens_as_a_note(text):
            return _Line("Private note", "", text, False)
        line = _line(text)
        if line is None or line.when or _label(line.key) is not UNKNOWN:
            return line
        turns = self.turns[line.key]
        return line if turns > 1 or (turns and not self._timed and _looks_like_a_name(line)) else None


def recognises(source: InputFile) -> bool:
    lines = opening_lines(source)
    speakers = _Speakers(lines)
    headers = [speakers.header(line) for line in lines]
    found = [header for header in headers if header and header is not _NEXT_CONVERSATION]
    if not any(headers[:OPENING_LINES]):
        return False
    # Settings and letterheads have colons too, but no name of theirs comes twice.
    names = {header.key for header in found}
    if 1 < len(names) < len(found) or any(header.when for header in found):
        return True
    sides = {_label(name).role for name in names} - {None}
    return len(sides) > 1 or (len(names) <= 3 and (bool(sides) or len(found) == len(lines) > 1))


def read(source: InputFile, options: ReadOptions) -> Iterator[FileEntry]:
    conversation = Conversation("", "text")
    speakers = _Speakers(text for _, text in source.lines())
    headers = (speakers.header(text) for _, text in source.lines())
    stamps = Stamps(source, options, (header.stamp for header in headers if header and header.stamp))
    yield Opened(conversation)
    spoken = False
    for number, header, more in blocks(source, options, speakers.header):
        if header is None or header is _NEXT_CONVERSATION:
            if spoken:
                conversation, spoken = replace(conversation, key=str(number)), False
            yield LeftOut(conversation, "title")
        elif (label := _label(header.key)).left_out:
            yield LeftOut(conversation, label.left_out)
        elif label is not CUSTOMER and opens_as_a_note(header.text):
            yield LeftOut(conversation, NOTE.left_out)
        else:
            spoken = True
            while more and (not more[-1].strip() or _RULE.fullmatch(more[-1])):
                more.pop()
            yield FileMessage(
                conversation,
                speaker=speakers.spellings.get(header.key, header.name),
                text="\n".join([header.text, *more]).strip(),
                at=stamps.read(header.stamp, number) if header.stamp else None,
                role=label.role,
                marks=label.marks,
            )


def _line(text: str) -> _Line | None:
    found = _LINE.match(text) if ":" in text or "：" in text else None
    if not found or not (name := tidy_name(found["name"])):
        return None
    when = found["before"] or found["after"] or found["bare"] or ""
    return _Line(name, when, text[found.end() :], bool(found["indent"]))


def _may_speak(line: _Line, announced: bool) -> bool:
    if line.when or _label(line.key).role:
        return True
    detail = line.key.rstrip("0123456789 .") in _details()
    numbered = re.match(r"\d{1,2}(?:[.)、]|$)", line.name)
    return not (announced or numbered or detail or len(line.name.split()) > _LONGEST_NAME_WORDS)


def _looks_like_a_name(line: _Line) -> bool:
    """For a name that stands only once, and so may be the start of a sentence."""
    if line.indented or not line.text or len(_HAN.findall(line.name)) > _LONGEST_HAN_NAME:
        return False
    parts = line.name.split()
    return len(parts) == 1 or (len(parts) <= 4 and not parts[-1][0].islower())


def _label(key: str) -> Label:
    """What a name says of its side: "Agent", "Agent 2", "Sam (agent)" and "客服小王" are all agents."""
    label, side = label_of(key), _SIDE.search(key)
    if label.left_out and key not in _details():
        return label
    # "客服电话" is the desk's telephone, and "客服说的是这个" a sentence.
    rest = pattern("^<labels.joined_to_name>").sub("", key)
    if rest in _details() or (rest != key and len(key) > _LONGEST_HAN_NAME):
        return UNKNOWN
    return label_of(side[1]) if side and label is UNKNOWN and side[1] not in _details() else label


@cache
def _details() -> frozenset[str]:
    return frozenset(map(str.casefold, words("chat_logs.details")))
