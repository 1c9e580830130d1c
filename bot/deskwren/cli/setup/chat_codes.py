"""Learning a chat's id from a code that the owner writes in it."""

import secrets

from deskwren.cli.setup.telegram_call import call
from deskwren.config.settings import Settings
from deskwren.errors import DeskwrenError
from deskwren_storage.repositories.queues.entries import Payload

_BATCH = 100
_UNMISTAKABLE = "ACDEFHJKMNPRTWXY34679"


def new_code() -> str:
    return "".join(secrets.choice(_UNMISTAKABLE) for _ in range(8))


def let_messages_in(settings: Settings) -> None:
    """Telegram drops the kinds of update that the bot's last program did not ask for."""
    allowed = call(settings, "getWebhookInfo").get("allowed_updates")
    if allowed and "message" not in allowed:
        call(settings, "getUpdates", limit=1, allowed_updates=[*allowed, "message"])


def chat_with(settings: Settings, code: str, *, private: bool) -> Payload:
    # With no offset nothing is confirmed, so customers' messages go on waiting for the worker.
    updates = call(settings, "getUpdates", limit=_BATCH)
    found: Payload | None = None
    for message in (update["message"] for update in updates if "message" in update):
        chat = message["chat"]
        if (
            found is None
            and code in message.get("text", "").upper()
            and (chat["type"] == "private") == private
        ):
            found = chat
        # Turning topics on can give a group a new id.
        elif found and chat["id"] == found["id"] and "migrate_to_chat_id" in message:
            found = found | {"id": message["migrate_to_chat_id"]}
    if found:
        return found
    if len(updates) >= _BATCH:
        raise DeskwrenError(
            f"{_BATCH} or more updates wait ahead of yours: type the id, "
            "or skip this and come back when deskwren run has answered them."
        )
    raise DeskwrenError(
        "The code has not arrived: send it now. A running worker would take it, so stop any first."
    )
