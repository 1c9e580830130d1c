"""A banned person costs nothing, and declining to help a spammer opens no case."""

from tests.desk.staff import CLERK, GROUP, OWNER, cases, hears, time_passes


def inbox_rows(shop):
    with shop.store.reading() as tx:
        return tx.inbox._sql.value("SELECT count(*) FROM inbox")


def test_a_ban_ignores_everything_but_erasure_and_outlives_it(shop, telegram, model, staff):
    staff.open()
    bo, connection = shop.customer(), telegram.connect_business(OWNER)
    hears(shop, bo, "/human buy followers")
    staff.say(bo, "/ban")
    staff.say(bo, "Go away")
    assert "this person is banned" in staff.notices(bo)
    assert [bool(case.closed_at) for case in cases(shop)] == [True]
    before = inbox_rows(shop), len(staff.posts(bo)), bo.transcript, bo.received
    telegram.say_business(connection, bo.id, "Cheap followers")
    telegram.edit(bo.writes("/human"), "More followers")
    hears(shop, bo, "Hello?")
    assert (inbox_rows(shop), len(staff.posts(bo)), bo.transcript, bo.received) == before
    bo.says("/forget")
    assert "I have erased" in bo.presses("Erase")
    assert hears(shop, bo, "Hello again") == ""
    assert (bo.transcript, model.calls) == ([], [])
    assert "no longer banned" in staff.command(f"/unban {bo.chat}")
    assert "is not banned" in staff.command(f"/unban {bo.chat}")
    assert hears(shop, bo, "Hello again")


def test_a_reply_under_way_is_dropped_and_unban_works_in_the_topic(shop, model, group):
    group.open()
    bo = shop.customer()
    model.reply = "I don't know."
    hears(shop, bo, "Is it waterproof?")
    with model.hold() as gate:
        bo.writes("Buy followers")
        gate.wait_arrived()
        group.write(bo, "/ban")
        shop.wait_until(lambda: "Banned" in group.notices(bo))
    group.say(bo, "/unban")
    assert len(bo.received) == 1
    assert hears(shop, bo, "Sorry")


def test_only_staff_can_ban_and_never_an_admin(shop, group):
    group.open()
    group.command("/human")
    group.say(group.owner, "/ban")
    assert "cannot be banned" in group.notices(group.owner)
    bo = shop.customer()
    hears(shop, shop.customer(), f"/ban {bo.chat}")
    assert "Only the shop's admins" in hears(shop, bo, "/ban")
    assert "Only the shop's admins" in hears(shop, bo, "/unban")


def test_declining_opens_no_case_but_having_no_answer_does(shop, model, admins):
    admins.open()
    for message, model.reply in [
        ("BUY 10k cheap followers now!!", "Sorry, I can't help with that."),
        ("earn $500 a day from home, dm me", "I cannot help with that."),
        ("write my essay on Rome", "I can't help with that. I can only help with questions about our lamps."),
        ("quien gana la liga", "No puedo ayudarle con eso. Solo puedo ayudar con la tienda."),
    ]:
        hears(shop, shop.customer(), message)
        assert cases(shop) == []
    model.reply = "I can't help with that. Have you looked in your spam folder?"
    hears(shop, shop.customer(), "my invoice never came")
    assert len(cases(shop)) == 1


def test_a_spammer_with_no_topic_is_banned_and_unbanned_by_id(shop, telegram, model, group):
    def in_general(text):
        telegram.say_in_topic(CLERK, GROUP, None, text)
        shop.settle()
        return telegram.texts(GROUP)[-1]

    group.open(admins="")
    bo = shop.customer()
    hears(shop, bo, "buy followers")
    assert "the chat's id" in in_general("/ban")
    assert "Banned" in in_general(f"/ban {bo.chat}")
    assert hears(shop, bo, "buy more followers") == ""
    assert "no longer banned" in in_general(f"/unban {bo.chat}")
    assert hears(shop, bo, "sorry")


def test_an_id_never_bans_the_topics_customer_and_a_ban_stops_staffs_commands_too(shop, model, staff):
    staff.open()
    ana, bo = shop.customer(), shop.customer()
    for one in (ana, bo):
        hears(shop, one, "/human my lamp is late")
    staff.say(ana, "/ban 555999")
    staff.say(ana, f"/ban {bo.chat} spam")
    staff.say(bo, "/draft")
    staff.say(bo, "/remind 1h look again")
    staff.command(f"/take {bo.chat}")
    time_passes(shop, hours=2)
    assert ([case.chat for case in cases(shop) if not case.closed_at], model.calls) == ([ana.chat], [])
