import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskwren.errors import DeskwrenError
from deskwren.memory.facts.proposals import Proposal
from deskwren.memory.facts.verification import accept
from deskwren.memory.recorder import Recorder
from deskwren.transcripts.errors import TranscriptError, Unclear
from deskwren.transcripts.link import link_chats
from deskwren.transcripts.undo import undo_import
from deskwren_storage.records import Kind, Message, Role
from deskwren_storage.repositories.memory.facts import Removal
from deskwren_storage.slices import Slices
from deskwren_storage.store import Store
from tests.transcripts.importing import MORNING, Desk, later, own, telegram_json, undated, whatsapp

CHAT = ["Order 48213 is late, write to lena@old.example", "> Let me look.", "I like smoky tea"]
LONG = [
    f"Order {50000 + number} is late" if number % 100 == 0 else f"> Note {number}" for number in range(1300)
]
TABLES = ("chats", "messages", "facts", "terms", "retractions", "import_parts", "aliases")


@pytest.fixture
def desk(store, tmp_path):
    return Desk(store, tmp_path)


class Stop(Exception):
    pass


def stop_once_storing(progress):
    if progress.total and progress.done:
        raise Stop


def undo(desk, report):
    return undo_import(desk.store, Recorder(), report.import_id)


def link(desk, imported, live="42"):
    with desk.store.writing() as tx:
        return link_chats(tx, Recorder(), imported, live)


@pytest.mark.parametrize("lines", [CHAT, CHAT + LONG])
def test_an_old_file_keeps_its_dates_and_leaves_todays_email_current(desk, lines):
    desk.hears("My email is lena@new.example")
    desk.summarise("Lena gave her email.")
    desk.imports(own(*lines))
    assert {"lena@new.example", "48213"} <= desk.facts()
    assert "lena@old.example" not in desk.facts()
    assert desk.export()["messages"][0]["at"] == MORNING.isoformat()
    assert desk.export()["summary"] == ""


def test_an_import_derives_what_a_rebuild_does(desk):
    desk.imports(own(*LONG[:499], "> What is your order number?", "7730 1188", *CHAT))
    before = desk.rows("facts"), desk.rows("terms")
    with desk.store.writing() as tx:
        Recorder().rebuild_in_slices(Slices(tx), "42")
    assert (desk.rows("facts"), desk.rows("terms")) == before
    assert "7730 1188" in desk.facts()


@pytest.mark.parametrize("padding", [[], LONG])
def test_an_imported_question_gives_meaning_to_a_stored_answer(desk, padding):
    desk.hears("77301188", at=later(10**6))
    desk.imports(own(*padding, "> What is your order number?"))
    assert "77301188" in desk.facts()


@pytest.mark.parametrize("write", [own, undated, telegram_json])
def test_an_interrupted_import_is_finished_by_running_it_again(desk, write):
    with pytest.raises(Stop):
        desk.imports(write(*LONG), on_progress=stop_once_storing)
    assert 0 < len(desk.texts()) < len(LONG)
    desk.imports(write(*LONG))
    assert desk.texts() == [line.removeprefix("> ") for line in LONG]
    assert len(desk.facts()) == 13


@pytest.mark.parametrize(
    "content",
    [own(*LONG), undated(*LONG), own(*LONG[:500]), "".join(own(*LONG[:70], chat=str(n)) for n in range(30))],
    ids=["dated", "undated", "all stored", "many chats"],
)
def test_undoing_the_second_run_of_an_interrupted_import_removes_the_whole_file(desk, content):
    with pytest.raises(Stop):
        desk.imports(content, on_progress=stop_once_storing)
    undo_import(desk.store, Recorder(), desk.imports(content).import_id)
    assert desk.chats() == desk.rows("imports") == []


def test_undoing_another_file_leaves_what_an_interrupted_import_stored(desk):
    with pytest.raises(Stop):
        desk.imports(own(*LONG), on_progress=stop_once_storing)
    before = desk.texts()
    undo_import(desk.store, Recorder(), desk.imports(own(LONG[0], "Something else")).import_id)
    assert desk.texts() == before


