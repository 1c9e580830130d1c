"""The limits on what a message holds. Each function turns a call's parameters into message fields.

Markup under a `parse_mode` is not parsed, so it stays in the text and counts towards the length.
"""

from .botapi import bad_request
from .entities import check_entities


def text_fields(parameters):
    text = parameters.get("text")
    if not text:
        raise bad_request("message text is empty")
    if len(text.encode()) > 32_768:
        raise bad_request("text is too long")
    if not text.strip():
        raise bad_request("text must be non-empty")
    if len(text) > 4096:
        raise bad_request("message is too long")
    return {"text": text} | _entity_fields(text, "entities", parameters)


def caption_fields(parameters):
    if not (caption := parameters.get("caption")):
        return {}
    if len(caption) > 1024:
        raise bad_request("message caption is too long")
    return {"caption": caption} | _entity_fields(caption, "caption_entities", parameters)


def markup_fields(parameters):
    """Only an inline keyboard that has buttons shows in a Message."""
    markup = parameters.get("reply_markup", {})
    if not isinstance(markup, dict):
        raise bad_request("can't parse reply keyboard markup JSON object")
    buttons = buttons_of(markup)
    for button in buttons:
        if not button.get("text"):
            raise bad_request("can't parse inline keyboard button: it has no text")
        if len(button) == 1:
            raise bad_request("text buttons are unallowed in the inline keyboard")
        if "callback_data" in button and not 1 <= len(button["callback_data"].encode()) <= 64:
            raise bad_request("BUTTON_DATA_INVALID")
    return {"reply_markup": markup} if buttons else {}


def buttons_of(markup):
    return [button for row in markup.get("inline_keyboard", []) for button in row]


def _entity_fields(text, name, parameters):
    entities = parameters.get(name, [])
    check_entities(text, entities)
    return {name: entities} if entities else {}
