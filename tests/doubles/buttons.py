"""Presses of inline buttons, and the bot's edits and deletions of its own messages."""

from .botapi import bad_request, failure
from .botserver import serves
from .chats import key_of, person, without
from .content import buttons_of, caption_fields, markup_fields, text_fields
from .files import KINDS
from .sending import Sending

DELETABLE_SECONDS = 48 * 3600
NOT_MODIFIED = (
    "message is not modified: specified new message content and reply markup "
    "are exactly the same as a current content and reply markup of the message"
)


class Buttons(Sending):
    def __init__(self, token):
        super().__init__(token)
        self._presses = 0
        self._unanswered = set()

    def press(self, user_id, message, index_or_label, *, language_code="en", first_name="Customer"):
        """Press a button of this copy of a message, counting across rows, and return the query's id."""
        button = _chosen(buttons_of(message.get("reply_markup", {})), index_or_label)
        # Telegram attaches the message as it is and only a stub of one that is gone.
        gone = {"chat": message["chat"], "message_id": message["message_id"], "date": 0}
        with self._changed:
            self._presses += 1
            query = {
                "id": str(self._presses),
                "from": person(user_id, first_name, language_code),
                "message": self._messages.get(key_of(message), gone),
                "chat_instance": str(message["chat"]["id"]),
                "data": button["callback_data"],
            }
            self._unanswered.add(query["id"])
            self.push({"callback_query": query})
        return query["id"]

    def _own_message(self, parameters):
        if not {"chat_id", "message_id"} <= parameters.keys():
            raise bad_request("message identifier is not specified")
        self._way_in(parameters)
        key = (parameters.get("business_connection_id"), parameters["chat_id"], parameters["message_id"])
        if key not in self._messages:
            raise failure("message to edit not found")
        if key not in self._sent[parameters["chat_id"]]:
            raise failure("message can't be edited")
        return self._messages[key]

    def _rewrite(self, message, parameters, content):
        # An edit that names no keyboard takes the old one away.
        edited = without(content, "reply_markup") | markup_fields(parameters)
        if edited == message:
            raise failure(NOT_MODIFIED)
        edited = self._sent[parameters["chat_id"]][key_of(message)] = self._keep(
            edited | {"edit_date": self._now()}
        )
        if "business_connection_id" in edited:
            self.push({"edited_business_message": edited})
        return edited

    @serves("answerCallbackQuery")
    def _answer_callback_query(self, parameters):
        if len(parameters.get("text", "")) > 200:
            raise bad_request("MESSAGE_TOO_LONG")
        if parameters["callback_query_id"] not in self._unanswered:
            raise failure("query is too old and response timeout expired or query ID is invalid")
        self._unanswered.remove(parameters["callback_query_id"])
        return True

    @serves("editMessageText")
    def _edit_message_text(self, parameters):
        text = text_fields(parameters)
        message = self._own_message(parameters)
        if "text" not in message:
            raise bad_request("there is no text in the message to edit")
        return self._rewrite(message, parameters, without(message, "entities") | text)

    @serves("editMessageCaption")
    def _edit_message_caption(self, parameters):
        caption = caption_fields(parameters)
        message = self._own_message(parameters)
        if not message.keys() & (KINDS.keys() - {"sticker", "video_note"}):
            raise bad_request("there is no caption in the message to edit")
        return self._rewrite(message, parameters, without(message, "caption", "caption_entities") | caption)

    @serves("deleteMessage")
    def _delete_message(self, parameters):
        key = (None, parameters["chat_id"], parameters["message_id"])
        if key not in self._messages:
            raise failure("message to delete not found")
        if self._now() - self._messages[key]["date"] >= DELETABLE_SECONDS:
            raise failure("message can't be deleted for everyone")
        del self._messages[key]
        return True

    @serves("deleteBusinessMessages")
    def _delete_business_messages(self, parameters):
        connection, ids = self._get_business_connection(parameters), parameters["message_ids"]
        if not 1 <= len(ids) <= 100:
            raise bad_request("message identifiers are not specified")
        if not (connection["is_enabled"] and connection["rights"].get("can_delete_sent_messages")):
            raise failure("BOT_ACCESS_FORBIDDEN")
        # The call names no chat, so only the bot's own messages are looked for.
        for chat_id, sent in self._sent.items():
            if found := [one for one in ids if (connection["id"], chat_id, one) in sent]:
                self.delete_business(connection["id"], chat_id, found)
        return True

    def visible(self, chat_id):
        """The text or caption of each message from the bot that has not been deleted."""
        with self._changed:
            kept = (one for one in self.messages(chat_id) if key_of(one) in self._messages)
            return [one.get("text") or one.get("caption", "") for one in kept]

    @serves("editMessageReplyMarkup")
    def _edit_message_reply_markup(self, parameters):
        message = self._own_message(parameters)
        return self._rewrite(message, parameters, message)


def _chosen(buttons, index_or_label):
    for index, button in enumerate(buttons):
        if index_or_label in (index, index - len(buttons), button["text"]):
            return button
    raise AssertionError(f"There is no button {index_or_label!r} among {[each['text'] for each in buttons]}.")
