import json
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from deskwren.config.settings import Settings
from deskwren.knowledge.articles import ArticleError, add_articles, loader, remove_articles
from deskwren.knowledge.search import writer
from deskwren.knowledge.search.fit import KnowledgeShare
from deskwren.knowledge.search.index import passages_of
from deskwren.knowledge.search.records import Passage
from deskwren.llm.tokens import estimate, load_counter
from tests.harness import deskwren
from tests.harness.knowledge import search

RETURNS = "# Returns\n\nSend it back to the café within 30 days.\n"


def saved(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def found(store, question):
    with store.reading() as tx:
        return search(tx, question)


def sources(store):
    with store.reading() as tx:
        return [one.source for one in tx.articles.listed()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", RETURNS),
        ("a.md", RETURNS.replace("back", "\x1b[32mback\x1b[0m")),
        ("a.MD", RETURNS.replace("\n", "\r\n").encode("utf-16")),
        ("a.md", RETURNS.replace("é", "e\u0301")),
        ("a.md", "Returns\n=======\nSend it **back** to the [café](/cafe) within 30 days.<!-- staff: 40 -->"),
        ("a.md", "---\ntitle: 'Returns'\ndraft: false\n---\nSend it back to the caf&eacute; within 30 days."),
        ("a.txt", RETURNS.removeprefix("# ").encode("cp1252")),
        ("a.txt", "Q: Returns\nA: Send it back to the café within 30 days."),
        ("a.csv", "Our FAQ\n\nAnswer;Question\nSend it back to the café within 30 days.;Returns\n"),
        ("a.csv", "title,body\nReturns,<p>Send it back to the café within 30 days.</p>\n"),
        (
            "a.html",
            "<title>Tea shop</title><nav>Home<nav>Back</nav></nav><header>Log in</header><h1>Returns</h1>"
            "<script>back()</script><p>Send it back to the café within 30 days.</p><footer>©</footer>",
        ),
    ],
)
def test_each_format_gives_the_same_passage(store, name, content):
    add_articles(store, [saved(name, content)])
    assert found(store, "send back") == [Passage(name, "Returns", "Send it back to the café within 30 days.")]


def test_a_page_keeps_its_questions_steps_and_links(store):
    steps = "<ol><li>Pack it</li><li>Print a <a href='https://example.org/l'>label</a></li></ol>"
    add_articles(store, [saved("a.htm", f"<h1>Help</h1><details><summary>Swaps?</summary>{steps}</details>")])
    text = "1. Pack it\n2. Print a label (https://example.org/l)"
    assert found(store, "swap") == [Passage("a.htm", "Help › Swaps?", text)]


def test_each_row_is_an_article_and_a_half_row_is_reported(store):
    table = saved(
        "faq.csv", "问题,答案\n可以退货吗,七天内可以退货\n退货运费谁出,买家承担\n有发票吗,\n".encode("gbk")
    )
    assert add_articles(store, [table]).lines() == [
        "Added 2 articles from 1 file.",
        "Skipped: faq.csv, row 4 lacks a question or an answer.",
        "Read as gb18030: faq.csv.",
        "Columns of faq.csv: question = 问题, answer = 答案.",
    ]
    assert [one.text for one in found(store, "退货运费")] == ["买家承担", "七天内可以退货"]


@pytest.mark.parametrize(
    "sentence", ["Dry it flat in the shade. ", "请放在阴凉处平铺晾干。", "- Dry it flat.\n"]
)
def test_long_text_is_cut_between_sentences_and_nothing_is_lost(sentence):
    passages = passages_of(sentence * 300)
    assert sum(passage.count(sentence.strip()) for passage in passages) == 300
    assert max(map(estimate, passages)) <= 250


PARAGRAPHS = [
    "You may send back any unused lamp within 30 days of delivery, as long as it is still in its own box "
    "and has all of its screws, bulbs and papers.",
    "Once the parcel has reached our workshop, we pay the refund within 9 business days to the card or "
    "account with which the order was first paid for.",
]


