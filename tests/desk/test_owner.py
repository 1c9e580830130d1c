"""The owner's commands and figures."""

import json

from deskwren_storage.repositories.state import SHOP
from tests.desk.staff import GROUP, MONDAY, cases, hears, set_clock, time_passes
from tests.harness import deskwren


def test_the_owner_finds_a_chat_looks_at_it_and_steps_in(shop, model, staff):
    staff.open()
    assert staff.command("/chats") == "Nobody has written yet."
    ana, bo = shop.customer(first_name="Ana"), shop.customer(first_name="Bo")
    hears(shop, ana, "I'm Ana Silva, order 55120, ana@example.org")
    hears(shop, bo, "/human")
    waiting, recent = staff.command("/chats").split("\n\n")
    assert (bo.chat in waiting, ana.chat in waiting) == (True, False)
    assert f"Ana Silva · {ana.chat}" in recent
    for text in ("55120", "ANA@example.org", "silva"):
        assert staff.command(f"/find {text}").startswith(ana.chat)
    assert "Email: ana@example.org" in staff.command(f"/memory {ana.chat}")

    for command in ("/find", "/find %", "/find nobody"):
        assert "No chat has that" in staff.command(command)
    for command in ("/take", "/memory"):
        assert staff.command(f"{command} 1'{{x}}") == "There is no chat 1'{x}."
    assert "Write /take" in staff.command("/take")

    assert "the bot is silent there" in staff.command(f"/take {ana.chat}")
    assert hears(shop, ana, "Any news?") == ""
    staff.say(ana, "It left today.")
    assert ana.received[-1] == "It left today."


def test_while_paused_each_message_joins_a_case_and_the_customer_is_told_once(shop, model, staff):
    staff.open().command("/pause")
    ana = shop.customer()
    assert "staff will answer you here" in hears(shop, ana, "Order 55120 is late")
    shop.restart()
    staff.command("/pause")
    assert hears(shop, ana, "Hello?") == ""
    assert "55120" in staff.card(ana)
    assert "The bot is silent" in staff.card(ana)
    assert "Hello?" in staff.notices(ana)
    assert (len(cases(shop)), model.calls) == (1, [])

    staff.command("/resume")
    assert "goes on helping" in staff.card(ana)
    assert hears(shop, ana, "Anyone?") == "Reply 1."
    staff.command("/pause")
    assert "staff will answer you here" in hears(shop, ana, "And now?")


def test_only_the_customer_rates_and_only_once(shop, telegram, group):
    group.open()
    ana = shop.customer()
    hears(shop, ana, "/human")
    group.say(ana, "/resolve")
    question = ana.last
    for user, label in ((777, "1 ★"), (ana.id, "4 ★"), (ana.id, "2 ★")):
        telegram.press(user, question, label)
    shop.settle()
    assert [case.rating for case in cases(shop)] == [4]
    assert "reply_markup" not in telegram.messages(ana.id)[1]


def test_the_figures_are_the_same_in_telegram_and_on_the_command_line(shop, model, group):
    group.open().stock()
    ana = shop.customer()
    for question in ("Can I return a lamp?", "Do you engrave?", "do you  engrave"):
        hears(shop, shop.customer(), question)
    hears(shop, ana, "/human")
    time_passes(shop, minutes=10)
    group.say(ana, "Here!")
    group.say(ana, "/resolve")
    ana.presses("4 ★")
    shop.settle()

    report = group.command("/stats")
    for line in ("Chats: 4", "without staff: 75%", "median 10 min", "Rating: 4.0 of 5", "(model calls: 3)"):
        assert line in report
    assert "no article:\n2× do you engrave?\n" in report.lower()
    assert deskwren("stats").stdout.strip() == report
    figures = json.loads(deskwren("stats", "--json", "--days", "1").stdout)
    assert (figures["days"], figures["settled_without_staff"]) == (1, 3)
    assert figures["prompt_tokens"] > 0


def test_the_longest_wait_counts_a_customer_whom_nobody_has_answered(shop, group):
    group.open()
    assert "Settled without staff: –" in group.command("/stats nonsense")
    hears(shop, shop.customer(), "/human")
    time_passes(shop, hours=3)
    assert "waiting now: 1\nWait for staff: median 3 h, longest 3 h" in group.command("/stats 1")


def test_the_digest_comes_once_a_day_and_not_for_a_day_without_chats(shop, store, staff):
    def wait_for_digest_time():
        def noted():
            with store.reading() as tx:
                return tx.state.get(SHOP, "digest") == shop.clock().date().isoformat()

        shop.wait_until(noted)
        shop.settle()

    set_clock(shop, MONDAY, 12)
    staff.open(digest_hour=8)
    wait_for_digest_time()
    hears(shop, shop.customer(), "Hello")
    shop.clock.advance(hours=20, minutes=1)
    wait_for_digest_time()
    shop.restart()
    shop.clock.advance(days=1)
    wait_for_digest_time()
    [digest] = staff.owner.received
    assert "Days: 1\nChats: 1\nSettled without staff: 100%" in digest


def test_with_no_admins_an_alert_goes_to_the_group(shop, telegram, model, group):
    group.open(admins="")
    model.fail(401)
    hears(shop, shop.customer(), "Hello")
    [alert] = telegram.messages(GROUP)
    assert "not answering" in alert["text"]


def test_a_chat_is_found_by_the_account_name_that_its_card_shows(shop, admins):
    admins.open()
    ana = shop.customer(first_name="Ana Müller")
    hears(shop, ana, "/human about order 55120")
    assert admins.command("/find muller") == f"{ana.chat}: Ana Müller, 55120"
    assert "No chat has that" in admins.command("/find ana silva")
