"""The `<desk>` block: what is read from it, and that none of it reaches the customer."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskwren import Memory
from deskwren.knowledge.articles import add_text
from deskwren.llm.tokens import estimate
from deskwren.memory.service import facts_of
from deskwren.turn.metadata import Metadata, StaffNeed, split_reply
from deskwren_prompts import prompt
from tests.doubles import Answer
from tests.doubles.orders import OrdersDouble
from tests.harness import deskwren
from tests.harness.knowledge import last_record

BLOCK = '{"staff": "needed", "about": "gift wrap"}'
CARD = "4242 4242 4242 4242"


def desk(text="Fine.", **keys):
    return f"{text}\n<desk>{json.dumps(keys, ensure_ascii=False)}</desk>"


def script(model, *answers):
    model.reply = lambda call: answers[call.number - 1]


@pytest.mark.parametrize(
    "written",
    [
        f"<desk>{BLOCK}</desk>",
        f"<DESK>\n{BLOCK}\n</DESK> Anything else?",
        f"<desk>{BLOCK}",
        f"<desk {BLOCK}>",
        f"<desk>```json\n{BLOCK}\n```</desk>",
        f"```xml\n<desk>{BLOCK}</desk>\n```",
        f"`<desk>{BLOCK}</desk>`",
        f"---\n<desk>{BLOCK}</desk>",
        f"&lt;desk&gt;{BLOCK}&lt;/desk&gt;",
        f"[desk]{BLOCK}[/desk]",
        f"```json\n{BLOCK}\n```",
        f"{BLOCK}</desk>",
        f'<desk>{BLOCK}</desk><desk>{{"staff": "urgent"}}</desk>',
        f"<desk><desk>{BLOCK}</desk></desk>",
    ],
)
def test_a_block_is_read_however_it_is_wrapped(written):
    assert split_reply(f"We do.\n{written}") == (
        "We do.",
        Metadata(staff=StaffNeed.NEEDED, about="gift wrap"),
    )


@pytest.mark.parametrize(
    "reply",
    ["Use `code`", "Run this:\n```\nreset\n```", "It is **sold out**", "A desk is {small}, and 2 < 3."],
)
def test_the_replys_own_markup_stays(reply):
    assert split_reply(reply)[0] == split_reply(desk(reply, staff="needed"))[0] == reply


def test_keys_that_a_small_model_copies_from_the_instruction_are_not_shown():
    copied = '"facts": {"kind":"detail","value":"42"}\n"wrong": ["value"]\n"staff": "asked"'
    assert split_reply(f"Noted.\n{copied}") == ("Noted.", Metadata())


@pytest.mark.parametrize(
    "piece",
    [
        '"size": "42"',
        '"shoe size": 42,\n"colours": ["sage", "red"]',
        '[{"kind":"detail","label":"size","value":"42"}]',
        '{\n  "customer": {\n    "name": "Ana"\n  }\n}',
        "{JSON}",
    ],
)
def test_a_stray_piece_of_metadata_is_not_shown(piece):
    assert split_reply(piece)[0] == ""
    for answer in (f"Noted. {piece}", f"Noted.\n\n{piece}", f"{piece}\nNoted.", desk(f"Noted.\n{piece}")):
        assert split_reply(answer)[0] == "Noted.", answer
    assert split_reply(f"Noted\n{piece}\nAnything else?")[0] == "Noted\nAnything else?"


@pytest.mark.parametrize(
    "reply",
    [
        'Set "debug": true',
        'Use this.\n```json\n{"theme": "dark"}\n```',
        'Paste this:\n{\n  "theme": "dark",\n  "size": 12\n}',
        'Add it. `"size": "42"`',
        'We have two.\n"small": 20 cm wide\n"large": 30 cm wide',
        'We have two.\n- "small": 20\n- "large": 30',
        'One review.\n"Lovely": "I wear it daily"',
    ],
)
def test_json_and_quotes_that_belong_to_the_reply_stay(reply):
    assert split_reply(reply)[0] == reply


def test_a_block_that_is_cut_off_anywhere_leaves_the_reply():
    whole = desk("We do.", staff="urgent", facts=[{"kind": "name", "value": "Ana"}])
    for end in range(len("We do."), len(whole) - len("</desk>")):
        assert split_reply(whole[:end]) == ("We do.", Metadata())


@pytest.mark.parametrize(
    "inside", ["[" * 100_000, '{"a":' * 100_000, '{"about": "' + "x" * 10**6 + '"}', "9" * 9999]
)
def test_a_huge_block_is_dropped(inside):
    assert split_reply(f'Hi <desk>{{"staff": {inside}}}</desk>') == ("Hi", Metadata())


ANY_JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=300)
    | st.sampled_from(StaffNeed),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["kind", "value", "label", "replaces"]), inner, max_size=3)
    ),
    max_leaves=8,
)
KEYS = st.sampled_from(["facts", "wrong", "staff", "about", "search", "sums", "other"])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.dictionaries(KEYS, ANY_JSON), st.text(max_size=30))
def test_any_json_gives_short_single_lines_and_shows_nothing(keys, after):
    text, metadata = split_reply(f"We do. <desk>{json.dumps(keys)}</desk>{after}")
    assert text == "We do."
    assert metadata.staff in (None, *StaffNeed)
    for value in (metadata.about, metadata.search, *metadata.wrong, *metadata.sums):
        assert value.isprintable()
        assert len(value) <= 200


def test_a_card_number_in_the_block_is_masked_even_if_escaped():
    escaped = CARD.replace("4", "\\u0034")
    _, metadata = split_reply(f'Hi <desk>{{"about": "card {escaped}", "search": "{CARD}"}}</desk>')
    assert (metadata.about, metadata.search) == ("card [card ending 4242]", "[card ending 4242]")


def test_the_staff_marker_works_on_either_side_of_a_block():
    for answer in ("Sorry. [STAFF]", "Sorry. [STAFF] <desk>{}</desk>", "Sorry. <desk>{}</desk> [STAFF]"):
        assert split_reply(answer) == ("Sorry.", Metadata(staff=StaffNeed.NEEDED))


def test_the_instruction_is_short_and_in_the_prefix_unless_it_is_off_or_has_no_room(
    model, last_reply, monkeypatch
):
    assert estimate(prompt("metadata")) <= 300
    monkeypatch.setenv("DESKWREN_STAFF_LANGUAGE", "de")
    last_reply("hi")
    monkeypatch.setenv("DESKWREN_PROMPT_TOKENS", "700")
    last_reply("hi")
    monkeypatch.delenv("DESKWREN_PROMPT_TOKENS")
    monkeypatch.setenv("DESKWREN_REPLY_METADATA", "false")
    last_reply("hi")
    assert ["<desk>" in call.system for call in model.replies] == [True, False, False]
    assert "a few words of German" in model.replies[0].system.partition("It is now")[0]


def known(store, chat="ana"):
    with store.reading() as tx:
        return {fact.value for fact in facts_of(tx, chat) if fact.current}


def test_a_fact_is_stored_in_its_turn_with_one_call_and_the_block_is_not(store, model, last_reply):
    facts = [{"kind": "name", "value": "Ayşe Demir"}, {"kind": "email", "value": "made@up.example"}]
    model.reply = desk("Merhaba!", facts=facts)
    assert last_reply("selam ben Ayşe Demir, bir sorum var") == "Merhaba!"
    assert len(model.replies) == 1
    assert known(store) == {"Ayşe Demir"}
    with store.reading() as tx:
        assert tx.messages.last("ana", 1)[0].text == "Merhaba!"


def test_corrections_made_in_turns_survive_export_copy_and_rebuild(
    store, model, last_reply, database_url, tmp_path
):
    def detail(label, value, **more):
        return [{"kind": "detail", "label": label, "value": value, **more}]

    old, new = "12 Alder Row", "7 Birch Close, York"
    turns = {
        "send to 12 Alder Row": desk(facts=detail("address", old)),
        "size 38": desk(facts=detail("shoe size", "38")),
        "sry 39": desk(facts=detail("Shoe_Size", "39")),
        "moved!\n7 Birch Close\nyork": desk(facts=detail("delivery address", new, replaces=old)),
        "order 500 of them": desk(wrong=["500"]),
    }
    script(model, *turns.values())
    last_reply(*turns)
    imported, copied = (f"sqlite:///{tmp_path / name}" for name in ("imported.db", "copied.db"))
    (tmp_path / "ana.jsonl").write_text(deskwren("export", "ana").stdout, encoding="utf-8")
    deskwren("import-transcript", tmp_path / "ana.jsonl", DATABASE_URL=imported)
    deskwren("copy-db", database_url, copied)
    deskwren("rebuild")
    for url in (database_url, imported, copied):
        with Memory.open(url, chat="ana") as memory:
            current = {fact.label: fact.value for fact in memory.facts() if fact.current}
        assert current == {"Shoe Size": "39", "delivery address": "7 Birch Close york"}


@pytest.fixture
def lamp_order(monkeypatch):
    """With only an endpoint, the rules know no shapes by which to guess the number."""
    with OrdersDouble() as endpoint:
        monkeypatch.setenv("DESKWREN_ORDER_URL", endpoint.url)
        monkeypatch.setenv("DESKWREN_ORDER_SECONDS", "20")
        endpoint.add("kestrel7", email="ana@example.org", tracking="LP48120937")
        yield


TURKISH = "siparişim kestrel7 nerede, ana@example.org"
ITS_NUMBER = [{"kind": "order", "value": "kestrel7"}]


def test_a_fact_that_opens_an_order_is_worth_a_second_call(model, last_reply, lamp_order):
    script(model, desk("Bilmiyorum.", facts=ITS_NUMBER, staff="needed"), "Yolda: LP48120937")
    assert last_reply(TURKISH) == "Yolda: LP48120937"
    assert ["LP48120937" in call.system for call in model.replies] == [False, True]


def test_if_that_call_fails_the_order_is_told_without_a_model(model, last_reply, lamp_order):
    script(model, desk(facts=ITS_NUMBER), Answer.error(401))
    assert "LP48120937" in last_reply(TURKISH)


@pytest.fixture
def large_shop(store, monkeypatch):
    monkeypatch.setenv("DESKWREN_KNOWLEDGE_TOKENS", "300")
    with store.writing() as tx:
        for number in range(30):
            add_text(tx, f"a{number:02}.md", f"# Filler{number}\n\n" + "lorem ipsum " * 10)
        add_text(tx, "wrap.md", "# Gift wrapping\n\nSilk paper costs $7.35.")


def test_a_search_that_finds_something_new_is_worth_a_second_call(model, last_reply, large_shop):
    script(model, desk("No sé.", search="gift wrapping"), "Cuesta $7.35.", "Sí, $7.35.")
    assert last_reply("¿envuelven regalos?") == "Cuesta $7.35."
    assert last_record(model.replies[1]).endswith("Silk paper costs $7.35.")
    assert last_reply("¿seguro?") == "Sí, $7.35."


@pytest.mark.parametrize(
    ("question", "search"), [("gift wrapping?", "wrap gifts"), ("¿grabados?", "engraving")]
)
def test_a_search_that_finds_nothing_new_is_not(model, last_reply, large_shop, question, search):
    model.reply = desk(search=search)
    assert last_reply(question) == "Fine."
    assert len(model.replies) == 1


def test_a_turn_makes_three_calls_at_most(model, last_reply, large_shop):
    model.reply = lambda call: desk(
        "It is $99.15.", search=["gift wrapping", "Filler28", "Filler29"][call.number - 1]
    )
    assert "No puedo confirmar" in last_reply("¿envuelven regalos?")
    assert len(model.replies) == 3


def test_a_block_with_no_reply_is_asked_about_once_more(model, last_reply):
    script(model, "<desk>{}</desk> Hello!", "Hello!")
    assert last_reply("hi") == "Hello!"
    assert "no words for the customer" in model.replies[1].system
