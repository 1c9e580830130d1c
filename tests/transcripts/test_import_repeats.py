import pytest

from tests.transcripts.importing import Desk, later, own, telegram_json, undated, whatsapp

CHAT = ["Hello, order 48213 is late", "> Let me look.", "ok", "> It left today.", "Thanks"]


@pytest.fixture
def desk(store, tmp_path):
    return Desk(store, tmp_path)


@pytest.mark.parametrize("write", [own, undated, telegram_json, whatsapp])
def test_a_later_export_adds_only_what_is_new(desk, write):
    reports = [desk.imports(write(*CHAT[:size]), chat="42", agents=["tea shop"]) for size in (3, 4, 5, 5, 3)]
    assert [(one.added, one.repeats) for one in reports] == [(3, 0), (1, 3), (1, 4), (0, 5), (0, 3)]
    assert desk.texts() == [line.removeprefix("> ") for line in CHAT]
    assert reports[-1].import_id is None


def test_ok_twice_in_a_minute_stays_twice(desk):
    first = [(0, "> Shall I resend it?"), (5, "ok")]
    desk.imports(whatsapp(*first), agents=["Tea Shop"])
    for _ in range(2):
        desk.imports(whatsapp(*first, (9, "ok"), (70, "ok")), agents=["Tea Shop"])
        assert desk.texts("whatsapp:Lena Vogt") == ["Shall I resend it?", "ok", "ok", "ok"]


@pytest.mark.parametrize("write", [own, telegram_json])
def test_the_same_word_moments_later_is_another_message(desk, write):
    desk.imports(write((0, "ok")))
    assert desk.imports(write((20, "ok"))).added == 1


def test_two_ids_in_one_second_are_two_messages(desk):
    desk.imports(telegram_json((0, "ok")))
    assert desk.imports(telegram_json((0, "ok"), first_id=2)).added == 1


@pytest.mark.parametrize("order", [1, -1])
def test_a_format_without_seconds_matches_one_with_them(desk, order):
    for content in [telegram_json(*CHAT), whatsapp(*CHAT)][::order]:
        desk.imports(content, chat="42", agents=["Tea Shop"])
    assert len(desk.texts()) == len(CHAT)


@pytest.mark.parametrize("write", [own, telegram_json])
def test_an_export_that_is_an_hour_off_adds_nothing(desk, write):
    desk.imports(telegram_json(*CHAT))
    assert desk.imports(write(*((3600 + 100 * at, text) for at, text in enumerate(CHAT)))).added == 0


def test_messages_that_the_worker_stored_are_repeats(desk):
    desk.hears("ok", at=later(1002.5))
    report = desk.imports(telegram_json((0, "ok"), (1000, "ok"), (5000, "ok")))
    assert (report.added, report.repeats) == (2, 1)
    assert desk.imports(telegram_json((0, "ok"), (1000, "ok"), (5000, "ok"))).added == 0


def test_an_edited_message_is_a_repeat_and_is_pointed_out(desk):
    desk.imports(telegram_json("See you Monday"))
    report = desk.imports(telegram_json("See you Tuesday"))
    assert (report.added, report.repeats, desk.texts()) == (0, 1, ["See you Monday"])
    assert "edit" in report.warnings[0]


def test_a_different_undated_file_keeps_its_own_oks(desk):
    first = ["Hi", "> Hello!", "Is the oolong back?", "> Yes", "ok"]
    second = ["Hi", "> Hello!", "Do you sell pots?", "> Yes", "ok"]
    third = ["ok", "> Anything else?", "Hi"]
    assert [desk.imports(undated(*one)).added for one in (first, second, third) * 2] == [5, 5, 3, 0, 0, 0]


@pytest.mark.parametrize("order", [1, -1])
def test_undated_files_that_overlap_in_part(desk, order):
    for part in [CHAT[:4], CHAT[2:]][::order]:
        desk.imports(undated(*part))
    assert len(desk.texts()) == len(CHAT)
    assert desk.imports(undated(*CHAT)).added == 0


@pytest.mark.parametrize("order", [1, -1])
def test_a_copy_without_times_matches_one_with_them(desk, order):
    assert [desk.imports(one).added for one in [own(*CHAT), undated(*CHAT)][::order]] == [5, 0]
