"""The entities that Telegram finds in what people type, and its check of those that a bot sends."""

import re
from itertools import accumulate

from .botapi import bad_request

COMMAND = re.compile(r"(?<![\w/<>])/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?(?![\w/<>])")


def command_entities(text):
    return [
        {"type": "bot_command", "offset": _utf16_units(text[: found.start()]), "length": len(found[0])}
        for found in COMMAND.finditer(text)
    ]


def text_link(text, label, url):
    """The entity of a hidden link, whose address is nowhere in the text."""
    offset = _utf16_units(text[: text.index(label)])
    return {"type": "text_link", "offset": offset, "length": _utf16_units(label), "url": url}


def check_entities(text, entities):
    """Each must cover whole characters of the text. Stricter than Telegram, which drops an empty one."""
    edges = set(accumulate(map(_utf16_units, text), initial=0)) if entities else set()
    for entity in entities:
        start, end = entity["offset"], entity["offset"] + entity["length"]
        if start >= end or not {start, end} <= edges:
            raise bad_request(f"can't parse entities: UTF-16 units {start} to {end} do not fit the text")
        if entity["type"] == "text_link" and not entity.get("url"):
            raise bad_request("can't parse entities: a text_link has no url")


def _utf16_units(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
