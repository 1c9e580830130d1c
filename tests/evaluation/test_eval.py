from pathlib import Path

import pytest
from rich.cells import cell_len

from deskwren.llm import fallback
from tests.doubles import Answer
from tests.doubles.embeddings import EMBEDDING_MODEL
from tests.harness import deskwren

pytestmark = pytest.mark.usefixtures("loaded")

RETURNS = {"id": "r", "turns": ["Can I return it?"], "evidence": ["within 30  days"], "answer": ["30"]}
SHIPPING = {"turns": ["When is shipping free?"], "evidence": ["over $65"], "answer": ["65"]}


def answers(**by_word):
    """A model that answers by a word of the last message."""
    return lambda call: next(reply for word, reply in by_word.items() if word in call.dialogue[-1][1])


def test_each_question_gets_a_line_with_its_findings_and_cost(model, questions, evaluate):
    model.reply = answers(back="You have 30 days.", free="Over $6.50.", kosher="No idea. [STAFF]")
    right, wrong, unanswerable = evaluate(
        questions(
            RETURNS | {"turns": ["Can I send it back?"], "kind": "policy", "language": "en"},
            SHIPPING | {"evidence": ["over $65", "in no article"]},
            {"turns": ["Is it kosher?"]},
        ),
        DESKWREN_PRICE_IN="2",
        DESKWREN_PRICE_OUT="10",
    )
    assert (right["id"], right["kind"], right["language"]) == ("r", "policy", "en")
    assert (right["reply"], right["evidence_shown"], right["correct"]) == ("You have 30 days.", True, True)
    assert (wrong["evidence_shown"], wrong["correct"], wrong["handed_over"]) == (False, False, False)
    assert (unanswerable["evidence_shown"], unanswerable["correct"]) == (None, None)
    assert unanswerable["handed_over"]
    assert "id" not in wrong
    assert [one["calls"] for one in (right, wrong, unanswerable)] == [1, 1, 1]
    assert right["cost"] == (2 * right["prompt_tokens"] + 10 * right["completion_tokens"]) / 1e6 > 0


def test_turns_share_a_chat_and_questions_do_not(model, questions, evaluate):
    model.reply = "What is your order number?"
    known, unknown = evaluate(
        questions(
            {"turns": ["order 1042, ana@example.org", "where is it"], "evidence": ["LP48120937"]},
            {"turns": ["where is it"], "evidence": ["LP48120937"]},
        )
    )
    assert (known["evidence_shown"], known["asked_again"], known["calls"]) == (True, ["order"], 2)
    assert (unknown["evidence_shown"], unknown["asked_again"]) == (False, [])


def test_a_stopped_draft_is_shown_and_not_scored(model, questions, evaluate):
    model.reply = lambda call: "It costs $9.99." if call.number == 1 else "It costs $6.50."
    [line] = evaluate(questions({"turns": ["What does a label cost?"], "answer": ["9.99"]}))
    assert [draft["text"] for draft in line["stopped"]] == ["It costs $9.99."]
    assert (line["correct"], line["calls"], line["failure"]) == (False, 2, None)


def test_evidence_that_only_a_second_prompt_has_was_not_shown(model, questions, evaluate):
    model.reply = "It costs $9.99."
    [line] = evaluate(questions({"turns": ["What does a label cost?"], "evidence": ["$9.99"]}))
    assert "$9.99" in model.replies[1].text
    assert (line["evidence_shown"], line["failure"], len(line["stopped"])) == (False, None, 2)


def test_with_no_model_the_rules_are_scored(questions, evaluate):
    [line] = evaluate(questions(SHIPPING))
    assert (line["correct"], line["evidence_shown"], line["model"]) == (True, True, None)


@pytest.mark.parametrize("fault", [Answer.out_of_money(), Answer.no_text(), Answer.not_json()])
def test_a_failure_never_passes_though_the_rules_or_a_second_model_could_answer(
    model, questions, evaluate, fault
):
    model.reply = "Over $65."
    model.fail(fault, model="reply-model", times=None)
    file = questions(SHIPPING, {"turns": ["Is it kosher?"]})
    lines = evaluate(file, fails=True, DESKWREN_FALLBACK_MODEL="gpt-6-luna")
    assert [(one["correct"], one["reply"], bool(one["failure"])) for one in lines] == [
        (False, "", True),
        (None, "", True),
    ]


