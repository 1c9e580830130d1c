"""A low rating is followed up, and a good one is only thanked for."""

from tests.desk.staff import OWNER, cases, hears, is_translation, translator


def rates(shop, staff, stars):
    ana = shop.customer()
    hears(shop, ana, "/human")
    staff.say(ana, "/resolve")
    answer = ana.presses(f"{stars} ★")
    shop.settle()
    return ana, answer


def test_the_owner_hears_of_a_low_rating_and_what_went_wrong(shop, telegram, staff):
    ana, answer = rates(shop, staff.open(), 2)
    assert "What went wrong?" in answer
    assert "passed it on" in hears(shop, ana, "nobody answered me for ages")
    hears(shop, ana, "thanks")
    rating, complaint = [text for text in telegram.texts(OWNER) if "low rating" in text]
    assert "2 of 5" in rating
    assert ana.chat in complaint
    assert complaint.endswith("nobody answered me for ages")
    assert "nobody answered me for ages" in staff.notices(ana)
    assert len(cases(shop)) == 1


def test_three_stars_are_not_low(shop, telegram, admins):
    _, answer = rates(shop, admins.open(), 3)
    assert answer == "Thank you for your rating!"
    assert not any("low rating" in text for text in telegram.texts(OWNER))


def test_what_went_wrong_may_be_said_with_a_request_for_a_person(shop, telegram, group):
    ana, _ = rates(shop, group.open(), 1)
    hears(shop, ana, "/human it took far too long")
    hears(shop, ana, "hello?")
    assert telegram.texts(OWNER)[-1].endswith("the customer wrote: it took far too long")


def test_the_owner_gets_what_went_wrong_translated(shop, telegram, model, group):
    model.reply = lambda call: translator(call) if is_translation(call) else "Lo siento."
    ana, _ = rates(shop, group.open(translate=True), 1)
    hears(shop, ana, "La lámpara de mi pedido 1042 llegó rota")
    assert telegram.texts(OWNER)[-1].endswith("Translation: The lamp from my order 1042 arrived broken")
