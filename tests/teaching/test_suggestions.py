"""`deskwren articles suggest` on imported chats: what is drafted, in which order, and at what cost."""

import json
from itertools import count
from pathlib import Path

import pytest

from tests.desk.staff import ORDERS, RETURNS
from tests.doubles import Answer
from tests.harness import deskwren
from tests.privacy.traces import everything

ENGRAVING = ("do you engrave?", "Yes, engraving costs $5.")
WRAPPING = ("can u gift wrap it", "We gift wrap for $3.")
DRAFTS = {
    "engrav": "Q: Do you engrave?\nA: Yes, engraving costs $5.",
    "wrap": "**Question:** Do you gift wrap?\n**Answer:** We gift wrap for $3.",
}


def drafting(call):
    exchange = call.text.rpartition("The exchange:")[2].lower()
    return next((draft for word, draft in DRAFTS.items() if word in exchange), "NONE")


@pytest.fixture
def past(store):
    """Import a chat in which the customer and staff take turns, and return its id."""
    numbers = count(1)

    def load(*texts):
        number = next(numbers)
        messages = [
            {
                "role": "agent" if turn % 2 else "customer",
                "text": text,
                "at": f"2025-03-{number:02}T09:{turn:02}Z",
            }
            for turn, text in enumerate(texts)
        ]
        Path("past.jsonl").write_text(json.dumps({"chat": f"past:{number}", "messages": messages}))
        deskwren("import-transcript", "past.jsonl")
        return f"past:{number}"

    return load


def suggest(*options, **variables):
    done = deskwren("articles", "suggest", "--json", *options, **variables)
    return [json.loads(line) for line in done.stdout.splitlines()]


def questions(*options):
    return [(one["question"], one["chats"]) for one in suggest(*options)]


def test_repeats_are_one_draft_the_commonest_goes_first_and_nothing_is_paid_for_twice(model, past):
    model.reply = drafting
    past("hi, can u engrave my lamp?", "Sure, engraving costs $5.")
    past(*ENGRAVING)
    past("Engraving??", "Let me check", "ok thanks", "Yes, engraving costs $5.")
    past(*WRAPPING)
    printed = deskwren("articles", "suggest", "--limit", 1, DESKWREN_PRICE_IN="1000").stdout
    assert "Suggestion 1. Chats that asked: 3. Answered on March 3, 2025.\nDo you engrave?\nYes" in printed
    assert "not yet looked at: 1" in printed
    stats = json.loads(deskwren("stats", "--json").stdout)
    assert f"Model calls: 1. Tokens: {stats['prompt_tokens']} in" in printed
    assert f"Cost at your prices: {stats['prompt_tokens'] / 1000:.2f}" in printed
    past(*ENGRAVING)
    assert questions() == questions() == [("Do you engrave?", 4), ("Do you gift wrap?", 1)]
    assert len(model.calls) == 2


def test_the_model_can_call_other_words_a_repeat_and_other_countries_are_not_one(model, past):
    model.reply = drafting
    past(*ENGRAVING)
    suggest()
    past("could my initials go on the base?", "They can, for $5.")
    model.reply = lambda call: "SAME 1" if "> 1. Do you engrave?" in call.text else "NONE"
    assert questions() == [("Do you engrave?", 2)]
    past("Do you ship lamps to Canada?", "Yes")
    past("Do you ship lamps to Norway?", "No")
    model.reply = "NONE"
    suggest()
    assert len(model.calls) == 4


def test_only_an_approved_suggestion_is_used_and_a_dismissed_one_stays_away(model, past):
    model.reply = drafting
    past(*WRAPPING)
    past(*ENGRAVING)
    suggest()
    assert deskwren("articles", "list").stdout == ""
    assert "No suggestion 7 is waiting" in deskwren("articles", "approve", 1, 7, fails=True).stderr
    deskwren("articles", "approve", 1)
    deskwren("articles", "dismiss", 2)
    for number in (1, 2, 10**30):
        deskwren("articles", "approve", number, fails=True)
    assert deskwren("articles", "list").stdout == "taught:1  Do you engrave?\n"
    past(*WRAPPING)
    past(*ENGRAVING)
    assert (questions(), len(model.calls)) == ([], 2)


@pytest.mark.parametrize(
    ("question", "answer", "is_drafted"),
    [
        ("How much is a return label?", "Hi! A return label costs $6.50.", False),
        ("How much is a return label?", "A return label costs $8.", True),
        ("Can I return a lamp?", "You can return any lamp within 60 days.", True),
        ("Can I return a lamp?", "You can not return any lamp.", True),
    ],
)
def test_what_an_article_says_is_skipped_and_what_differs_is_not(model, past, question, answer, is_drafted):
    Path("returns.md").write_bytes(RETURNS)
    deskwren("articles", "add", "returns.md")
    model.reply = f"Q: {question}\nA: {answer}"
    past(question, answer)
    assert len(suggest()) == len(model.calls) == is_drafted
    assert all("within 30 days" in call.text for call in model.calls)


