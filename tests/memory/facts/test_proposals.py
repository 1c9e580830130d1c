"""The memory model as a second reader."""

import json

import pytest

from deskwren import Kind, Memory
from deskwren.memory.card_masking import masked
from deskwren.memory.facts.proposals import Proposal
from deskwren.memory.facts.verification import accept
from deskwren.memory.recorder import Recorder
from deskwren_storage.repositories.memory.facts import Facts
from deskwren_storage.repositories.memory.messages import Messages
from deskwren_storage.slices import Slices
from tests.memory.chats import CHATTER, write


@pytest.fixture
def memory(database_url, model):
    with Memory.open(chat="42", strategy="summary") as opened:
        opened.save_context(
            {"input": "Order 1042 goes to 12 Elm Road, Leeds. I wear size ４２. Ask for Anna, a@b.co.uk"},
            {"output": "Noted. I'm Sam, your reference is 777888."},
        )
        yield opened


def entities_after(memory, model, *facts):
    model.summary = json.dumps({"summary": "About a delivery.", "facts": list(facts)})
    return memory.load_memory_variables({})["entities"]


def test_a_detail_that_the_customer_wrote_is_stored_in_the_summarys_own_call(memory, model):
    entities = entities_after(
        memory,
        model,
        {"kind": "address", "value": "12 elm road,  leeds", "note": "delivery address"},
        {"kind": "detail", "value": "size 42"},
    )
    assert "delivery address" in entities["12 Elm Road, Leeds"]
    assert "size ４２" in entities
    assert all(fact.value in fact.quote for fact in memory.facts())
    assert len(model.calls) == 1


@pytest.mark.parametrize(
    "fact",
    [
        {"kind": "order", "value": "55555"},
        {"kind": "order", "value": "777888"},
        {"kind": "name", "value": "Sam"},
        {"kind": "order", "value": 104},
        {"kind": "name", "value": "Ann"},
        {"kind": "email", "value": "a@b.co"},
        {"kind": "email", "value": "Leeds"},
        {"kind": "detail", "value": "1042"},
        {"kind": None, "value": ["Leeds"]},
        {"value": ""},
        "Leeds",
    ],
)
def test_a_proposal_without_evidence_changes_nothing(memory, model, fact):
    before = memory.facts()
    entities_after(memory, model, fact)
    assert memory.facts() == before
    assert "About a delivery." in memory.load_memory_variables({})["history"]


def test_a_better_note_is_kept_unless_it_invents_an_identifier(memory, model):
    entities = entities_after(
        memory,
        model,
        {"kind": "order", "value": "#1042", "note": "the parcel for Leeds"},
        {"kind": "email", "value": "a@b.co.uk", "note": "for order 31337"},
    )
    assert "the parcel for Leeds" in entities["1042"]
    assert "31337" not in entities["a@b.co.uk"]


def test_a_note_that_names_a_superseded_value_is_no_longer_shown(memory, model):
    entities_after(memory, model, {"kind": "order", "value": "1042", "note": "confirm to a@b.co.uk"})
    memory.add_message("customer", "Write to new@example.org instead")
    assert "a@b.co.uk" not in json.dumps(
        entities_after(memory, model, {"kind": "email", "value": "a@b.co.uk"})
    )


def test_a_rebuild_keeps_the_models_facts_and_notes(memory, model, store):
    entities_after(
        memory,
        model,
        {"kind": "detail", "value": "12 Elm Road", "note": "address"},
        {"kind": "order", "value": "1042", "note": "the parcel"},
    )
    before = memory.facts()
    with store.writing() as tx:
        Recorder().rebuild_in_slices(Slices(tx), "42")
    assert memory.facts() == before
    assert "12 Elm Road" in [fact.value for fact in before]


def test_a_placeholder_is_no_evidence(store, database_url):
    with Memory.open(database_url, chat="7") as memory:
        memory.add_message("customer", "[card ending 4242] was charged for 5150")
        with store.writing() as tx:
            accept(tx, "7", [Proposal(Kind.ORDER, "4242"), Proposal(Kind.ORDER, "5150")])
        assert [fact.value for fact in memory.facts()] == ["5150"]


@pytest.mark.parametrize(
    ("text", "name"), [("Will again", "Will"), ("Rutendo again", "Rutendo"), ("又是我阿宝", "阿宝")]
)
def test_a_proposal_is_found_far_back_in_a_chat(store, text, name):
    write(store, [text, *CHATTER * 30])
    with store.writing() as tx:
        accept(tx, "42", [Proposal(Kind.NAME, name)])
        assert [fact.value for fact in tx.facts.all("42")] == [name]


def test_proposals_and_card_numbers_are_checked_without_reading_the_whole_chat(store, monkeypatch):
    order = "4111111111111111"
    write(store, [f"My order number is {order}", *(f"My order is {number}" for number in range(5000, 5040))])
    write(store, ["Send it to Elm Road"])
    monkeypatch.delattr(Messages, "oldest_first")
    monkeypatch.delattr(Facts, "all")
    with store.writing() as tx:
        accept(tx, "42", [Proposal(Kind.DETAIL, "Elm Road", "for 5001"), Proposal(Kind.DETAIL, "Oak Lane")])
        assert tx.facts.remarks("42") == [(Kind.DETAIL, "elm road", "for 5001")]
        assert not tx.facts.has("42", Kind.DETAIL, "oak lane")
        assert masked(tx, "42", "4111 1111 1111 1111", None) == "4111 1111 1111 1111"
        assert masked(tx, "7", "4111 1111 1111 1111", None) == "[card ending 1111]"
