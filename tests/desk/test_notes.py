"""What staff write for each other never reaches the customer."""

import pytest

from deskwren.channels.telegram.commands.registry import ANYWHERE_IN_GROUP, STAFF_COMMANDS
from deskwren.channels.telegram.staff_messages import stray_command
from tests.desk.staff import GROUP, hears
from tests.privacy.traces import everything, tables_of

TOLD = "That stays private"


@pytest.fixture
def ana(shop, staff):
    staff.open()
    customer = shop.customer()
    hears(shop, customer, "/human")
    return customer


@pytest.fixture
def write(shop, telegram, staff, ana):
    """Write as staff, in reply to a message or to nothing, and return what was written."""

    def write(text, to=None, *, settle=True, **fields):
        fields |= {"reply_to_message": to} if to else {}
        if staff.id == GROUP:
            message = telegram.say_in_topic(staff.member, GROUP, staff.thread(ana), text, **fields)
        else:
            message = staff.owner.writes(text, **fields)
        if settle:
            shop.settle()
        return message

    return write


def test_replies_to_anything_private_are_private_to_any_depth(shop, store, staff, ana, write):
    [card] = staff.cards(ana)
    for first in ("/note he is rude", "/ntoe he is rude", "/note: rude", "/remind 2d call", "/draft"):
        message = write(first, card)
        for earlier in (staff.posts(ana)[-1], message):
            reply = write("yes, do not refund him", earlier)
            assert TOLD in staff.posts(ana)[-1]["text"]
    shop.restart()
    write("do not refund, ever", write("agreed, do not refund", reply))
    write("do not refund, I said", staff.posts(ana)[-1])
    assert len(ana.received) == 1
    assert "do not refund" not in everything(store)

    hears(shop, ana, "Hello?")
    write("One moment", staff.posts(ana)[-1])
    write("Here I am", card)
    assert ana.received[1:] == ["One moment", "Here I am"]
    with store.writing() as tx:
        tx.chats.erase(ana.chat)
    assert tables_of(store, ana.chat) == set()


def test_the_rest_of_a_split_note_is_private(shop, store, staff, ana, write):
    [card] = staff.cards(ana)
    write("/note " + "rude " * 800, card)
    write("ruder " * 680)
    shop.restart()
    write("the rudest", write("and so rude"))
    write("Here I am", card)
    assert ana.received[1:] == ["Here I am"]
    assert "rude" not in everything(store)


def test_a_message_some_time_after_a_long_note_is_sent(shop, clock, staff, ana, write):
    [card] = staff.cards(ana)
    write("/note " + "rude " * 800, card)
    clock.advance(minutes=1)
    write("Here I am", card)
    assert ana.received[1:] == ["Here I am"]


@pytest.mark.parametrize("captioned", [0, 2])
def test_an_album_is_private_whichever_part_has_the_note(shop, telegram, staff, ana, write, captioned):
    [card] = staff.cards(ana)
    parts = [
        write(
            None,
            card,
            settle=False,
            photo=[telegram.file(b"x")],
            media_group_id="7",
            **{"caption": "/note fake"} if number == captioned else {},
        )
        for number in range(3)
    ]
    shop.settle()
    write("yes, fake", parts[1])
    assert len(telegram.messages(ana.id)) == 1


def test_a_misplaced_command_and_a_forwarded_card_stay_with_staff(shop, staff):
    staff.open()
    ana = shop.customer()
    hears(shop, ana, "/human")
    held = ["All done! /resolve", "Bye\n/reslove", "so rude /note", "!note rude", ".note rude", "note/ rude"]
    held += ["@shop_bot /note rude", "/tell Done /resolve", "/save bye Bye! /resolve"]
    for text in held:
        staff.say(ana, text)
    card = staff.cards(ana)[0]
    staff.say(ana, card["text"], forward_origin={"type": "user", "date": 1, "sender_user": card["from"]})
    assert staff.notices(ana).count("looks like a command") == len(held)
    assert "a forward of one of my posts" in staff.notices(ana)
    sent = [
        "Tap /human or /forget",
        "It is $5 /day",
        "See https://example.org/order",
        "...say, a refund/order?",
    ]
    for text in sent:
        staff.say(ana, text)
    assert ana.received[1:] == sent


def test_every_staff_command_is_recognised_out_of_place():
    assert all(stray_command(f"Done /{name}") for name in STAFF_COMMANDS | ANYWHERE_IN_GROUP)