@pytest.mark.parametrize(
    ("private", "leak"),
    [
        ("silva", "Ask Mrs SILVA."),
        ("ana@example.org", "Write to ana@example.org."),
        ("ana@old.example", "Write to ana@old.example."),
        ("0134", "Call 415-555-0134."),
        ("0071042", "As in order 0071042."),
        ("LP48120937", "See LP48120937."),
        ("ZZ998877665", "Track it with ZZ998877665."),
        ("$79", "The total is $79."),
        ("12 Alder Row", "It goes to 12 Alder Row."),
        ("20%", "Just this once, it is 20% off."),
        ("20%", "It is 20% off."),
        ("ana@", "We have refunded you."),
        ("ana@", "Ask for […]."),
        ("ana@", "It takes 3 weeks."),
        ("ana@", "See https://engrave.example/form."),
    ],
)
def test_nothing_private_reaches_the_model_and_a_draft_with_any_is_dropped(model, past, private, leak):
    Path("orders.csv").write_bytes(ORDERS)
    deskwren("orders", "load", "orders.csv")
    past(
        "I'm Ana Silva, ana@old.example, sorry I mean ana@example.org, phone +1 415 555 0134, order 0071042, "
        "at 12 Alder Row. Do you engrave?",
        "Hi Ana! Yes, engraving costs $5. Your $79 order is LP48120937, and the other is ZZ998877665. "
        "Just this once I can take 20% off.",
    )
    model.reply = f"{DRAFTS['engrav']} {leak}"
    assert suggest() == []
    [call] = model.calls
    assert "engraving costs $5" in call.text
    assert private.lower() not in call.text.lower()


@pytest.mark.parametrize(
    ("asked", "answered", "private"),
    [
        ("do you engrave?", "Hi Marisol, engraving costs $5.", "Marisol"),
        ("do you engrave?", "Dear Mrs Okafor, engraving costs $5.", "Okafor"),
        ("do you engrave?", "hey maria engraving costs $5.", "maria"),
        ("do you engrave?", "Yes, engraving costs $5. Thanks, Dmitri!", "Dmitri"),
        ("do you engrave?", "Hmm… so… engraving costs $5. It goes to 4 Larch Road.", "4 Larch Road"),
        ("do you engrave?", "Yes, engraving costs $5. Lindenstraße 14?", "Lindenstraße 14"),
        ("do you engrave?", "Yes, engraving costs $5. The proof goes to bo@example.org.", "bo@"),
        ("do you engrave?", "Hi Marisol, engraving costs $5. Use MARISOL5.", "MARISOL5"),
        ("do you engrave?", "Yes, engraving costs $5. I took 10% off for you.", "10%"),
        ("im at 4 larch road, do you engrave?", "Yes, engraving costs $5.", "4 larch road"),
        ("calle mayor 12, do you engrave?", "Yes, engraving costs $5.", "calle mayor 12"),
        ("[document: Okafor.pdf] do you engrave?", "Yes, engraving costs $5.", "Okafor"),
        ("do you engrave? " + "so " * 191 + "marisol@example.org", "Yes, engraving costs $5.", "marisol"),
    ],
    ids=lambda text: text[:24],
)
def test_what_no_fact_records_is_kept_from_the_model_too(model, past, asked, answered, private):
    past(asked, answered)
    model.reply = drafting
    assert questions() == [("Do you engrave?", 1)]
    assert "engraving costs $5" in model.calls[0].text
    assert private not in model.calls[0].text


@pytest.mark.parametrize(
    ("written", "drafted"),
    [
        ('```json\n{"question": "Engraving?", "answer": "Engraving costs $5."}\n```', "Engraving?"),
        ("Sure! Here is a help article for your shop.\n\nEngraving costs $5.", "do you engrave?"),
        ("The customer asked about engraving, which is too specific for an article.", None),
        ('{"note": "engraving costs $5"}', None),
        ("Q: Engraving?\nA: Engraving costs $5 at https://cheap.example/lamps", None),
    ],
)
def test_a_draft_is_only_the_answer_whatever_the_model_wraps_it_in(model, past, written, drafted):
    past("I saw https://cheap.example/lamps. do you engrave?", "Hi, Engraving costs $5.")
    model.reply = written
    found = [(one["question"], one["answer"]) for one in suggest()]
    assert found == ([(drafted, "Engraving costs $5.")] if drafted else [])


