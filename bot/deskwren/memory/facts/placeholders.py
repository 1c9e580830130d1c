"""The bracketed text that stands in a message for a photo, a file, a contact or a masked card."""

import re

_PLACEHOLDER = re.compile(
    r"\[(?:photo|video|voice|audio|sticker|animation|document|file|location|venue|poll|card ending)"
    r"\b[^\[\]\n]{0,300}+\]"
)
CONTACT_NAME = re.compile(r"\[contact: ([^\W\d_][^\[\]\n\0]{0,128}?), phone ")


def blanked(text: str) -> str:
    """The text with spaces for its placeholders, whose names and numbers are not the customer's words."""
    return _PLACEHOLDER.sub(lambda match: " " * len(match[0]), text)
