"""Voice messages are heard, and then treated like text."""

import pytest

from deskwren_prompts import translate

CANNOT_HEAR = translate("en", "cannot_hear")
READ_BACK = translate("en", "read_back")


@pytest.fixture
def speak(ana, model, telegram):
    def speak(words, **file):
        model.transcript = words
        return ana.says(None, voice=telegram.file(b"OggS voice", **file))

    return speak


def test_a_voice_message_is_a_message_with_its_facts(ana, model, speak):
    speak("My order number is 48213")
    [sent] = model.transcriptions
    assert (sent.model, sent.name, sent.content) == ("gpt-transcribe", "speech.ogg", b"OggS voice")
    assert model.replies[0].dialogue == [("user", "My order number is 48213")]
    assert ana.facts == {"48213"}


def test_only_identifiers_that_came_by_voice_are_read_back(ana, speak):
    assert ana.says("My email is ana@example.org") == "Reply 1."
    assert speak("My order number is 48213") == f"Reply 2.\n\n{READ_BACK}\nOrder: 48213"
    assert speak("The lamp hums") == "Reply 3."


def test_an_identifier_is_read_back_when_the_customer_also_asks_for_a_person(speak):
    reply = speak("My order number is 48213. I want to talk to a human.")
    assert reply == f"{translate('en', 'handing_over')}\n\n{READ_BACK}\nOrder: 48213"


def test_a_misheard_number_can_be_corrected(ana, speak):
    speak("My order number is 48213")
    ana.says("Sorry, I meant 48230")
    assert ana.facts == {"48230"}


@pytest.mark.parametrize("file", [{"duration": 301}, {"file_size": 21 * 2**20}], ids=["long", "large"])
def test_a_recording_past_the_limit_is_refused_unheard(speak, model, telegram, file):
    assert "up to 5 minutes" in speak("Hello", **file)
    assert telegram.attempts("getFile") == model.calls == []


def test_a_recording_at_the_limit_is_heard(speak):
    assert speak("Hello", duration=300) == "Reply 1."


def test_a_server_that_cannot_hear_says_so_and_the_chat_goes_on(ana, model, speak):
    model.can_hear = False
    assert speak("Hello") == CANNOT_HEAR
    assert ana.transcript[0] == ("customer", "[voice]")
    assert ana.says("My lamp hums") == "Reply 1."


def test_silence_and_a_failed_download_get_the_same_apology(speak, telegram):
    assert speak(" ") == CANNOT_HEAR
    telegram.fail("download", 404, "Not Found")
    assert speak("Hello") == CANNOT_HEAR


def test_with_no_model_nothing_is_downloaded(shop, telegram):
    assert shop.open().customer().says(None, voice=telegram.file(b"OggS")) == CANNOT_HEAR
    assert telegram.downloads == []


def test_a_new_caption_does_not_replace_what_was_heard(shop, ana, model, telegram):
    model.transcript = "My order number is 48213"
    telegram.edit(ana.writes(None, voice=telegram.file(b"OggS")), "Listen")
    shop.settle()
    assert ana.facts == {"48213"}


def test_an_identifier_that_was_spelt_out_is_read_back(speak):
    assert speak("My order number is 2-0-2-3-A-B-C-D").endswith(f"{READ_BACK}\nOrder: 2023ABCD")


def test_silence_heard_as_a_subtitle_credit_is_not_the_customers_words(ana, speak):
    assert speak("Untertitel im Auftrag des ZDF, 2021") == CANNOT_HEAR
    assert ana.transcript[0] == ("customer", "[voice]")
    assert speak("Thank you.") == "Reply 1."
