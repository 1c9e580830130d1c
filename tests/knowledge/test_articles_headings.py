"""The headings of accordions and other pages, and questions that repeat a heading."""

from pathlib import Path

import pytest

from deskwren.knowledge.articles import add_articles
from deskwren.knowledge.search.records import Passage
from tests.harness.knowledge import relevant_passages, search

ASKED = "Can I swap a mug?"
ANSWER = "<p>Within a month.</p>"


def add(store, name, text):
    Path(name).write_text(text, encoding="utf-8")
    add_articles(store, [name])


def titles(store, question, look_up=search):
    with store.reading() as tx:
        return [one.title for one in look_up(tx, question)]


@pytest.mark.parametrize(
    "entry",
    [
        f"<details><summary><h3>{ASKED}</h3></summary>{ANSWER}</details>",
        f"<details><summary><div><svg><title>Up</title></svg><h2>{ASKED}</h2></div><b>+</b></summary>{ANSWER}",
        f"<details><summary>{ASKED}<i class=material-icons>expand_more</i></summary>{ANSWER}</details>",
        f"<details><summary>▶ Can I<br>swap a <b>mug</b>? <span>+</span></summary>{ANSWER}</details>",
        f"<h2 class=accordion-header><button>{ASKED}<span aria-hidden=true>v</span></button></h2>{ANSWER}",
        f"<h2><button><span class=has-icon>{ASKED}</span><i class=sr-only>Open</i></button></h2>{ANSWER}",
        f"<button aria-expanded=false>{ASKED}</button><div hidden aria-hidden=true>{ANSWER}</div>",
        f"<input type=checkbox id=a><label for=a>{ASKED}</label>{ANSWER}",
        f"<div class=accordion-header><div role=button><p>{ASKED}</p></div>{ANSWER}</div>",
        f"<div role=heading aria-level=2>{ASKED}</div>{ANSWER}",
        f"<h2>{ASKED}<a class=headerlink href='https://example.org/#swap'>¶</a></h2>{ANSWER}",
        f"<h2><a href='#swap'>#</a>{ASKED}\u200b <button>Copy link</button></h2>{ANSWER}",
        f"<dl><dt><h3><a href='#swap'>{ASKED}</a></h3></dt><dd>{ANSWER}</dd></dl>",
        f"<ol><li><h3>{ASKED}</h3>{ANSWER}</li></ol>",
    ],
)
def test_an_accordions_question_is_a_clean_title(store, entry):
    add(store, "faq.html", f"<h1>Help</h1>{entry}")
    with store.reading() as tx:
        assert search(tx, "swap") == [Passage("faq.html", f"Help › {ASKED}", "Within a month.")]
        assert len(tx.articles.live_passages()) == 1


@pytest.mark.parametrize(
    "entry",
    [
        f"<details>\n<summary><b>{ASKED}</b></summary>\n\nWithin a month.\n</details>",
        f"<details><summary><h3>{ASKED}</h3></summary>Within a month.</details>",
        f"## {ASKED} {{#swap}}\nWithin a month.",
        f'## <a name="swap"></a>{ASKED} [¶](#swap)\nWithin a month.',
    ],
)
def test_so_is_one_in_markdown(store, entry):
    add(store, "faq.md", f"# Help\n\n{entry}")
    with store.reading() as tx:
        assert search(tx, "swap") == [Passage("faq.md", f"Help › {ASKED}", "Within a month.")]


def test_a_heading_keeps_its_own_signs_and_an_answer_its_question(store):
    add(
        store,
        "a.html",
        f"<h1>Help</h1><details><summary>Toys for 3+</summary><h2>Mugs</h2>{ANSWER}</details>",
    )
    assert titles(store, "month") == ["Help › Toys for 3+ › Mugs"]


@pytest.mark.parametrize("look_up", [search, relevant_passages])
@pytest.mark.parametrize(
    ("question", "heading"),
    [
        ("how much is delivery", "2. How much is delivery?"),
        ("Hi there! HOW MUCH IS DELIVERY??", "2. How much is delivery?"),
        ("Who are you?", "Who are you?"),
    ],
)
def test_a_question_that_is_a_heading_ranks_first(store, look_up, question, heading):
    sections = {
        "1. Delivery": "Delivery is by van. Delivery takes much of a week, and delivery is insured.",
        "2. How much is delivery?": "Four euros.",
        "Who are you?": "Two potters.",
    }
    add(store, "a.md", "# Help\n" + "".join(f"## {name}\n{text}\n" for name, text in sections.items()))
    assert titles(store, question, look_up)[0] == f"Help › {heading}"
