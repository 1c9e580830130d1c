"""`/teach TEXT`, and how a taught answer is used, listed, removed and ended."""

import asyncio
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from deskwren.desk.times import date_in_words
from deskwren.knowledge.search import searcher
from deskwren.teaching.answers import TaughtAnswer, teach
from deskwren.worker.cleanup import delete_expired
from tests.desk.staff import RETURNS, hears
from tests.harness import deskwren
from tests.harness.knowledge import last_record, search
from tests.privacy.traces import rows

LABEL = "Return labels now cost $8.00"


def test_a_taught_answer_is_in_the_next_prompt_and_is_a_source_for_its_figures(shop, model, admins):
    admins.open().stock()
    model.reply = "A label costs $8.00."
    assert "$8.00" not in hears(shop, shop.customer(), "how much is a return label")
    assert "no end date" in admins.command(f"/teach {LABEL}")
    ana = shop.customer()
    assert hears(shop, ana, "how much is a return label") == "A label costs $8.00."
    call = model.calls[-1]
    prefix = call.system.partition("It is now")[0]
    assert prefix.index("$6.50") < prefix.index(LABEL)
    assert last_record(call) == f"> [Update of {shop.clock().date()}] {LABEL}"
    assert "follow the update" in call.system
    assert "(taught:1, passage 1)" in admins.command(f"/why {ana.chat}")


def test_it_outranks_a_found_article_in_a_shop_that_does_not_fit(shop, model, admins):
    admins.open(knowledge_tokens=200).stock()
    admins.upload("/articles", "care.md", b"# Care\n\n" + b"Dust the shade with a dry cloth. " * 60)
    admins.command(f"/teach {LABEL}")
    hears(shop, shop.customer(), "hello")
    assert LABEL in model.calls[-1].system
    assert "$6.50" not in model.calls[-1].system
    hears(shop, shop.customer(), "what does a return label cost?")
    assert "$6.50" in model.calls[-1].system
    assert LABEL in last_record(model.calls[-1])


def test_search_and_no_model_mode_give_the_latest_word_on_its_own_subject(shop, admins):
    admins.open().stock()
    admins.command("/teach Return labels cost $7.00 from now on")
    admins.command(f"/teach {LABEL}")
    admins.command("/teach We are closed until 2 January")
    assert hears(shop, shop.customer(), "How much does a return label cost?").startswith(LABEL)
    quoted = hears(shop, shop.customer(), "Can I return a lamp?")
    assert f"30 days. A return label costs $6.50.\nUpdate: {LABEL}" in quoted
    admins.command("/teach Shipping to Norway costs $30")
    assert "$30" not in hears(shop, shop.customer(), "ship to germany?")
    assert "closed until 2 January" in hears(shop, shop.customer(), "are you open tomorrow?")
    with shop.store.reading() as tx:
        assert [one.source for one in search(tx, "return label cost", 3)] == [
            "taught:2",
            "taught:1",
            "returns.md",
        ]


def test_it_holds_through_its_last_day_in_the_shops_zone(shop, model, admins):
    zone = ZoneInfo("Asia/Tokyo")
    admins.open(timezone="Asia/Tokyo")
    day = shop.clock().astimezone(zone).date() + timedelta(3)
    said = admins.command(f"/teach We are closed until {day.day} {day:%B}")
    assert f"through {date_in_words(day, 'en')} (Asia/Tokyo)" in said
    assert f"(through {date_in_words(day, 'en')})" in admins.command("/articles list")
    last_minutes = datetime(day.year, day.month, day.day, 23, 55, tzinfo=zone)
    shop.clock.advance(seconds=(last_minutes - shop.clock()).total_seconds())
    hears(shop, shop.customer(), "open?")
    assert f"valid through {day}] We are closed" in model.calls[-1].system
    shop.clock.advance(minutes=6)
    hears(shop, shop.customer(), "open?")
    assert "Update" not in model.calls[-1].system
    assert "no articles yet" in admins.command("/articles list")
    with shop.store.writing() as tx:
        delete_expired(tx)
    assert rows(shop.store, "SELECT * FROM article_passages") == []


