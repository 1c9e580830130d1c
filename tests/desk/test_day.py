from tests.desk.staff import hears, time_passes


def test_a_shops_day(shop, model, staff):
    staff.open().stock()
    ana, stranger = shop.customer(first_name="Ana"), shop.customer(first_name="Eve")

    model.reply = "Within 30 days, and the label costs $6.50."
    assert hears(shop, ana, "Can I return a lamp?") == model.reply
    assert "return any lamp within 30 days" in model.replies[-1].system

    model.reply = "It has shipped, with tracking number LP48120937."
    assert hears(shop, ana, "Where is order 0071042? My email is ana@example.org") == model.reply
    assert "status: shipped | items: Wren lamp | total: $79.00" in model.replies[-1].system

    model.reply = "Please check both."
    hears(shop, stranger, "Where is order 0071042? My email is eve@example.org")
    assert "No order matches" in model.replies[-1].system
    assert "LP48120937" not in model.replies[-1].text
    assert len(model.replies) == 3

    model.reply = "The shade travels apart, with tracking number ZX99887766."
    assert "cannot confirm" in hears(shop, ana, "And the shade?")
    assert len(model.replies) == 5
    assert "could not back up" in staff.card(ana)

    assert "asked a colleague" in hears(shop, ana, "I want to talk to a person")
    assert hears(shop, ana, "The box had no shade in it") == ""
    for shown in ("ana@example.org", "LP48120937", "And the shade?", "no shade in it", "The bot is silent"):
        assert shown in staff.card(ana)

    staff.say(ana, "Sorry! A new shade is on its way, and we will refund $12.40.")
    assert ana.received[-1] == "Sorry! A new shade is on its way, and we will refund $12.40."
    staff.say(ana, "/remind 2h refund the shade")

    shop.restart()
    assert hears(shop, ana, "When will that be?") == ""
    staff.say(ana, "Today.")
    time_passes(shop, hours=2, minutes=1)
    assert staff.notices(ana).count("Due now: refund the shade") == 1

    staff.say(ana, "/resolve")
    assert ana.presses("5 ★") == "Thank you for your rating!"
    shop.settle()
    assert "Resolved. ★★★★★" in staff.card(ana)
    assert "Owed" not in staff.card(ana)
    assert len(model.replies) == 5

    model.reply = "My colleague promised you $12.40."
    assert hears(shop, ana, "How much will I get back?") == model.reply
    assert any(role == "assistant" and "refund $12.40" in text for role, text in model.replies[-1].dialogue)
    assert "ZX99887766" not in str([ana.received, ana.transcript])
    assert len(staff.cards(ana)) == 1
    assert "Settled without staff: 50%" in staff.command("/stats")
