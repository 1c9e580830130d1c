"""How updates reach the bot: by polling, unless a webhook is in the way."""

from .botapi import ApiError
from .botserver import BotServer, serves
from .updates import UpdateQueue

WEBHOOK_ACTIVE = (
    "Conflict: can't use getUpdates method while webhook is active; "
    "use deleteWebhook to delete the webhook first"
)


class Polling(BotServer):
    def __init__(self, token):
        super().__init__(token)
        self.webhook = None
        self._updates = UpdateQueue(self._changed, self._closed)

    def push(self, update):
        """Queue an update and return its id. A kind that the bot has excluded is dropped."""
        with self._changed:
            return self._updates.push(update)

    @property
    def unconfirmed(self):
        with self._changed:
            return list(self._updates.unconfirmed)

    @property
    def polling(self):
        """Whether a long poll is waiting. That of a killed client waits on, as on Telegram."""
        return self._updates.waiter is not None

    def restart_update_ids(self, next_id):
        """Telegram does this after a quiet week, and the new id can be lower."""
        with self._changed:
            self._updates.next_id = next_id

    @serves("getUpdates")
    def _get_updates(self, parameters):
        if self.webhook:
            raise ApiError(409, WEBHOOK_ACTIVE)
        # Recorded before the wait, which can outlast the test.
        self._calls["getUpdates"].append(parameters)
        return self._updates.poll(**parameters)

    @serves("getWebhookInfo")
    def _get_webhook_info(self, parameters):
        return {
            "url": self.webhook or "",
            "has_custom_certificate": False,
            "pending_update_count": len(self._updates.unconfirmed),
        }

    @serves("deleteWebhook")
    def _delete_webhook(self, parameters):
        self.webhook = None
        if parameters.get("drop_pending_updates"):
            self._updates.unconfirmed = []
        return True
