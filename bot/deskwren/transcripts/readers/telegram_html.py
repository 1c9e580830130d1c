"""Telegram Desktop's `messages.html`, and the pages that continue it."""

import re
from collections.abc import Iterator
from datetime import datetime, tzinfo

from selectolax.lexbor import LexborHTMLParser, LexborNode

from deskwren.parsing.dates import DateReader
from deskwren.parsing.html import html_to_text
from deskwren.transcripts.entries import Conversation, FileEntry, FileMessage, LeftOut, Opened, ReadOptions
from deskwren.transcripts.errors import (
    MAX_NESTING,
    MAX_PAGE_BYTES,
    MAX_PAGE_TAGS,
    TranscriptError,
    in_megabytes,
)
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.readers.common.times import read_time
from deskwren_storage.records import Mark

NAME = "Telegram HTML"
ORDER = 20

_SIGN = re.compile(r"""class=["']?(?:page_body chat_page|message default clearfix)""", re.IGNORECASE)
_TAG = re.compile(r"<(/?)([a-zA-Z]\w*)")
_NEVER_CLOSED = frozenset({"br", "img", "meta", "link", "hr", "input", "source", "wbr"})
# An ordinary message has only inline tags and quotations.
_RICH = "[class*=rich], .text p, .text li, .text table"
# The export is in English whatever the language of the app.
_OTHER_CHATS = {
    "Saved Messages": "saved messages",
    "Telegram": "login codes",
    "Verification Codes": "login codes",
    "Replies": "replies",
}
_GROUP_EVENT = re.compile(
    r"created group|changed group|joined group|converted (?:this|a basic) group| invited "
)
_CHANNEL_EVENT = re.compile(r"^Channel .*(?:created|changed)")


def recognises(source: InputFile) -> bool:
    return source.head.lstrip().startswith("<") and bool(_SIGN.search(source.head))


def read(source: InputFile, options: ReadOptions) -> Iterator[FileEntry]:
    conversation = None
    dates = DateReader(options.zone, "dmy")
    speaker = ""
    for page in (source, *source.later_pages):
        tree = _parsed(page)
        if conversation is None:
            conversation = _conversation(tree)
            yield Opened(conversation)
        for number, message in enumerate(tree.css("div.message"), 1):
            id = (message.id or "").removeprefix("message")
            if "service" in _classes(message):
                yield LeftOut(conversation, "date line" if id.startswith("-") else "service message")
                continue
            body = _child(message, "body")
            # A message that is joined to the one before it does not repeat the name.
            if name := _child(body, "from_name"):
                speaker = " ".join(name.text(deep=False).split()).partition(" via @")[0]
            forwarded = _child(body, "forwarded", "body")
            at = _time(_child(body, "date"), dates, options.zone, page.name, f"entry {number}")
            yield FileMessage(
                conversation,
                speaker=speaker or "Deleted Account",
                text=_text(forwarded or body),
                at=at,
                id=id or None,
                marks=frozenset({Mark.FORWARDED} if forwarded else ()),
            )


def _parsed(page: InputFile) -> LexborHTMLParser:
    if page.size > MAX_PAGE_BYTES:
        limit = in_megabytes(MAX_PAGE_BYTES)
        raise TranscriptError(page.name, f"the page is over the limit of {limit}: export the chat as JSON.")
    with page.text() as text:
        html = text.read()
    # The parser takes any HTML, however deep or unfinished, so both are looked for first.
    depth = 0
    for count, tag in enumerate(_TAG.finditer(html), 1):
        if tag[2].lower() not in _NEVER_CLOSED:
            depth = max(0, depth + (-1 if tag[1] else 1))
        if depth > MAX_NESTING or count > MAX_PAGE_TAGS:
            limit = f"{MAX_NESTING} levels of nesting" if depth > MAX_NESTING else f"{MAX_PAGE_TAGS:,} tags"
            cause = f"the page is over the limit of {limit}: export the chat as JSON."
            raise TranscriptError(page.name, cause, _line_at(html, tag.start()))
    if depth and not re.search("</html>", html, re.IGNORECASE):
        cause = "the page ends too early: export or copy it again."
        raise TranscriptError(page.name, cause, _line_at(html, len(html)))
    return LexborHTMLParser(html)


def _line_at(html: str, position: int) -> str:
    line = html.count("\n", 0, position) + 1
    return f"line {line}"


def _conversation(tree: LexborHTMLParser) -> Conversation:
    heading = tree.css_first("div.page_header div.text")
    title = " ".join(heading.text().split()) if heading else ""
    events = [event.text().strip() for event in tree.css("div.message.service")]
    instead = _OTHER_CHATS.get(title, "")
    if any(map(_CHANNEL_EVENT.search, events)):
        instead = "channel"
    elif any(map(_GROUP_EVENT.search, events)):
        instead = "group"
    return Conversation("", "telegram", skipped_as=instead)


def _classes(node: LexborNode) -> list[str]:
    return (node.attributes.get("class") or "").split()


def _child(parent: LexborNode | None, *classes: str) -> LexborNode | None:
    """Only a direct child counts: forwarded messages and media have names, dates and bodies of their own."""
    children = parent.iter() if parent else ()
    return next((one for one in children if one.tag == "div" and set(classes) <= set(_classes(one))), None)


def _text(body: LexborNode | None) -> str:
    if body and (rich := body.css_first(_RICH)):
        text = _child(body, "text")
        return html_to_text((text if text and text.text().strip() else rich).html or "")
    text = _child(body, "text")
    return _written(text).strip() if text else ""


def _written(node: LexborNode) -> str:
    if node.tag == "br":
        return "\n"
    if node.tag == "-text":
        return node.text()
    text = "".join(map(_written, node.iter(include_text=True)))
    address = (node.attributes.get("href") or "") if node.tag == "a" else ""
    hidden = address.startswith("http") and not address.rstrip("/").endswith(text.lstrip("@").rstrip("/"))
    return f"{text} ({address})" if hidden else text


def _time(date: LexborNode | None, dates: DateReader, zone: tzinfo, file: str, place: str) -> datetime | None:
    if not date or not (title := date.attributes.get("title")):
        return None
    printed = read_time(dates, title, file, place)
    # Telegram prints the winter offset all year. If that is the shop's, the shop's zone knows the true one.
    local = printed.replace(tzinfo=zone)
    offset, summer = local.utcoffset(), local.dst()
    return local if offset is not None and summer and offset - summer == printed.utcoffset() else printed
