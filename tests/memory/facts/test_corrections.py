"""Which facts are current, through the library."""

import pytest

from deskwren import Kind, Memory
from deskwren.memory.search_chats import find_chats
from deskwren_storage.repositories.memory.facts import Removal
from tests.harness import deskwren


@pytest.fixture
def memory(database_url):
    with Memory.open(chat="42") as opened:
        yield opened


def standing(memory):
    return {fact.value: fact.current for fact in memory.facts()}


def say(memory, *texts):
    for text in texts:
        memory.add_message("customer", text)


def remove(store, kind, key):
    with store.writing() as tx:
        tx.facts.remove("42", Removal(kind, key, tx.now))


def test_a_later_email_supersedes_the_earlier_which_is_kept(memory):
    say(memory, "It's kai@exmaple.org", "sorry, kai@example.org")
    assert standing(memory) == {"kai@exmaple.org": False, "kai@example.org": True}
    assert list(memory.load_memory_variables({})["entities"]) == ["kai@example.org"]


def test_going_back_to_an_earlier_email_makes_it_current_again(memory):
    say(memory, "a@example.org", "b@example.org", "A@example.org")
    assert standing(memory) == {"b@example.org": False, "A@example.org": True}


def test_later_goes_by_the_messages_time(memory):
    say(memory, "Write to new@example.org")
    memory.add_message("customer", "Write to old@example.org", at="2024-01-05T10:00:00Z")
    assert standing(memory) == {"old@example.org": False, "new@example.org": True}


def test_a_first_name_does_not_supersede_the_full_name(memory):
    say(memory, "My name is Maria Chen", "My name is Maria")
    assert list(memory.load_memory_variables({})["entities"]) == ["Maria Chen"]
    say(memory, "My name is Maria Lopez")
    assert list(memory.load_memory_variables({})["entities"]) == ["Maria Lopez"]


def test_orders_stand_side_by_side_latest_first(memory):
    say(memory, "order 1042 is late", "and order 1043 too")
    assert list(memory.load_memory_variables({})["entities"]) == ["1043", "1042"]


def test_an_order_mentioned_thirty_times_is_one_fact(memory):
    say(memory, *["Where is order AB1042?", "order #ab1042 please"] * 15)
    assert len(memory.facts()) == 1


def test_a_note_follows_a_corrected_name_and_email(memory):
    say(memory, "I'm Mary Chen, order 1042, a@example.org", "My name is Maria Chen, write to b@example.org")
    assert memory.load_memory_variables({})["entities"]["1042"] == "Order of Maria Chen, email b@example.org"


def test_a_removed_fact_stays_out_after_a_rebuild_until_it_is_stated_again(memory, store):
    say(memory, "old@example.org", "new@example.org, order 1042")
    remove(store, Kind.EMAIL, "new@example.org")
    deskwren("rebuild")
    assert standing(memory) == {"old@example.org": False, "1042": True}
    say(memory, "Use new@example.org after all")
    assert standing(memory)["new@example.org"]


def test_a_rebuild_applies_a_new_order_pattern(memory):
    say(memory, "ZX-77-Q went missing")
    assert memory.facts() == []
    assert "1 facts" in deskwren("rebuild", "42", DESKWREN_ORDER_PATTERN=r"ZX-\d\d-[A-Z]").stdout
    assert standing(memory) == {"ZX-77-Q": True}
    assert [message.text for message in memory.recall("what is missing")] == ["ZX-77-Q went missing"]


def test_find_lists_chats_by_order_email_or_part_of_a_name(memory):
    say(memory, "I'm Maria Chen, order AB1042, maria@example.org")
    for text in ("#ab1042", "MARIA@example.org", "chen"):
        assert deskwren("find", text).stdout == "42\tMaria Chen, AB1042, maria@example.org\n"
    assert deskwren("find", "%").stdout == ""


def test_a_former_phone_is_on_record_but_not_current(memory):
    say(memory, "My old number is 415-555-0132 and the new one is 415-555-0199")
    assert standing(memory) == {"415-555-0132": False, "415-555-0199": True}


@pytest.mark.parametrize("typed", ["jose muller", "Müller, José", "ab1042", "AB 1042"])
def test_find_takes_a_value_as_staff_type_it(memory, store, typed):
    say(memory, "I'm José Müller, order AB-1042")
    with store.reading() as tx:
        assert find_chats(tx, typed) == ["42"]
        assert find_chats(tx, f"{typed}3") == []
