"""A model's Markdown as Telegram messages.

Formatting goes as entities, not under a `parse_mode`, so no character needs escaping and none can be misread.
"""

from deskwren.channels.telegram.outbound.markdown.blocks import read_blocks
from deskwren.channels.telegram.outbound.markdown.messages import as_messages
from deskwren.channels.telegram.outbound.markdown.styled import Styled, is_blank
from deskwren.channels.telegram.outbound.outbox import Text
from deskwren.text.sanitize import storable


def formatted(markdown: str, plain_tail: str = "") -> list[Text]:
    """The messages that show the Markdown and then, after a blank line, `plain_tail` exactly as it is.

    A message has a `fallback` if its text would say less without its entities. Blank input gives no message.
    """
    source = storable(markdown).replace("\r\n", "\n").replace("\r", "\n").rstrip()
    styled = read_blocks(source)
    if is_blank(styled.text):
        styled = Styled()
        styled.write(source)
    if plain_tail:
        styled.write("\n\n" + storable(plain_tail))
    return as_messages(styled)
