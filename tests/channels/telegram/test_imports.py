"""`/import-transcript` and `/link`, through the real worker."""

import json
import re

import pytest

from deskwren import Memory

ADMIN, MIRA = 900, 1000001
WHATSAPP = """\
03/02/2025, 09:15 - Ana Ruiz: Hello, order 55120 has not come
03/02/2025, 09:20 - Lamp Shop: Let me look.
"""


def telegram_export():
    def message(number, sender, text):
        when = str(1740000000 + number * 60)
        return {
            "id": number,
            "type": "message",
            "date_unixtime": when,
            "from": "A",
            "from_id": sender,
            "text": text,
        }

    email = {"type": "email", "text": "mira@example.com"}
    messages = [
        message(1, f"user{MIRA}", ["Order 2023ABCD is late. Write to ", email]),
        message(2, "user7", "We are on it."),
    ]
    return json.dumps({"name": "Mira", "type": "personal_chat", "id": MIRA, "messages": messages}).encode()


@pytest.fixture
def admin(shop, model):
    return shop.open(admins=str(ADMIN)).customer(ADMIN)


def chats(shop):
    with shop.store.reading() as tx:
        return tx.chats.ids()


@pytest.mark.parametrize(
    "caption", ["/import-transcript", "/import_transcript", "/Import-Transcript@shop_bot"]
)
def test_an_imported_customer_is_known_from_their_first_message(shop, model, admin, caption):
    admin.says(None, document=shop.telegram.file(telegram_export(), "result.json"), caption=caption)
    assert admin.buttons == ["Confirm", "Cancel"]
    assert chats(shop) == []
    assert admin.presses("Confirm").startswith("Imported.")
    assert model.calls == []

    shop.customer(MIRA).says("any news?")
    assert "2023ABCD" in model.replies[0].system
    assert "mira@example.com" in model.replies[0].system


def test_the_command_can_reply_to_a_file_and_be_cancelled(shop, admin):
    sent = admin.writes(None, document=shop.telegram.file(telegram_export(), "result.json"))
    shop.settle()
    admin.says("/import-transcript", reply_to_message=sent)
    preview = admin.last
    assert admin.presses("Cancel").startswith("Cancelled")
    shop.telegram.press(ADMIN, preview, "Confirm")
    shop.settle()
    assert str(MIRA) not in chats(shop)


def test_anyone_else_is_refused_before_anything_is_downloaded(shop, admin):
    file = shop.telegram.file(telegram_export(), "result.json")
    assert "admins" in shop.customer().says(None, document=file, caption="/import-transcript")
    assert shop.telegram.calls("getFile") == []


def test_only_an_admins_press_counts(shop, admin):
    admin.says(None, document=shop.telegram.file(telegram_export()), caption="/import-transcript")
    shop.telegram.press(12345, admin.last, "Confirm")
    shop.settle()
    assert chats(shop) == []
    assert admin.presses("Confirm").startswith("Imported.")


def test_what_is_unclear_is_asked(shop, admin):
    admin.says(None, document=shop.telegram.file(WHATSAPP.encode(), "chat.txt"), caption="/import-transcript")
    assert "--agent" in admin.presses("dmy")
    admin.presses("Lamp Shop")
    admin.presses("Confirm")
    with Memory.open(chat=chats(shop)[0]) as memory:
        assert [(fact.value, fact.at.month) for fact in memory.facts()] == [("55120", 2)]


def test_options_can_follow_the_command(shop, admin):
    caption = "/import-transcript —agent Lamp Shop --date-order mdy --chat 777"
    admin.says(None, document=shop.telegram.file(WHATSAPP.encode()), caption=caption)
    admin.presses("Confirm")
    assert shop.customer(777).facts == {"55120"}


def test_the_preview_asks_whose_chat_it_is_only_when_nothing_says(shop, admin):
    file, caption = (
        shop.telegram.file(WHATSAPP.encode()),
        "/import-transcript --agent Lamp Shop --date-order dmy",
    )
    assert "Whose" not in admin.says(None, document=file, caption=f"{caption} --chat 777")
    preview = admin.says(None, document=file, caption=caption)
    assert re.search(r"Whose chat is this\? .*--chat ID.*/link whatsapp:Ana Ruiz ID", preview)
    assert admin.buttons == ["Confirm", "Cancel"]
    assert "/link whatsapp:Ana Ruiz ID" in admin.presses("Confirm")


