"""Erasure reaches what is queued about a chat for somebody else."""

from tests.desk.staff import OWNER, Admins, hears
from tests.privacy.traces import everything


def test_set_aside_answers_about_a_chat_are_erased_with_it(shop, store, telegram):
    staff = Admins(shop).open()
    ana, bo = shop.customer(), shop.customer()
    hears(shop, ana, "My name is Zuleika Quint. Do you sell xylophones?")
    hears(shop, bo, "My name is Bo Berg")
    telegram.block(OWNER)
    for command in (f"/memory {ana.chat}", "/find Zuleika", "/chats", "/stats", f"/take {ana.chat}"):
        staff.command(command)
    staff.command(f"/memory {bo.chat}")
    with store.writing() as tx:
        tx.outbox.add("@staff/", {"op": "text", "text": f"An update from chat {ana.chat} keeps failing"})
        # As an earlier deskwren queued it.
        tx.outbox.add(str(OWNER), {"op": "text", "text": f"Zuleika Quint · {ana.chat}\n\nFacts"})
    shop.settle()
    with store.writing() as tx:
        tx.chats.erase(ana.chat)
    left = everything(store)
    assert [word for word in ("zuleika", "xylophones", f"chat {ana.chat}") if word in left] == []

    telegram.unblock(OWNER)
    assert "Bo Berg" in staff.command("/retry")


def test_an_admins_waiting_reply_to_a_card_is_erased_with_its_chat(shop, store):
    staff = Admins(shop).open()
    ana = shop.customer()
    hears(shop, ana, "/human my name is Zuleika Quint")
    with store.writing() as tx:
        tx.inbox.add(str(OWNER), {"message": {"text": "Hi", "reply_to_message": staff.cards(ana)[0]}}, "1")
        tx.chats.erase(ana.chat)
    assert "zuleika" not in everything(store)
