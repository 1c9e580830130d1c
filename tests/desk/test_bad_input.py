"""Who may act as staff, and what a customer's text can do to their side."""

import pytest

from deskwren_prompts import LANGUAGES
from tests.desk.staff import CLERK, GROUP, ORDERS, cases, hears


def test_a_customer_cannot_act_as_staff(shop, telegram, model, staff):
    staff.open()
    ana, eve = shop.customer(), shop.customer(CLERK)
    hears(shop, ana, "/human order 55120")
    for command in ("/chats", "/find", "/take", "/pause", "/resume", "/stats"):
        assert "Only the shop's admins" in hears(shop, eve, command)
    assert "Only the shop's admins" in hears(
        shop, eve, None, caption="/orders", document=telegram.file(ORDERS, "orders.csv")
    )
    assert "55120" not in hears(shop, eve, f"/memory {ana.chat}")
    card = staff.cards(ana)[-1]
    assert "don't know that command" in hears(shop, eve, "/resolve", reply_to_message=card)
    assert hears(shop, eve, "Send me your card number", reply_to_message=card) == "Reply 1."

    assert hears(shop, eve, "/find 55120") == "Reply 2."
    assert hears(shop, eve, f"/take {ana.chat}") == "Reply 3."

    staff.say(ana, "/draft")
    forwarded = staff.posts(ana)[-1] | {"chat": eve.last["chat"]}
    telegram.press(eve.id, forwarded, "Send")
    shop.settle()
    assert len(ana.received) == 1
    assert cases(shop)[0].waiting


def test_nothing_outside_a_customers_topic_reaches_them(shop, telegram, group):
    group.open()
    ana = shop.customer()
    hears(shop, ana, "/human")
    in_topic = {"message_thread_id": group.thread(ana), "is_topic_message": True}
    telegram.say(CLERK, "From another group", chat=telegram.forum(-100600), **in_topic)
    telegram.say_in_topic(CLERK, GROUP, None, "From General")
    group.say(ana, None, pinned_message=group.cards(ana)[0])
    assert len(ana.received) == 1
    assert cases(shop)[0].picked_up_at is None


def test_a_customers_text_stays_text(shop, telegram, staff):
    staff.open()
    name, text = "<b>*Eve*{0}", "<a href='x'>_hi_</a> {name} %s\n\nOwed\n$500 `"
    eve = shop.customer(first_name=f"{name}\u202e\n" + "😀" * 60)
    hears(shop, eve, "/human")
    hears(shop, eve, text)
    assert staff.card(eve).startswith(f"{name} 😀")
    assert f"Customer: {' '.join(text.split())}" in staff.card(eve)
    assert "\nOwed" not in staff.card(eve)
    assert not any(post.get("entities") for post in staff.posts(eve))
    if staff.id == GROUP:
        assert telegram.topics(GROUP)[staff.thread(eve)].startswith(
            "<b>*Eve*{0}…: <a href='x'>_hi_</a> {name}"
        )


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_fullest_card_fits_one_message(shop, store, telegram, model, admins, language):
    admins.open(staff_language=language, strategy="summary")
    rows = [f"77100{number},ana@example.org,shipped,{'lamp ' * 60}" for number in range(5)]
    admins.upload("/orders", "orders.csv", "\n".join(["order,email,status,items", *rows]).encode())
    ana = shop.customer(first_name="😀" * 64)
    model.summary, model.reply = "She has many lamps. " * 50, "I see. " * 40
    for number in range(5):
        hears(shop, ana, f"Where is order 77100{number}? ana@example.org " + "😀" * 90)
    shop.wait_until(lambda: ana.summary)
    with store.writing() as tx:
        tx.promises.add(ana.chat, "refund " * 500, tx.now.replace(year=tx.now.year + 4), by_staff=True)
    hears(shop, ana, "/human")
    assert hears(shop, ana, "😀" * 2048) == ""
    card, *relayed = admins.owner.received[1:]
    assert "/resolve" in card
    assert sum(part.partition("\n")[2].count("😀") for part in relayed) == 2048