def test_a_file_over_twenty_megabytes_is_sent_to_the_command_line(shop, admin):
    file = shop.telegram.file(b"{}", "big.json") | {"file_size": 21 * 1024 * 1024}
    assert "deskwren import-transcript" in admin.says(None, document=file, caption="/import-transcript")


def test_a_broken_file_is_named_and_offers_no_button(shop, admin):
    file = shop.telegram.file(telegram_export()[:-30], "../result.json")
    assert admin.says(None, document=file, caption="/import-transcript").startswith("_result.json")
    assert admin.buttons == []


@pytest.fixture
def imported(database_url):
    with Memory.open(chat="whatsapp:Ana Ruiz") as memory:
        memory.add_message("customer", "order 55120, ana@example.org", at="2025-02-03T09:15:00Z")
    return memory.chat


def test_an_admin_links_an_imported_chat_to_a_live_one(shop, admin, imported):
    ana = shop.customer()
    ana.says("I am ana@example.org")
    assert ana.says(f"/link {imported} {ana.id}") == "Reply 2."
    assert imported in chats(shop)
    assert "55120" not in ana.facts
    admin.says(f"/link {imported} {ana.id}")
    assert "55120" in ana.facts


def test_a_live_chat_is_never_moved_into_another(shop, admin):
    ana, ben = shop.customer(), shop.customer()
    ana.says("My order is 55120")
    assert "live Telegram chat" in admin.says(f"/link {ana.id} {ben.id}")
    assert "live Telegram chat" in admin.says(f"/link {ana.id}")
    assert (ana.facts, ben.facts) == ({"55120"}, set())


def deep_link(admin, imported):
    return "/start " + re.search(r"start=([\w-]{1,64})$", admin.says(f"/link {imported}"))[1]


def test_a_deep_link_works_once(shop, admin, imported):
    start, ana, stranger = deep_link(admin, imported), shop.customer(), shop.customer()
    assert "earlier conversations" in ana.says(start)
    assert "expired" in stranger.says(start)
    assert ("55120" in ana.facts, stranger.facts) == (True, set())


def test_a_deep_link_expires(shop, admin, imported):
    start, ana = deep_link(admin, imported), shop.customer()
    shop.clock.advance(days=8)
    assert "expired" in ana.says(start)
    assert ana.facts == set()


def test_a_caption_names_the_encoding(shop, admin):
    file = shop.telegram.file(WHATSAPP.replace("Ana Ruiz", "Łucja").encode("cp852"), "chat.txt")
    caption = "/import-transcript —encoding cp852 --agent Lamp Shop --date-order=dmy"
    assert "Read chat.txt as cp852" in admin.says(None, document=file, caption=caption)
    admin.presses("Confirm")
    assert chats(shop) == ["whatsapp:Łucja"]


@pytest.mark.parametrize(
    ("command", "content"),
    [("/orders", "Order,Email,Items\n1042,a@example.org,Łyżka\n"), ("/articles", "# Łyżka\n\nSteel.\n")],
)
def test_a_load_takes_an_encoding_from_its_caption(shop, admin, command, content):
    def answer(encoding):
        file = shop.telegram.file(content.encode("cp852"), "shop.csv" if command == "/orders" else "shop.md")
        return admin.says(None, document=file, caption=f"{command} --encoding {encoding}")

    assert "not valid utf-8" in answer("utf-8")
    assert "cp852" in answer("cp852")


def test_an_admin_s_file_with_no_caption_is_no_customer_s_message(shop, model, admin):
    file = shop.telegram.file(b"Order,Email,Status\n1042,ana@example.org,sent\n", "Orders.CSV")
    assert "Reply to the file with /orders" in admin.says(None, document=file)
    assert admin.transcript == []
    assert "cannot open" in shop.customer().says(None, document=file)
