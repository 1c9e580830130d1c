"""Images as a model's server takes them."""

import base64
import re

from deskwren.llm.model import CannotSee

_SIGNATURES = {"jpeg": rb"\xff\xd8\xff", "png": rb"\x89PNG", "gif": rb"GIF8[79]a", "webp": rb"RIFF....WEBP"}


def data_url(image: bytes) -> str:
    """The bytes themselves are sent, because a link to a Telegram file holds the bot's token."""
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, image, re.DOTALL):
            return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"
    raise CannotSee("An image was not shown to the model, which takes only JPEG, PNG, GIF and WebP.")
