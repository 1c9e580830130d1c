"""Business connections: chats of an owner's account in which the bot may answer."""

from .botapi import failure
from .botserver import serves
from .chats import Chats, person, private_chat

WINDOW_SECONDS = 24 * 3600


class Business(Chats):
    def __init__(self, token):
        super().__init__(token)
        self._connections = {}
        self._business_chats = {}
        self._last_heard = {}  # by connection and customer

    def connect_business(
        self, owner_id, can_reply=True, is_enabled=True, *, connection_id=None, can_delete=True
    ):
        """Return the connection's id. Calling it again for an owner changes that connection."""
        rights = {"can_reply": can_reply, "can_delete_sent_messages": can_reply and can_delete}
        connection = {
            "id": connection_id or f"connection-{owner_id}",
            "user": person(owner_id, "Owner"),
            "user_chat_id": owner_id,
            "date": self._now(),
            "is_enabled": is_enabled,
            "rights": {right: True for right, given in rights.items() if given},
        }
        with self._changed:
            self._connections[connection["id"]] = connection
            self.push({"business_connection": connection})
        return connection["id"]

    def say_business(
        self,
        connection_id,
        customer_id,
        text,
        by_owner=False,
        *,
        language_code="en",
        first_name="Customer",
        **fields,
    ):
        with self._changed:
            owner = self._connections[connection_id]["user"]
            sender = owner if by_owner else person(customer_id, first_name, language_code)
            chat = self._business_chats.setdefault(customer_id, private_chat(customer_id, first_name))
            message = self._post(
                chat, sender, {"business_connection_id": connection_id} | self._typed(text, fields)
            )
            if not by_owner:
                self._last_heard[connection_id, customer_id] = message["date"]
            self.push({"business_message": message})
        return message

    def delete_business(self, connection_id, customer_id, message_ids):
        with self._changed:
            for message_id in message_ids:
                self._messages.pop((connection_id, customer_id, message_id), None)
            where = {"business_connection_id": connection_id, "chat": self._business_chats[customer_id]}
            self.push({"deleted_business_messages": where | {"message_ids": list(message_ids)}})

    def close_business_window(self, customer_id):
        """As if the customer had been silent for 24 hours. Their next message opens it again."""
        with self._changed:
            self._last_heard = {key: at for key, at in self._last_heard.items() if key[1] != customer_id}

    def _owner_to_write_as(self, connection_id, customer_id):
        connection = self._get_business_connection({"business_connection_id": connection_id})
        if not (connection["is_enabled"] and connection["rights"].get("can_reply")):
            raise failure("BUSINESS_PEER_INVALID")
        if self._now() - self._last_heard.get((connection_id, customer_id), 0) >= WINDOW_SECONDS:
            raise failure("BUSINESS_PEER_USAGE_MISSING")
        return connection["user"]

    @serves("getBusinessConnection")
    def _get_business_connection(self, parameters):
        if (connection := self._connections.get(parameters["business_connection_id"])) is None:
            raise failure("business connection not found")
        return connection