def test_an_export_with_a_date_in_the_future_opens_without_that_date(desk):
    report = desk.imports(own("Hello", (50 * 365 * 86_400, "Again")))
    assert "dates in the future" in report.warnings[0]
    assert [(one["text"], one["at"][:4]) for one in desk.export()["messages"]] == [
        ("Hello", "2024"),
        ("Again", "2024"),
    ]


@pytest.mark.parametrize("write", [telegram_json, whatsapp])
def test_a_date_in_the_future_is_refused(desk, write):
    with pytest.raises(TranscriptError, match=r"message 2: its date, 2074-.* is in the future"):
        desk.imports(write("Hello", (50 * 365 * 86_400, "> Again")), agents=["Tea Shop"])
    assert desk.chats() == []


def test_an_interruption_splits_no_small_chat(desk):
    with pytest.raises(Stop):
        desk.imports("".join(own(*LONG[:70], chat=str(n)) for n in range(30)), on_progress=stop_once_storing)
    assert {len(desk.texts(chat)) for chat in desk.chats()} == {70}


def test_two_imports_of_one_file_at_once_store_it_once(desk):
    rivals = []

    def overtake(progress):
        if progress.total and not rivals:
            rivals.append(desk.imports(telegram_json(*CHAT)))

    report = desk.imports(telegram_json(*CHAT), on_progress=overtake)
    assert (rivals[0].added, report.added, report.repeats, len(desk.texts())) == (3, 0, 3, 3)


def test_a_file_that_breaks_at_its_end_stores_nothing(desk):
    with pytest.raises(TranscriptError, match="export-1"):
        desk.imports(telegram_json(*LONG)[:-40])
    assert desk.chats() == desk.rows("imports") == []


def test_a_dry_run_gives_the_real_figures_and_changes_nothing(desk):
    desk.imports(own(CHAT[0]))
    files = own(*CHAT), own(*CHAT, "And order 59001?", "  "), own(*CHAT, chat="43")
    before = [desk.rows(table) for table in TABLES]
    preview = desk.imports(*files, dry_run=True)
    assert [desk.rows(table) for table in TABLES] == before
    real = desk.imports(*files)
    assert (preview.rows(), preview.chats, preview.warnings) == (real.rows(), real.chats, real.warnings)
    assert (preview.added, preview.repeats, preview.facts, preview.left_out.total()) == (6, 4, 3, 1)


@pytest.mark.parametrize("agents", [[], ["Nobody"]])
def test_an_unknown_side_is_asked_about_with_the_speakers(desk, agents):
    with pytest.raises(Unclear, match="--agent") as raised:
        desk.imports(whatsapp(*CHAT), agents=agents)
    assert (raised.value.option, set(raised.value.choices)) == ("agent", {"Lena Vogt", "Tea Shop"})


def test_several_speakers_as_one_customer_are_pointed_out(desk):
    group = whatsapp(*CHAT) + whatsapp((900, "Me too"), customer="Omar")
    [warning] = desk.imports(group, agents=["Tea Shop"], dry_run=True).warnings
    assert '"Lena Vogt", "Omar"' in warning
    assert desk.imports(group, agents=["TEA SHOP", "omar"]).warnings == []


def test_a_chat_is_not_named_for_a_file_with_several(desk):
    with pytest.raises(TranscriptError, match=r"2 conversations.*--chat"):
        desk.imports(own(*CHAT) + own(*CHAT, chat="43"), chat="7")


def test_nameless_conversations_get_chats_of_their_own_and_the_same_ones_again(desk):
    texts = ("Hi", "Hi", "Order 48213?")
    content = "".join(json.dumps({"messages": [{"role": "user", "content": text}]}) + "\n" for text in texts)
    first, second = desk.imports(content), desk.imports(content)
    assert len(first.chats) == 3
    assert (second.chats, second.added) == (first.chats, 0)


@pytest.mark.parametrize("label", ["Customer", "User", "客户"])
def test_a_label_is_no_name_to_share_a_chat_by(desk, label):
    files = [f"{label}: Hi\nAgent: Hello\n{label}: Order {order}?\n" for order in (48213, 59001)]
    first, second = desk.imports(*files), desk.imports(*files)
    assert [desk.facts(chat) for chat in first.chats] == [{"48213"}, {"59001"}]
    assert (second.unnamed, second.added) == (first.chats, 0)


