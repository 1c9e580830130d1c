"""The entities that Telegram finds in what people type."""

import re

COMMAND = re.compile(r"(?<![\w/<>])/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?(?![\w/<>])")


def command_entities(text):
    return [
        {"type": "bot_command", "offset": _utf16_units(text[: found.start()]), "length": len(found[0])}
        for found in COMMAND.finditer(text)
    ]


def _utf16_units(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
