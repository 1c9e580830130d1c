"""A Bot API server for one bot, put together from its parts.

To serve another method, add its names to botapi_fields.json and mark its handler with `serves`.
"""

from .buttons import Buttons
from .menus import Menus

TOKEN = "123456:not-a-real-token"


class TelegramDouble(Buttons, Menus):
    """Point a `Bot` at it with `base_url=f"{url}/bot"` and `base_file_url=f"{url}/file/bot"`."""

    def __init__(self, token=TOKEN):
        super().__init__(token)