def test_each_paragraph_is_a_passage():
    assert passages_of("\n\n".join(PARAGRAPHS)) == PARAGRAPHS


@pytest.mark.parametrize(
    "text",
    [
        f"{PARAGRAPHS[0]}\n\nBulbs are excepted.",
        f"{PARAGRAPHS[0]}\n\nWhen do I get my money?\n\n{PARAGRAPHS[1]}",
        f"{PARAGRAPHS[0]} Then:\n\n{PARAGRAPHS[1]}",
        f"{PARAGRAPHS[0]}\n\nRefunds\n\n{PARAGRAPHS[1]}",
        f"1. {PARAGRAPHS[0]}\n\n2. {PARAGRAPHS[1]}",
    ],
)
def test_a_short_paragraph_or_a_list_stays_with_its_neighbour(text):
    assert passages_of(text) == [text]


def test_a_paragraph_is_quoted_with_its_section_which_the_prefix_titles_once(store):
    section = "\n\n".join(PARAGRAPHS)
    add_articles(store, [saved("a.md", f"# Returns\n\n{section}"), saved("b.md", "# Gifts\n\nWe wrap.")])
    assert [one.text for one in found(store, "when do you pay the refund?")] == [section]
    with store.reading() as tx:
        passages = tx.articles.live_passages()
    settings = Settings()
    fit = KnowledgeShare(settings, load_counter(settings)).fit(passages)
    assert fit.everything
    assert fit.records == ("Returns: " + "\n".join(PARAGRAPHS), "Gifts: We wrap.")


def test_each_part_of_a_long_table_has_its_header():
    passages = passages_of("| Zone | Price |\n" + "| Highlands | 12 |\n" * 200)
    assert len(passages) > 1
    assert {passage.split("\n")[0] for passage in passages} == {"| Zone | Price |"}


def test_adding_again_replaces_and_removing_leaves_no_term(store):
    add_articles(store, [saved("a.md", RETURNS), saved("b.md", "Send a letter.")])
    report = add_articles(store, [saved("a.md", "# Returns\nSend it by courier.")])
    assert report.lines()[0] == "Added 1 article from 1 file, in place of 1 earlier article."
    assert found(store, "café") == []
    with pytest.raises(ArticleError, match="No article is from c"):
        remove_articles(store, ["a.md", "c.md"])
    assert remove_articles(store, ["a.md"]) == "Removed 1 article."
    with store.reading() as tx:
        assert tx.articles.frequencies(["send", "courier", "cafe"]) == {"send": 1}


def test_a_folder_and_its_zip_give_the_same_sources(store):
    files = {"help/a.md": RETURNS, "help/more/b.txt": "Open daily.", "help/logo.png": "x", "help/.c.md": "x"}
    with ZipFile("help.zip", "w", ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.write(saved(name, text))
    assert "logo.png" in add_articles(store, ["help"]).skipped[0]
    assert add_articles(store, ["help.zip"]).replaced == 2
    assert sources(store) == ["a.md", "more/b.txt"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("b.md", " \n", "is empty"),
        ("b.md", "# Only a title", "no text"),
        ("b.odt", "PK", "not Markdown"),
        ("b.txt", "{\\rtf1 Hello}", "not a text file"),
        ("b.csv", "order,total\n1,2\n", "no question and answer columns .it has: order, total"),
        ("b.csv", 'question,answer\nWhy?,"Because\nHow?,So\n', "row 2: a quote"),
        ("b.csv", "question,answer\n", "no row with both"),
        pytest.param("b.md", "word " * 100_001, "split it", id="too long"),
        ("b.zip", b"PK\3\4cut", "damaged"),
        ("other/a.md", "Different.", "Two different files"),
        pytest.param("b.md", "word " * 300, "over 1,000 bytes", id="too much"),
    ],
)
def test_a_failed_load_names_the_cause_and_changes_nothing(store, monkeypatch, name, content, cause):
    monkeypatch.setattr(loader, "MAX_LOAD_BYTES", 1000)
    add_articles(store, [saved("a.md", RETURNS)])
    with pytest.raises(ArticleError, match=cause):
        add_articles(store, [saved("a.md", "New text."), saved(name, content)])
    assert [one.title for one in found(store, "café")] == ["Returns"]
    assert sources(store) == ["a.md"]


