"""Telegram's formatted messages as plain text, from the Bot API or from a Telegram Desktop export."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

Link = tuple[int, int, str]
"""Where a link's label starts and ends in a text, and its address."""

# Blocks and runs are read by their fields, not by their types, so a new type still gives its words.
_OPENING = ("title", "summary", "text", "expression", "source", "description")
_CHILDREN = ("block", "blocks", "items", "articles", "buttons")
_CLOSING = ("caption", "credit", "author", "url")
_RUN_TEXT = ("text", "alternative_text", "expression", "source")
_RUN_ADDRESS = ("url", "href", "email_address", "email", "phone_number", "phone")
_FILES = ("photo", "video", "animation", "audio", "voice_note", "file", "document")
_REST_OF_WORD = re.compile(r"(?:(?<=\d)[\s.-]{0,3}\d|(?<=[\w@.])[\w@]|(?<=\w)\.(?=\w))*", re.ASCII)


def rich_text(rich_message: Mapping[str, Any]) -> str:
    """A line for each paragraph, list item and table row. A file becomes a placeholder such as `[photo]`."""
    return "\n".join(_lines(rich_message.get("blocks")))


def with_addresses(text: str, links: Iterable[Link]) -> str:
    """Put each link's address in brackets after its label, unless the label shows it.

    No address goes inside a word or a number: a card number that it parted would escape masking.
    """
    parts, done, last = [], 0, None
    for start, end, address in sorted(links, key=lambda link: link[1]):
        place = max(end, done)
        if rest := _REST_OF_WORD.match(text, place):
            place = rest.end()
        if address not in text[start:place] and (place, address) != last:
            parts += [text[done:place], f" ({address})"]
            done, last = place, (place, address)
    return "".join(parts) + text[done:]


def _lines(block: Any) -> Iterator[str]:
    if isinstance(block, list):
        for child in block:
            yield from _lines(child)
    elif isinstance(block, Mapping):
        yield from filter(str.strip, _block_lines(block))


def _block_lines(block: Mapping[str, Any]) -> Iterator[str]:
    if (kind := block.get("type")) in _FILES:
        yield f"[{kind.replace('_', ' ')}]"
    if isinstance(place := block.get("location") or block.get("geo"), Mapping):
        yield f"[location: {place.get('latitude')}, {place.get('longitude')}]"
    for name in _OPENING:
        yield _inline(block.get(name))
    for name in _CHILDREN:
        children = block.get(name)
        if name == "items" and kind == "list" and isinstance(children, list):
            yield from _list_lines(children, ordered=block.get("kind") == "ordered")
        else:
            yield from _lines(children)
    for row in block.get("cells") or block.get("rows") or ():
        cells = row.get("cells", ()) if isinstance(row, Mapping) else row
        yield " | ".join(map(_inline, cells))
    for name in _CLOSING:
        yield _inline(value := block.get(name))
        if isinstance(value, Mapping):
            yield _inline(value.get("credit"))


def _list_lines(items: list[Mapping[str, Any]], *, ordered: bool) -> Iterator[str]:
    for number, item in enumerate(items, 1):
        label = item.get("label") or (f"{item.get('num', number)}." if ordered else "-")
        if item.get("has_checkbox") or item.get("task_state", "none") != "none":
            label += " ☑" if item.get("is_checked") or item.get("task_state") == "checked" else " ☐"
        yield f"{label} " + "\n".join(_lines(item))


def _inline(text: Any) -> str:
    runs: list[str] = []
    links: list[Link] = []

    def read(run: Any, start: int) -> int:
        """Return where the run ends."""
        end = start
        if isinstance(run, str):
            runs.append(run)
            end += len(run)
        elif isinstance(run, list):
            for part in run:
                end = read(part, end)
        elif isinstance(run, Mapping):
            end = read(_first(run, _RUN_TEXT), start)
            if isinstance(address := _first(run, _RUN_ADDRESS), str):
                links.append((start, end, address))
        return end

    read(text, 0)
    return with_addresses("".join(runs), links)


def _first(run: Mapping[str, Any], names: tuple[str, ...]) -> Any:
    return next(filter(None, map(run.get, names)), None)
