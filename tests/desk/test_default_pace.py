"""A staffed shop with bursts and pacing as they are by default, which most tests turn off."""

import pytest

from tests.desk.staff import GROUP, cases


@pytest.fixture
def ana(shop, telegram, model, group):
    telegram.enforce_flood_limits = True
    group.open(burst_seconds=1, pacing=True)
    return shop.customer(first_name="Ana")


def test_photos_and_answers_cross_a_paced_handoff_once_and_in_order(shop, telegram, group, ana):
    ana.says("/human the lamp is cracked")
    shop.settle()
    for picture in (b"front", b"back", b"box"):
        ana.writes(None, photo=[telegram.file(picture)], media_group_id="album")
    answers = ["Sorry about that.", "We will send another.", "Keep the old one.", "It ships today."]
    for answer in answers:
        group.write(ana, answer)
    shop.settle()
    assert ana.received[1:] == answers
    photos = [telegram.content(post["photo"][-1]) for post in group.posts(ana) if "photo" in post]
    assert photos == [b"front", b"back", b"box"]
    assert "It ships today." in group.card(ana)


def test_forgetting_in_a_handoff_drops_the_posts_that_wait_for_the_group(shop, telegram, group, ana):
    ana.says("/human I'm Ana Silva, order 55120")
    shop.settle()
    for picture in range(8):
        ana.writes(None, photo=[telegram.file(bytes([picture]))], media_group_id="album")
    ana.says("/forget")
    ana.presses(ana.buttons[0])
    shop.settle()
    assert (telegram.topics(GROUP), cases(shop), ana.transcript) == ({}, [], [])
    assert ana.says("Hello again") == "Reply 1."


def test_a_restart_in_a_paced_reply_sends_each_part_once(shop, model, ana):
    model.reply = " ".join(["The lamp is made of oak and linen."] * 700)
    ana.says("Tell me all about the lamp")
    shop.restart()
    shop.settle()
    assert len(ana.received) > 5
    assert " ".join(ana.received).split() == model.reply.split()


def test_a_burst_that_waits_at_sigterm_is_answered_once_by_the_next_worker(shop, telegram, model):
    defaults = {"DESKWREN_BURST_SECONDS": "", "DESKWREN_PACING": ""}
    worker, ana = shop.spawn(**defaults), shop.customer()
    ana.says("/start")
    ana.writes("I'm Ana Silva")
    ana.writes("order 55120")
    shop.wait_until(lambda: not telegram.unconfirmed)
    worker.terminate()
    assert worker.wait() == 0
    shop.spawn(**defaults)
    shop.settle()
    assert ana.received[1:] == ["Reply 1."]
    assert ana.facts == {"Ana Silva", "55120"}
