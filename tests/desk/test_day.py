from deskwren_storage.repositories.queues.claims import Work
from tests.desk.staff import GROUP, OWNER, PHRASEBOOK, hears, is_translation, time_passes, translator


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


def skip_waits(shop):
    """Keep the pace, but move the clock to the end of each wait for it while the test waits."""
    wait_until = shop.wait_until
    shop.telegram.monotonic = shop.clock.monotonic

    def after_skipping(condition):
        with shop.store.reading() as tx:
            waits = [tx.claims.seconds_to_next(work) or 0 for work in (Work.TURN, Work.SEND)]
        shop.clock.advance(seconds=max(waits))
        return condition()

    shop.wait_until = lambda condition: wait_until(lambda: after_skipping(condition))


def test_a_day_with_three_staff_and_three_languages_at_the_default_pace(shop, telegram, model, group):
    def colleague(user_id, name):
        def says(customer, text):
            message = telegram.say_in_topic(user_id, GROUP, group.thread(customer), text, first_name=name)
            shop.settle()
            return message

        return says

    telegram.enforce_flood_limits = True
    skip_waits(shop)
    group.open(burst_seconds=1, pacing=True, translate=True).stock()
    maya, tom, ines = colleague(901, "Maya"), colleague(902, "Tom"), colleague(903, "Ines")
    ana, jan, bo, spammer = (shop.customer(first_name=name) for name in ("Ana", "Jan", "Bo", "Promo"))
    draft = "We have refunded $12.40 for the wait."
    model.reply = lambda call: translator(call) if is_translation(call) else draft
    broken, thanks, sorry = PHRASEBOOK
    late = "Meine Bestellung 0071043 ist leider immer noch nicht da"

    ana.writes(f"/human {broken}")
    jan.writes(f"/human {late}")
    bo.writes("/human my parcel took three weeks to get here")
    spammer.writes("/human buy cheap followers for your shop")
    shop.settle()
    assert f"Ana: {broken} · {ana.chat}" in telegram.topics(GROUP).values()
    assert f"Translation: {PHRASEBOOK[broken]}" in group.notices(ana)
    assert f"Translation: (English) {late}" in group.notices(jan)
    assert "Translation" not in group.notices(bo)

    # Ines bans the spammer, who from then on costs no call and no post.
    ines(spammer, "/ban")
    before = len(model.calls), len(group.posts(spammer))
    assert hears(shop, spammer, "Last chance for followers") == ""
    assert (len(model.calls), len(group.posts(spammer))) == before

    # Maya mends a wrong amount in Spanish, and Tom takes back what was meant for someone else.
    telegram.edit(maya(ana, sorry.replace("42.", "420.")), sorry)
    shop.settle()
    tom(ana, "Your parcel is with DHL.")
    tom(ana, "/unsend")
    assert telegram.visible(ana.id)[1:] == [PHRASEBOOK[sorry]]
    assert ana.transcript == [("customer", broken), ("agent", sorry)]
    assert "Handled by Maya" in group.card(ana)

    # Tom looks the order up, and answers in German with Ines's saved reply.
    ines(jan, "/save packing Hello {name}, we are packing order {order} for you now.")
    tom(jan, "/order 0071043")
    tom(jan, "/fact name Jan Weber")
    tom(jan, "/sya packing")
    tom(jan, "/say packing")
    assert "Heron lamp" in group.notices(jan)
    assert telegram.visible(jan.id)[1:] == [
        "(German) Hello Jan Weber, we are packing order 0071043 for you now."
    ]
    for shown in ("Handled by Tom", "Name: Jan Weber (set by staff)"):
        assert shown in group.card(jan)

    # Ines sends a draft, but Bo is not content, and the owner hears why.
    ines(bo, "/draft we refunded $12.40 for the wait")
    [offer] = [post for post in group.posts(bo) if "reply_markup" in post]
    telegram.press(903, offer, "Send", first_name="Ines")
    shop.settle()
    assert telegram.visible(bo.id)[1:] == [draft]
    ines(bo, "/resolve")
    assert "What went wrong?" in bo.presses("1 ★")
    hears(shop, bo, "it was meant to be a birthday present")
    assert "birthday present" in telegram.texts(OWNER)[-1]

    # Ana's thanks bring a button and no reminder. Jan's question does bring one.
    hears(shop, ana, thanks)
    hears(shop, jan, "Und wann kommt das Paket dann bei mir an?")
    time_passes(shop, minutes=16)
    assert "still waiting" in group.notices(jan)
    assert "still waiting" not in group.notices(ana)
    [offer] = [post for post in group.posts(ana) if "reply_markup" in post]
    telegram.press(901, offer, "Resolve", first_name="Maya")
    shop.settle()
    assert "Resolved." in group.card(ana)

    tom(ana, "/tell Your refund has left our bank.")
    assert telegram.visible(ana.id)[-1] == "(Spanish) Your refund has left our bank."
    model.reply = "De nada."
    assert hears(shop, ana, "¿Cuánto me devuelven al final?") == "De nada."
    assert sorry in model.replies[-1].text
    assert "Perdón" not in model.replies[-1].text
