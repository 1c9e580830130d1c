"""Telling a model's answer from its reasoning."""

import re

from deskwren.text import storable

_TAG = re.compile(r"<(/?)(?:think|thinking|thought|reasoning)>|\[(/?)think\]", re.IGNORECASE)


def answer_in(content: object) -> str:
    """The words meant for the reader, in a message's content: a string, a list of blocks, or nothing."""
    blocks = content if isinstance(content, list) else [content]
    return _outside_tags(storable("".join(map(_text_of, blocks)))).strip()


def _text_of(block: object) -> str:
    match block:
        case str(text) | {"type": "text" | "output_text", "text": str(text)}:
            return text
    return ""


def _outside_tags(text: str) -> str:
    kept: list[str] = []
    start, reasoning = 0, False
    for tag in _TAG.finditer(text):
        # A tag between backticks is being talked about, not used.
        if text.endswith("`", 0, tag.start()) and text.startswith("`", tag.end()):
            continue
        closes = bool(tag[1] or tag[2])
        if not reasoning:
            # Some chat templates open the tag in the prompt, so all before a lone closing one is reasoning.
            if closes:
                kept.clear()
            else:
                kept.append(text[start : tag.start()])
        start, reasoning = tag.end(), not closes
    return "".join(kept) + ("" if reasoning else text[start:])