def test_a_load_that_is_stopped_halfway_shows_nothing_and_is_swept_up(store, clock, monkeypatch):
    add_articles(store, [saved("a.md", RETURNS)])
    index = writer.indexed

    def stopping(article):
        if article.title == "b":
            raise KeyboardInterrupt
        return index(article)

    monkeypatch.setattr(writer, "_TRANSACTION_SECONDS", 0)
    monkeypatch.setattr(writer, "indexed", stopping)
    with pytest.raises(KeyboardInterrupt):
        add_articles(store, [saved("a.md", "By courier."), saved("b.md", "By post.")])
    assert [one.title for one in found(store, "café courier")] == ["Returns"]
    assert sources(store) == ["a.md"]
    clock.advance(days=2)
    add_articles(store, [saved("c.md", "By hand.")])
    with store.reading() as tx:
        assert tx.articles.frequencies(["courier"]) == {}


def test_the_commands_add_list_search_and_remove(database_url):
    assert "no file or folder" in deskwren("articles", "add", "nowhere", fails=True).stderr
    deskwren("articles", "add", saved("help/a.md", RETURNS).parent)
    assert deskwren("articles", "list").stdout == "a.md  Returns\n"
    assert deskwren("articles", "search", "returns").stdout.startswith("1. Returns (a.md)\n")
    lines = deskwren("articles", "search", "--json", "-", stdin="café?\n\nzebra\n").stdout.splitlines()
    assert [[one["source"] for one in json.loads(line)] for line in lines] == [["a.md"], [], []]
    assert deskwren("articles", "remove", "a.md").stdout == "Removed 1 article.\n"


@pytest.mark.parametrize(
    ("encoding", "title", "text"),
    [
        ("cp1250", "Zwroty", "Towar można zwrócić w ciągu trzydziestu dni. Pieniądze oddajemy w środę."),
        ("cp1253", "Επιστροφές", "Μπορείτε να επιστρέψετε το προϊόν μέσα σε τριάντα ημέρες."),
        ("cp949", "반품", "상품을 받은 날부터 삼십 일 안에 반품할 수 있습니다."),
        ("koi8-r", "Возврат", "Товар можно вернуть в течение тридцати дней."),
    ],
)
def test_older_encodings_are_read_and_named(store, encoding, title, text):
    report = add_articles(store, [saved("a.md", f"# {title}\n{text}\n".encode(encoding))])
    assert found(store, title) == [Passage("a.md", title, text)]
    assert report.lines()[1] == f"Read as {encoding}: a.md."


def test_the_command_takes_an_encoding(store):
    saved("a.md", "# Mugs\nĄž\n".encode("iso8859-4"))
    assert "not valid utf-8" in deskwren("articles", "add", "a.md", "--encoding", "utf8", fails=True).stderr
    assert "Read as iso8859-4" in deskwren("articles", "add", "a.md", "--encoding", "iso8859-4").stdout
    assert found(store, "mugs")[0].text == "Ąž"


def test_a_long_article_is_stored_and_erased_in_parts(store, monkeypatch):
    monkeypatch.setattr(writer, "_TRANSACTION_SECONDS", 0)
    add_articles(store, [saved("b.md", "Send a letter.")])
    add_articles(store, [saved("a.md", "".join(f"## Zone {n}\nSend by van{n}.\n" for n in range(35)))])
    assert [found(store, f"van{n}")[0].title for n in (0, 34)] == ["a › Zone 0", "a › Zone 34"]
    remove_articles(store, ["a.md"])
    with store.reading() as tx:
        assert tx.articles.frequencies(["send", "zone", "van0"]) == {"send": 1}
        assert len(tx.articles.live_passages()) == 1
