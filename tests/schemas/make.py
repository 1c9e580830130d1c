"""Record a shop at today's schema: `python -m tests.schemas.make`. A released one is never made again."""

import json
import os
import sqlite3
import sys
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from deskwren_storage.migrations import SCHEMA_VERSION
from deskwren_storage.store import Store
from tests.desk.staff import OWNER, Group, hears
from tests.doubles import KEY, TOKEN, ModelDouble, TelegramDouble
from tests.harness import Clock, Shop
from tests.schemas import FOLDER, contents

PAST = b"conversation,role,text,time\n7,customer,My phone is +1 415 555 0134,2025-02-03T09:15:00Z\n"
SUMMARY = {"summary": "Ana's lamp came damaged.", "facts": [{"kind": "detail", "value": "12 Alder Row"}]}
BLOCK = {
    "facts": [{"kind": "detail", "label": "address", "value": "9 Elm Street"}],
    "request": {"kind": "address", "order": "0071043", "detail": "9 Elm Street"},
}


def play(shop, model):
    model.summary = json.dumps(SUMMARY)
    staff = Group(shop).open(buffer_tokens=60).stock()
    ana, li, owner = shop.customer(501), shop.customer(502), shop.customer(OWNER)
    staff.upload("/import-transcript", "past.csv", PAST)
    owner.presses("Confirm")
    staff.command("/link csv:7 501")

    hears(
        shop, ana, "I'm Ana Ruiz of 12 Alder Row. Order 0071042 has a cracked shade. Write to ana@example.org"
    )
    shop.telegram.edit(ana.writes("And order 5521 is late"), "And order 5512 is late")
    hears(shop, ana, "That's not my order, 5512 was my sister's. Do you sell bicycles?")
    hears(shop, ana, "/human")
    for text in ("We will send a new shade.", "/remind 2d shade", "/resolve"):
        staff.say(ana, text)
    ana.presses("5 ★")
    hears(shop, ana, "Thanks, and one more thing about the colour of the lamp and how it looks by daylight")
    shop.wait_until(lambda: ana.summary)

    hears(shop, li, "我叫李明，订单号2026KLMN，邮箱lm@example.com")
    hears(shop, li, "/memory")
    li.presses(0)
    hears(shop, li, "/human")
    hears(shop, li, None, photo=[shop.telegram.file(b"\xff\xd8\xff")])

    staff.upload("/products", "products.csv", b"name,price,stock\nHeron shade,$19.00,4\n")
    staff.command("/teach We are closed on public holidays")
    staff.command("/save sorry Sorry, {name}!")
    bo = shop.customer(505)
    hears(shop, bo, "where is order 0071043? bo@example.org")
    bo.presses("Tell me when it ships")
    model.reply = f"I will ask our team.<desk>{json.dumps(BLOCK)}</desk>"
    hears(shop, bo, "i moved, send it to 9 Elm Street")
    bo.presses("Confirm")
    for text in ("/fact name Bo Lind", "/verify", "One moment, Bo."):
        staff.say(bo, text)


def record(folder):
    clock, path = Clock(), folder / "shop.db"
    with TelegramDouble() as telegram, ModelDouble() as model, chdir(folder):
        variables = {
            "DATABASE_URL": f"sqlite:///{path}",
            "TELEGRAM_API_URL": telegram.url,
            "TELEGRAM_BOT_TOKEN": TOKEN,
            "OPENAI_BASE_URL": model.url,
            "OPENAI_API_KEY": KEY,
            "DESKWREN_MEMORY_MODEL": "memory-model",
            "DESKWREN_TOKENIZER": "estimate",
            "DESKWREN_BURST_SECONDS": "0",
            "DESKWREN_PACING": "false",
        }
        with (
            patch.dict(os.environ, variables, clear=True),
            Store.open(variables["DATABASE_URL"], clock) as store,
        ):
            with Shop(telegram, store, clock, folder) as shop:
                play(shop, model)
            with store.writing() as tx:
                tx.inbox.add("503", {"message": telegram.say(503, "Are you there?")}, "waiting")
                tx.outbox.add("502", {"op": "text", "text": "A reply that has yet to go."})
                expected = contents(tx)
    with closing(sqlite3.connect(path)) as database:
        return "\n".join(database.iterdump()), expected


if __name__ == "__main__":
    target = FOLDER / f"{SCHEMA_VERSION:04}.sql"
    if target.exists():
        sys.exit(f"{target.name} exists already.")
    with TemporaryDirectory() as scratch:
        dump, expected = record(Path(scratch))
    target.write_text(dump + "\n", encoding="utf-8")
    target.with_suffix(".json").write_text(json.dumps(expected, ensure_ascii=False, indent=1) + "\n", "utf-8")