def test_a_failure_in_an_earlier_turn_counts_and_a_short_outage_spares_the_rest(
    model, questions, evaluate, monkeypatch
):
    monkeypatch.setattr(fallback, "FIRST_PROBE_SECONDS", 0.05)
    model.reply = "Over $65."
    model.fail(Answer.out_of_money(), times=4)
    late = SHIPPING | {"turns": ["Do you ship?", "When is it free?"]}
    lines = evaluate(questions(SHIPPING, late, SHIPPING), fails=True)
    assert [one["correct"] for one in lines[:2]] == [False, False]
    model.heal()
    model.fail(Answer.out_of_money(), times=3)
    lines = evaluate(questions(*[SHIPPING] * 4), fails=True)
    assert [one["correct"] for one in lines] == [False, False, False, True]
    model.fail(Answer.out_of_money())
    assert evaluate(questions(late), fails=True)[0]["correct"] is False


def test_a_pause_or_a_spent_budget_does_not_stand_in_for_the_model(model, store, questions, evaluate):
    model.reply = "Over $65."
    with store.writing() as tx:
        tx.state.set("", "paused", "yes")
    lines = evaluate(questions(SHIPPING, SHIPPING), DESKWREN_ADMINS="7", DESKWREN_DAILY_TOKENS="1")
    assert [one["reply"] for one in lines] == ["Over $65."] * 2


def test_stored_embeddings_are_used_and_not_paid_for_again(model, questions, evaluate, monkeypatch):
    monkeypatch.setenv("DESKWREN_EMBEDDING_MODEL", EMBEDDING_MODEL)
    monkeypatch.setenv("DESKWREN_KNOWLEDGE_TOKENS", "30")
    deskwren("articles", "add", "shipping.md")
    model.embeddings.clear()
    evaluate(questions(SHIPPING))
    assert [call.texts for call in model.embeddings] == [SHIPPING["turns"]]


def test_the_baseline_lists_what_got_worse_and_fails(model, questions):
    model.reply = answers(it="You have 30 days.", free="No idea.")
    file = questions(RETURNS, SHIPPING)
    Path("before.jsonl").write_text(deskwren("eval", file, "--json").stdout)
    assert "0 worse, 0 better, 2 the same" in deskwren("eval", file, "--baseline", "before.jsonl").stdout

    model.reply = answers(it="Ask me later.", free="Over $65.", new="Yes.")
    deskwren("articles", "remove", "returns.md")
    file = questions({"turns": ["Anything new?"]}, SHIPPING, RETURNS)
    done = deskwren("eval", file, "--json", "--baseline", "before.jsonl", fails=True, COLUMNS="100")
    assert len(done.stdout.splitlines()) == 3
    summary, _, listed = done.stderr.partition("Against the baseline: ")[2].partition("\n")
    assert summary == "1 worse, 1 better, 0 the same. Not in the baseline: 1."
    for words in (
        "Can I return it?",
        "evidence is no longer shown",
        "no longer right",
        "Before: You have 30",
    ):
        assert words in listed
    assert "shipping" not in listed

    other = questions({"turns": ["Something else?"]})
    assert "none of these" in deskwren("eval", other, "--baseline", "before.jsonl", fails=True).stderr


def test_handing_over_is_worse_unless_the_question_is_unanswerable(model, questions):
    file = questions({"turns": ["Is it kosher?"], "kind": "unanswerable"}, {"turns": ["Do you wrap?"]})
    model.reply = answers(kosher="No idea. [STAFF]", wrap="Yes.")
    Path("before.jsonl").write_text(deskwren("eval", file, "--json").stdout)
    model.reply = answers(kosher="Yes.", wrap="No idea. [STAFF]")
    out = deskwren("eval", file, "--baseline", "before.jsonl", fails=True).stdout
    assert out.index("it no longer hands over") < out.index("it now hands over")


def test_the_table_fits_80_columns_and_shows_text_as_text(model, questions):
    model.reply = answers(free="Over $65 [/bold] \x1b[2J" + "very " * 100, 运费="请问" * 80)
    file = questions(SHIPPING | {"kind": "[red]a kind with a long name"}, {"turns": ["运费?"], "answer": 65})
    done = deskwren("eval", file, COLUMNS="80", DESKWREN_PRICE_IN="1")
    assert max(map(cell_len, done.stdout.splitlines())) <= 80
    assert "\x1b" not in done.stdout
    for words in (
        "[/bold]",
        "[red]",
        "right",
        "wrong",
        "Expected: 65",
        "evidence shown",
        "1/2",
        "Cost: 0.00",
    ):
        assert words in done.stdout
    assert "2/2  wrong" in done.stderr