@pytest.mark.parametrize("lines", [CHAT, CHAT + LONG])
def test_undo_leaves_what_was_there_before(desk, lines):
    desk.hears("My name is Lena Vogt")
    before = desk.export(), desk.rows("terms")
    report = desk.imports(own(*lines) + own(*lines, chat="43"))
    desk.summarise("Lena likes smoky tea.")
    with desk.store.writing() as tx:
        accept(tx, "42", [Proposal(Kind.DETAIL, "smoky tea")])
    assert undo(desk, report) == (2, 2 * len(lines))
    assert (desk.export(), desk.rows("terms"), desk.chats()) == (*before, ["42"])
    with pytest.raises(DeskwrenError, match="no import"):
        undo(desk, report)


def test_a_linked_chat_takes_later_imports_and_can_be_undone(desk):
    desk.hears("Any news?")
    first = desk.imports(whatsapp(*CHAT), agents=["Tea Shop"])
    with desk.store.writing() as tx:
        accept(tx, first.chats[0], [Proposal(Kind.DETAIL, "smoky tea")])
        tx.facts.remove(first.chats[0], Removal(Kind.EMAIL, "lena@old.example", tx.now))
    assert link(desk, "whatsapp:Lena Vogt") == 3
    assert (desk.chats(), desk.facts()) == (["42"], {"48213", "smoky tea"})

    second = desk.imports(whatsapp(*CHAT, "Thanks"), agents=["Tea Shop"])
    assert (second.chats, second.added, second.unnamed) == (["42"], 1, [])
    undo(desk, first)
    assert (desk.texts(), desk.facts()) == (["Thanks", "Any news?"], set())


def test_linking_doubles_nothing(desk):
    desk.imports(telegram_json(*CHAT[:2]), own(*CHAT, chat="crm:9"))
    assert link(desk, "crm:9") == 1
    with desk.store.reading() as tx:
        assert tx.imports.all()[0].messages == tx.messages.count("42") == 3


@pytest.mark.parametrize(("imported", "cause"), [("crm:9", "already"), ("42", "itself"), ("x", "no chat")])
def test_a_link_that_makes_no_sense_is_refused(desk, imported, cause):
    desk.imports(own(*CHAT, chat="crm:9"))
    link(desk, "crm:9")
    with pytest.raises(DeskwrenError, match=cause):
        link(desk, imported)


def test_erasing_a_chat_leaves_nothing_of_it_in_the_import_records(desk):
    desk.imports(whatsapp(*CHAT), agents=["Tea Shop"])
    link(desk, "whatsapp:Lena Vogt")
    with desk.store.writing() as tx:
        tx.chats.erase("42")
    assert [table for table in TABLES if desk.rows(table)] == []
    assert all(isinstance(cell, int) for row in desk.rows("imports") for cell in row)


_TEXTS = st.sampled_from([*CHAT, "ok", "Sorry, I meant 48214", "我的订单号是 20240715001"]) | st.text(
    st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=30
).map("x{}\n".format)
_TIMES = st.none() | st.sampled_from([0, 0.25, 1, 53, 3600]).map(later)
_MESSAGES = st.lists(st.builds(Message, st.sampled_from(Role), _TEXTS, _TIMES), min_size=1, max_size=12)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(chat=st.sampled_from(["42", "-100123", "a b'c", "林"]), messages=_MESSAGES, covers=st.integers(0, 12))
def test_export_import_export_gives_the_same_data(tmp_path_factory, chat, messages, covers):
    folder = tmp_path_factory.mktemp("round")
    with Store.open("sqlite:///:memory:") as first, Store.open("sqlite:///:memory:") as second:
        with first.writing() as tx:
            places = sorted(Recorder().insert(tx, chat, message).place for message in messages)
            Recorder().rebuild_in_slices(Slices(tx), chat)
            accept(tx, chat, [Proposal(Kind.DETAIL, "smoky tea", "a taste")])
            tx.facts.remove(chat, Removal(Kind.EMAIL, "lena@old.example", later(30)))
            if covers:
                tx.summaries.advance(chat, tx.summaries.get(chat), "So far.", places[:covers][-1])
        exported, desk = Desk(first, folder).export(chat), Desk(second, folder)
        for added in (len(messages), 0):
            assert desk.imports(json.dumps(exported, ensure_ascii=False)).added == added
            assert desk.export(chat) == exported
