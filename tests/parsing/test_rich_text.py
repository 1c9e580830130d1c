import pytest

from deskwren.parsing.rich_text import rich_text

STYLES = [
    "bold",
    "italic",
    "underline",
    "strikethrough",
    "spoiler",
    "date_time",
    "text_mention",
    "subscript",
    "superscript",
    "marked",
    "code",
    "mention",
    "hashtag",
    "cashtag",
    "bot_command",
    "bank_card_number",
    "anchor_link",
    "reference",
    "reference_link",
    "a_later_style",
]
CAPTION = {"text": "The crack", "credit": "Ana"}


def paragraph(*runs):
    return {"type": "paragraph", "text": list(runs)}


def plain(text):
    return {"type": "plain", "text": text}


@pytest.mark.parametrize("style", STYLES)
def test_styled_runs_join_with_nothing_between(style):
    block = paragraph("QP-", {"type": style, "text": ["55", {"type": "bold", "text": "20"}]}, "19")
    assert rich_text({"blocks": [block]}) == "QP-552019"


@pytest.mark.parametrize(
    ("run", "text"),
    [
        ({"type": "url", "text": "this", "url": "https://a.example/1"}, "this (https://a.example/1)"),
        ({"type": "url", "text": "https://a.example", "url": "https://a.example"}, "https://a.example"),
        ({"type": "email_address", "text": "me", "email_address": "a@b.example"}, "me (a@b.example)"),
        ({"type": "phone_number", "text": "ring", "phone_number": "+15550100"}, "ring (+15550100)"),
        ({"type": "custom_emoji", "custom_emoji_id": "7", "alternative_text": "👍"}, "👍"),
        ({"type": "mathematical_expression", "expression": "2^3"}, "2^3"),
        ({"type": "anchor", "name": "top"}, ""),
    ],
)
def test_what_a_run_holds_besides_its_text_is_read(run, text):
    assert rich_text({"blocks": [paragraph(run)]}) == text


def test_an_address_never_parts_a_number():
    link = {"type": "url", "text": "4242 42", "url": "https://a.example"}
    assert rich_text({"blocks": [paragraph(link, "42 4242 4242 is it")]}) == (
        "4242 4242 4242 4242 (https://a.example) is it"
    )


@pytest.mark.parametrize(
    ("block", "text"),
    [
        *(({"type": kind, "text": "Hi"}, "Hi") for kind in ("heading", "pre", "footer", "thinking", "later")),
        ({"type": "divider"}, ""),
        ({"type": "anchor", "name": "top"}, ""),
        ({"type": "mathematical_expression", "expression": "2^3"}, "2^3"),
        ({"type": "blockquote", "blocks": [paragraph("Soon")], "credit": "Shop"}, "Soon\nShop"),
        ({"type": "pullquote", "text": "Soon", "credit": "Shop"}, "Soon\nShop"),
        ({"type": "details", "summary": "More", "blocks": [paragraph("Red")]}, "More\nRed"),
        ({"type": "map", "location": {"latitude": 1.5, "longitude": 2}}, "[location: 1.5, 2]"),
        ({"type": "voice_note", "voice_note": {}}, "[voice note]"),
        *(
            ({"type": kind, "caption": CAPTION}, f"[{kind}]\nThe crack\nAna")
            for kind in ("photo", "video", "animation", "audio")
        ),
        *(
            ({"type": kind, "blocks": [{"type": "photo"}], "caption": CAPTION}, "[photo]\nThe crack\nAna")
            for kind in ("collage", "slideshow")
        ),
        (
            {"type": "table", "cells": [[{"text": "Mug"}, {}, {"text": "2"}]], "caption": "Items"},
            "Mug |  | 2\nItems",
        ),
        (
            {
                "type": "list",
                "items": [
                    {"label": "1.", "blocks": [paragraph("Mug")]},
                    {"label": "2.", "blocks": [paragraph("Plate")], "has_checkbox": True, "is_checked": True},
                ],
            },
            "1. Mug\n2. ☑ Plate",
        ),
    ],
)
def test_every_block_is_read(block, text):
    assert rich_text({"blocks": [block]}) == text


def test_a_desktop_export_is_read():
    link = {"type": "text_link", "href": "https://a.example", "text": plain("this")}
    item = {"task_state": "unchecked", "content": "text", "text": plain("Mug")}
    blocks = [
        {"type": "paragraph", "text": {"type": "concat", "text": [plain("Is "), link, plain(" red?")]}},
        {"type": "list", "kind": "ordered", "items": [item]},
        {"type": "table", "title": plain("Items"), "rows": [{"cells": [{"text": plain("Mug")}] * 2}]},
        {"type": "photo", "caption": {"text": plain("The crack"), "credit": {"type": "empty"}}},
    ]
    assert rich_text({"blocks": blocks}) == (
        "Is this (https://a.example) red?\n1. ☐ Mug\nItems\nMug | Mug\n[photo]\nThe crack"
    )