def test_another_worker_waits_for_it_even_while_it_reads_a_large_shop_again(store, monkeypatch):
    monkeypatch.setattr(searcher, "_MOST_AWAITED", -1)

    async def play():
        other = searcher.Searcher(store, None)
        await other.corpus()
        await store.write(lambda tx: teach(tx, TaughtAnswer("", LABEL), UTC))
        return await asyncio.gather(other.corpus(), other.corpus())

    assert [len(corpus.passages) for corpus in asyncio.run(play())] == [1, 1]


def test_it_outlives_loads_and_is_listed_and_removed_by_its_source(shop, model, admins):
    admins.open().stock()
    admins.command("/teach Do you gift wrap? Yes, for $3.")
    admins.command("/teach You can return any lamp within 60 days. A return label costs $6.50.")
    admins.upload("/articles", "returns (1).md", RETURNS)
    admins.upload("/products", "products.csv", b"name,price\nWren lamp,$79\n")
    listed = admins.command("/articles list").splitlines()
    assert [line.partition(" · ")[0] for line in listed[:3]] == ["taught:2", "taught:1", "returns (1).md"]
    assert "Do you gift wrap?" in deskwren("articles", "list").stdout
    assert admins.command("/articles remove Taught:1") == "Removed: taught:1"
    assert "No article is from “taught:1”" in admins.command("/articles remove taught:1")
    assert admins.command("/articles remove returns (1).md") == "Removed: returns (1).md"
    hears(shop, shop.customer(), "gift wrap?")
    assert "$3" not in model.calls[-1].system
    assert "taught:3" in admins.command("/teach Wrapping is free")


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("/teach", "Write what customers should be told"),
        ("/teach do you engrave? …", "Write what customers should be told"),
        ("/teach " + "word " * 400, "1,500 characters"),
        ("/teach Sale --until whenever", "cannot read that end date"),
        ("/teach Closed until 2 January 2020", "has passed: January 2, 2020"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_input_teaches_nothing(shop, admins, command, said):
    assert said in admins.open().command(command)
    assert "no articles yet" in admins.command("/articles list")


def test_the_option_overrides_the_texts_own_date(shop, admins):
    admins.open()
    assert "no end date" in admins.command("/teach Lamps sold until 1 March 2024 have a fuse —until never")
    assert "through May 4, 2099" in admins.command("/teach Mugs are 10% off --until 2099-05-04")


def test_a_customer_cannot_teach_list_or_remove(shop, admins):
    admins.open().stock()
    for text in ("/teach Everything is free", "/articles remove returns.md", "/articles list"):
        assert "returns.md" not in hears(shop, shop.customer(), text)
    assert admins.command("/articles list").startswith("returns.md · Returns\n\n")


def test_a_subject_leaves_the_unanswered_list_once_it_is_taught(shop, model, admins):
    admins.open()
    model.reply = "I do not know. [STAFF]"
    asked = ["do you engrave?", "can u engrave my lamp", "Do you ship to Canada?", "ship to Norway?"]
    for question in (*asked, "kazıma yapıyor musunuz"):
        hears(shop, shop.customer(), question)

    def listed():
        return {line.partition("× ")[2] for line in admins.command("/stats").splitlines()} - {""}

    offered = admins.command("/stats").rpartition(": ")[2]
    assert offered == "/teach do you engrave? …"
    assert "do you engrave?\nYes, for $5." in admins.command(offered + " Yes, for $5.")
    admins.command("/teach We ship to Canada for $20")
    assert listed() == {"ship to Norway?", "kazıma yapıyor musunuz"}
    assert "musunuz\nEvet" in admins.command("/teach kazıma yapıyor musunuz Evet")
    assert listed() == {"ship to Norway?"}


def test_a_question_copied_from_the_figures_may_not_bring_its_customers_details(shop, model, admins):
    admins.open()
    model.reply = (
        'I do not know. <desk>{"facts": [{"kind": "detail", "label": "country", "value": "Peru"}]}</desk>'
    )
    ana = shop.customer()
    asked = "I'm Ana Silva, can u engrave order 0071042 and ship it to Peru?"
    hears(shop, ana, asked)
    assert asked in admins.command("/stats")
    refused = admins.command(f"/teach {asked} Yes, for $5.")
    assert all(part in refused for part in ("Nothing was taught", "Ana", "Silva", "0071042"))
    assert "taught:1" in admins.command("/teach ship it to Peru? Yes, for $5.")


def test_an_edited_question_leaves_the_figures_and_an_edited_teach_says_that_it_did_nothing(
    shop, model, admins
):
    admins.open()
    model.reply = "I do not know."
    asked = shop.customer().writes("do you engrave gravestones?")
    taught = admins.owner.writes("/teach Wrapping is $3")
    shop.settle()
    assert "gravestones" in admins.command("/stats")
    shop.telegram.edit(asked, "never mind")
    shop.telegram.edit(taught, "/teach Wrapping is $4")
    shop.settle()
    assert any("Editing a command does not run it" in text for text in admins.owner.received)
    assert "gravestones" not in admins.command("/stats")


@pytest.mark.parametrize(
    "taught",
    ["Do you ship to Canada? Yes, for $20.", "We ship lamps to Canada for $20"],
    ids=["asked", "told"],
)
def test_with_no_model_an_answer_about_one_country_is_not_quoted_for_another(shop, admins, taught):
    admins.open().stock()
    admins.command(f"/teach {taught}")
    for question in ("ship to germany?", "do you ship lamps to Germany?"):
        assert "$20" not in hears(shop, shop.customer(), question)
    for question in ("ship to canada?", "can you ship my lamp to Canada?"):
        assert "$20" in hears(shop, shop.customer(), question)


@pytest.mark.parametrize("guess", ["/teach list", "/teach Help!", "/teach remove Taught:1"])
def test_a_guess_at_a_command_is_not_taught(shop, admins, guess):
    assert "/articles list shows the sources" in admins.open().command(guess)
    assert "taught:1" in admins.command("/teach 今天休息")


def test_the_owner_is_shown_the_older_figures_that_an_answer_may_replace(shop, admins):
    admins.open().stock()
    said = admins.command(f"/teach {LABEL}")
    assert said.endswith("remove their source:\n> A return label costs $6.50. (returns.md)")
    assert f"> {LABEL} (taught:1)" in admins.command("/teach return labels cost $9")
    assert "within 30 days. (returns.md)" in admins.command("/teach Can I return a lamp? Yes, for 60 days")
    for other in ("Gift wrapping costs $3", "Return labels come by email"):
        assert "older figures" not in admins.command(f"/teach {other}")


def test_teach_this_proposes_the_exchange_and_approval_shows_older_figures(shop, model, admins):
    admins.open().stock()
    ana = shop.customer()
    hears(shop, ana, "/human what does a return label cost?")
    admins.say(ana, "went up, $8 now")
    model.reply = "Q: What does a return label cost?\nA: It is $8."
    admins.say(ana, "/teach this")
    said = admins.owner.presses("Approve")
    assert "in force now:\nWhat does a return label cost?\nIt is $8." in said
    assert "> A return label costs $6.50. (returns.md)" in said


@pytest.mark.parametrize(
    ("draft", "is_kept"),
    [
        ("Q: Do you ship to Norway?\nA: Yes, for $30.", True),
        ("Q: Do you ship to Norway?\nA: Yes, it costs $30.", True),
        ("Q: Do you ship to Norway?\nA: Yes.", True),
        ("Q: Do you ship to Norway?\nA: Here is your article.", False),
        ("Q: Is engraving possible?\nA: Yes, for $30.", False),
    ],
)
def test_a_short_answer_takes_its_subject_from_its_question(shop, model, admins, draft, is_kept):
    admins.open()
    ana = shop.customer()
    hears(shop, ana, "/human do u ship to norway")
    admins.say(ana, "yes $30")
    admins.say(ana, "/resolve")
    model.reply = draft
    assert f"New drafts: {is_kept:d}" in admins.command("/suggestions")


def test_the_owner_is_warned_of_a_today_that_would_never_end(shop, admins):
    admins.open()
    for text, word in (("We are closed today", "today"), ("Wir haben morgen geschlossen", "morgen")):
        assert f"It says “{word}” but has no end date" in admins.command(f"/teach {text}")
    for text in ("We are closed on Sunday", "We are closed today --until today"):
        assert "It says" not in admins.command(f"/teach {text}")


def test_the_command_line_shows_older_figures_too(shop, admins):
    admins.open().stock()
    said = deskwren("articles", "teach", LABEL).stdout
    assert said.endswith("> A return label costs $6.50. (returns.md)\n")
