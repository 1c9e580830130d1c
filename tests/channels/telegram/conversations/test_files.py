"""Photos, files, contacts and places."""

from base64 import b64encode

import pytest

from deskwren_prompts import translate

JPEG = b"\xff\xd8\xff\xe0 a cracked lamp"
CANNOT_SEE, CANNOT_OPEN = translate("en", "cannot_see"), translate("en", "cannot_open")
FLAGGED = translate("en", "flagged")
PLACE = {"latitude": 52.520008, "longitude": 13.404954}


def files_for(shop, staff, kind):
    shop.settle()
    return [sent[kind] for sent in shop.telegram.messages(staff.id) if kind in sent]


def test_a_photo_goes_to_the_model_with_its_own_turn_only(ana, model, telegram):
    ana.says(None, photo=[telegram.file(b"thumbnail"), telegram.file(JPEG)], caption="Order 1042 is cracked")
    ana.says("What now?")
    assert [call.images for call in model.replies] == [
        [f"data:image/jpeg;base64,{b64encode(JPEG).decode()}"],
        [],
    ]
    assert ana.transcript[0] == ("customer", "[photo] Order 1042 is cracked")
    assert ana.facts == {"1042"}


def test_a_picture_sent_as_a_file_is_seen_too(ana, model, telegram):
    assert ana.says(None, document=telegram.file(JPEG, "lamp.jpg", mime_type="image/jpeg")) == "Reply 1."
    assert len(model.replies[0].images) == 1


def test_a_server_that_cannot_see_says_so_and_answers_the_caption(ana, model, telegram):
    model.can_see, model.reply = False, "Sorry about that."
    assert ana.says(None, photo=[telegram.file(JPEG)]) == CANNOT_SEE
    reply = ana.says(None, photo=[telegram.file(JPEG)], caption="It is cracked")
    assert reply == f"Sorry about that.\n\n{CANNOT_SEE}"


def test_with_no_model_a_photo_gets_an_apology(shop, telegram):
    assert shop.open().customer().says(None, photo=[telegram.file(JPEG)]) == CANNOT_SEE
    assert telegram.downloads == []


def test_a_picture_past_the_limit_is_not_downloaded(ana, telegram):
    huge = telegram.file(JPEG, "scan.png", mime_type="image/png", file_size=10 * 2**20 + 1)
    assert "up to 10 MB" in ana.says(None, document=huge)
    assert telegram.downloads == []


@pytest.mark.parametrize("kind", ["document", "video", "video_note", "animation", "sticker"])
def test_an_unsupported_kind_gets_an_apology_and_a_placeholder(ana, model, telegram, kind):
    for_staff = "" if kind in ("animation", "sticker") else f"\n\n{FLAGGED}"
    assert ana.says(None, **{kind: telegram.file(b"data")}) == CANNOT_OPEN + for_staff
    assert ana.transcript[0] == ("customer", f"[{kind.replace('_', ' ')}]")
    assert telegram.downloads == model.calls == []


def test_the_caption_of_an_unsupported_file_is_answered(ana, telegram):
    reply = ana.says(None, document=telegram.file(b"PK", "bill.odt"), caption="Order 1042 is wrong")
    assert reply == f"Reply 1.\n\n{CANNOT_OPEN}\n\n{FLAGGED}"
    assert ana.facts == {"1042"}


def test_staff_get_each_original_once_in_a_handoff(shop, ana, owner, telegram):
    ana.says(None, photo=[telegram.file(JPEG)])
    ana.says(None, voice=telegram.file(b"OggS"))
    assert files_for(shop, owner, "photo") == []
    ana.says("/human")
    ana.writes(None, document=telegram.file(b"%PDF", "bill.pdf"))
    assert [telegram.content(sizes[-1]) for sizes in files_for(shop, owner, "photo")] == [JPEG]
    assert list(map(telegram.content, files_for(shop, owner, "voice"))) == [b"OggS"]
    assert list(map(telegram.content, files_for(shop, owner, "document"))) == [b"%PDF"]


def test_staff_get_a_photo_whose_caption_asks_for_them(shop, ana, owner, telegram):
    ana.says(None, photo=[telegram.file(JPEG)], caption="/human it is cracked")
    assert [telegram.content(sizes[-1]) for sizes in files_for(shop, owner, "photo")] == [JPEG]
    assert ana.transcript[0] == ("customer", "[photo] it is cracked")


def test_a_customers_own_contact_gives_their_name_and_phone(ana, model):
    ana.says(None, contact={"phone_number": "447400123456", "first_name": "Ana", "user_id": ana.id})
    assert model.replies[0].dialogue == [("user", "[contact: Ana, phone +447400123456]")]
    assert ana.facts == {"Ana", "+447400123456"}


def test_someone_elses_contact_is_text_and_no_fact(ana, model):
    ana.says(None, contact={"phone_number": "+447400123456", "first_name": "Bo"})
    assert "Bo, phone +447400123456" in model.replies[0].text
    assert ana.facts == set()


def test_a_place_becomes_text(ana, model):
    ana.says(None, location=PLACE, venue={"location": PLACE, "title": "Depot", "address": "Mill Lane"})
    assert model.replies[0].dialogue == [("user", "[location: Depot Mill Lane 52.520008, 13.404954]")]


@pytest.mark.parametrize("question", ["What is your order number?", "What is your phone number?"])
def test_coordinates_and_file_names_are_not_taken_for_an_answer(ana, model, telegram, question):
    model.reply = question
    ana.says("My lamp hums")
    ana.says(None, location=PLACE)
    ana.says(None, document=telegram.file(JPEG, "IMG 20260302 091500.jpg", mime_type="image/jpeg"))
    ana.says(None, document=telegram.file(JPEG, "scan [2] order 4821.jpg", mime_type="image/jpeg"))
    assert ana.facts == set()


def test_a_placeholder_does_not_change_the_customers_language(ana, telegram):
    ana.says("你好，我的台灯坏了")
    assert ana.says(None, animation=telegram.file(b"data")) == translate("zh", "cannot_open")
