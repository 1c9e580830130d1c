"""Outside the staff group, the bot keeps nothing and reveals nothing."""

import pytest

from deskwren_prompts import translate
from tests.doubles.botserver import BOT

GROUP = {"id": -100123, "type": "supergroup", "title": "Lamp lovers"}
POINTER = translate("en", "write_in_private", url="https://t.me/shop_bot")


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("@Shop_Bot where is my order 2077?", {}),
        ("/memory", {}),
        ("/chats@shop_bot", {}),
        ("And order 2077?", {"reply_to_message": {"message_id": 1, "from": BOT, "text": "Hello"}}),
    ],
    ids=["mention", "command", "named command", "reply"],
)
def test_when_addressed_it_only_points_to_its_private_chat(shop, ana, model, telegram, text, fields):
    ana.says("I'm Ana Ruiz, order 1042")
    ana.writes(text, chat=GROUP, **fields)
    shop.settle()
    assert telegram.texts(GROUP["id"]) == [POINTER]
    assert ana.facts == {"Ana Ruiz", "1042"}
    assert len(model.calls) == 1
    with shop.store.reading() as tx:
        assert tx.chats.ids() == [ana.chat]


@pytest.mark.sqlite_only
def test_other_talk_is_neither_answered_nor_written_to_disk(shop, ana, telegram, tmp_path):
    for text in (
        "My zeppelin is late",
        "/start@other_bot",
        "Ask @shop_bot_fan",
        "Mail help@shop_bot.example",
    ):
        telegram.edit(ana.writes(text, chat=GROUP), "@shop_bot my zeppelin is late")
    shop.settle()
    assert telegram.texts(GROUP["id"]) == []
    assert not any(b"zeppelin" in path.read_bytes() for path in tmp_path.glob("desk.db*"))
