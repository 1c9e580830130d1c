"""What the bot sends, and where it may."""

import math
import time
from collections import defaultdict
from unittest.mock import ANY

from .botapi import ApiError, bad_request, failure
from .botserver import BOT, serves
from .business import Business
from .chats import key_of, without
from .content import caption_fields, markup_fields, text_fields
from .faults import PATIENCE_SECONDS
from .files import KINDS
from .flood import Flood
from .forums import Forums

COPIED = {
    "text",
    "entities",
    "caption",
    "caption_entities",
    "contact",
    "dice",
    "location",
    "poll",
    "venue",
    *KINDS,
}


def _sender_of(kind):
    @serves("send" + kind.title().replace("_", ""))
    def send(self, parameters):
        return self._deliver(
            parameters, caption_fields(parameters) | self._sent_media(kind, parameters[kind])
        )

    return send


class Sending(Forums, Business):
    def __init__(self, token):
        super().__init__(token)
        self.enforce_flood_limits = False
        self.monotonic = time.monotonic
        self._flood = Flood()
        self._texts = defaultdict(list)
        self._sent = defaultdict(dict)

    def messages(self, chat_id, thread=ANY):
        """All that the bot sent to a chat, as last edited, even if since deleted. Thread None is General."""
        with self._changed:
            return [sent for sent in self._sent[chat_id].values() if thread == sent.get("message_thread_id")]

    def texts(self, chat_id):
        """The text of each sendMessage, as first sent."""
        with self._changed:
            return list(self._texts[chat_id])

    def wait_for_texts(self, chat_id, count, timeout=PATIENCE_SECONDS):
        """All of a chat's texts, once there are at least `count`."""
        self._wait(lambda: len(self._texts[chat_id]) >= count, timeout)
        texts = self.texts(chat_id)
        if len(texts) < count:
            raise AssertionError(f"Chat {chat_id} got {len(texts)} of {count} texts in {timeout} s: {texts}")
        return texts

    def sent_at(self, chat_id):
        """The `time.monotonic()` of each message that was accepted."""
        with self._changed:
            return list(self._flood.sent_at[chat_id])

    def _way_in(self, parameters):
        """The chat, the sender and the routing fields of a message, if the bot may write there."""
        chat_id, connection_id = parameters["chat_id"], parameters.get("business_connection_id")
        if not isinstance(chat_id, int):
            raise bad_request("chat not found")
        if connection_id:
            owner = self._owner_to_write_as(connection_id, chat_id)
            route = {"business_connection_id": connection_id, "sender_business_bot": BOT}
            return self._business_chats[chat_id], owner, route
        if chat_id in self._blocked:
            raise ApiError(403, "Forbidden: bot was blocked by the user")
        if chat_id in self._business_chats and chat_id not in self._chats:
            raise ApiError(403, "Forbidden: bot can't initiate conversation with a user")
        return self._chat(chat_id), BOT, self._topic_fields(chat_id, parameters.get("message_thread_id"))

    def _deliver(self, parameters, content):
        markup = markup_fields(parameters)
        chat, sender, route = self._way_in(parameters)
        reply = self._reply_fields(parameters)
        self._count_against_limits(chat["id"])
        message = self._post(chat, sender, route | reply | content | markup)
        self._sent[chat["id"]][key_of(message)] = message
        if "business_connection_id" in message:
            self.push({"business_message": message})
        return message

    def _reply_fields(self, parameters):
        if not (reply := parameters.get("reply_parameters")):
            return {}
        chat_id = reply.get("chat_id", parameters["chat_id"])
        if original := self._messages.get(
            (parameters.get("business_connection_id"), chat_id, reply["message_id"])
        ):
            return {"reply_to_message": without(original, "reply_to_message")}
        if reply.get("allow_sending_without_reply"):
            return {}
        raise failure("message to be replied not found")

    def _count_against_limits(self, chat_id):
        at = self.monotonic()
        if self.enforce_flood_limits and (seconds := math.ceil(self._flood.seconds_to_wait(chat_id, at))):
            raise ApiError(429, f"Too Many Requests: retry after {seconds}", {"retry_after": seconds})
        self._flood.record(chat_id, at)

    @serves("sendMessage")
    def _send_message(self, parameters):
        message = self._deliver(parameters, text_fields(parameters))
        self._texts[parameters["chat_id"]].append(message["text"])
        return message

    @serves("copyMessage")
    def _copy_message(self, parameters):
        original = self._messages.get((None, parameters["from_chat_id"], parameters["message_id"]))
        if original is None:
            raise failure("message to copy not found")
        content = {name: value for name, value in original.items() if name in COPIED}
        if not content:
            raise failure("the message can't be copied")
        if "caption" in parameters and content.keys() & (KINDS.keys() - {"sticker", "video_note"}):
            content = without(content, "caption", "caption_entities") | caption_fields(parameters)
        return {"message_id": self._deliver(parameters, content)["message_id"]}

    @serves("sendChatAction")
    def _send_chat_action(self, parameters):
        self._way_in(parameters)
        return True

    _send_animation = _sender_of("animation")
    _send_audio = _sender_of("audio")
    _send_document = _sender_of("document")
    _send_photo = _sender_of("photo")
    _send_sticker = _sender_of("sticker")
    _send_video = _sender_of("video")
    _send_video_note = _sender_of("video_note")
    _send_voice = _sender_of("voice")