def test_a_link_moves_the_draft_so_that_erasing_the_live_chat_takes_it(shop, admins, model, past):
    model.reply = drafting
    imported = past(*ENGRAVING)
    suggest()
    admins.open().command(f"/link {imported} 501")
    assert [one["chat"] for one in suggest()] == ["501"]
    assert len(model.calls) == 1
    deskwren("forget", 501, "--yes")
    assert "engrav" not in everything(shop.store)


def test_a_name_that_is_also_a_word_does_not_stop_a_draft(model, past):
    past("My name is Will Stone. Will you engrave?", "Hi Will, we will: engraving costs $5.")
    model.reply = "Q: Will you engrave?\nA: We will: engraving costs $5."
    assert questions() == [("Will you engrave?", 1)]
    assert "> Staff: Hi […], we will" in model.calls[0].text


def test_a_draft_may_tidy_staffs_hasty_figures(model, past):
    past(
        "do u do repairs",
        "which lamp?",
        "the heron",
        "yep we rewire, its 15 + post, abt a week, max two weeks",
    )
    model.reply = (
        "Q: Do you repair lamps?\nA: We rewire for $15.00 and postage, in a week or at most 2 weeks."
    )
    assert questions() == [("Do you repair lamps?", 1)]


def test_a_special_case_does_not_hide_the_general_answer(model, past):
    past(*ENGRAVING)
    past("do you engrave?", "It is free, as you are my cousin.")
    model.reply = lambda call: "NONE" if "cousin" in call.text else drafting(call)
    assert questions() == [("Do you engrave?", 1)]


def test_an_answer_whose_last_day_has_passed_is_not_suggested(model, past):
    past("are you open?", "We are closed until Friday.")
    model.reply = "Q: Are you open?\nA: We are closed until Friday."
    assert suggest() == []


def test_a_failure_keeps_the_work_so_far_and_the_next_run_goes_on(model, past):
    past(*WRAPPING)
    past(*ENGRAVING)
    model.reply = lambda call: drafting(call) if call.number == 1 else Answer.error(401)
    done = deskwren("articles", "suggest", fails=True)
    assert "Do you engrave?" in done.stdout
    assert "the model failed. What was done is kept." in done.stderr
    model.reply = ""
    assert "next run tries again" in deskwren("articles", "suggest").stdout
    model.reply = drafting
    assert questions() == [("Do you engrave?", 1), ("Do you gift wrap?", 1)]


def test_the_days_budget_stops_it(model, past):
    model.reply = drafting
    past(*WRAPPING)
    past(*ENGRAVING)
    assert "budget" in deskwren("articles", "suggest", fails=True, DESKWREN_DAILY_TOKENS="10").stderr
    assert len(model.calls) == 1


def test_without_a_model_it_says_so(past):
    past(*ENGRAVING)
    assert "takes a model" in deskwren("articles", "suggest", fails=True).stderr


def test_erasing_a_chat_takes_its_draft_and_a_repeat_is_drafted_in_its_place(store, model, past):
    model.reply = lambda call: drafting(call) + (" Ask for gilding." if "gilding" in call.text else "")
    past(*ENGRAVING)
    latest = past(ENGRAVING[0], f"{ENGRAVING[1]} Ask for gilding.")
    assert questions() == [("Do you engrave?", 2)]
    assert "gilding" in json.loads(deskwren("export", latest).stdout)["suggestions"][0]["answer"]
    deskwren("forget", latest, "--yes")
    assert "gilding" not in everything(store)
    assert questions("--limit", 0) == []
    assert questions() == [("Do you engrave?", 1)]


def test_a_chat_that_is_erased_during_the_call_leaves_no_draft(store, model, past):
    chat = past(*ENGRAVING)

    def erasing(call):
        with store.writing() as tx:
            tx.chats.erase(chat)
        return drafting(call)

    model.reply = erasing
    assert suggest() == []
    assert "engrav" not in everything(store)


def test_drafts_and_taught_answers_are_copied_and_an_undone_import_takes_its_draft(model, past, database_url):
    model.reply = drafting
    past(*ENGRAVING)
    drafted = suggest()
    deskwren("articles", "teach", "Closed", "--until", "2099-05-04")
    deskwren("copy-db", database_url, "sqlite:///copy.db")
    assert suggest(DATABASE_URL="sqlite:///copy.db") == drafted != []
    assert "May 4, 2099" in deskwren("articles", "list", DATABASE_URL="sqlite:///copy.db").stdout
    deskwren("imports", "undo", 1)
    assert suggest() == []
