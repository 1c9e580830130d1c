"""PDF and Word files, folders that hold private files, and second copies of a file."""

import os

import pytest

from deskwren.knowledge.articles import ArticleError, add_articles
from deskwren.parsing.documents import UnreadableDocument, read_document
from tests.harness.documents import SCAN, at, docx, paragraph, pdf, table
from tests.knowledge.test_articles_files import RETURNS, saved, sources

PRICES = "# Prices\n\nA wheel is trued for £15.\nA full service is £60.\nBrake pads are fitted for £12.\n"


def passages(store):
    with store.reading() as tx:
        return [(one.title, one.text) for one in tx.articles.live_passages()]


def test_a_pdf_keeps_its_headings_sentences_and_tables_and_has_its_header_once(store):
    def page(number, *parts):
        return (
            at(72, 810, "Wren Cycles, 01632 960123", size=9)
            + "".join(parts)
            + at(280, 30, f"Page {number} of 3")
        )

    first = page(
        1,
        at(72, 740, "Terms", size=20),
        at(72, 700, "Returns", size=14),
        at(
            72,
            680,
            "You may send back any bicycle that is unridden and in its orig-",
            "inal box, for any reason at all, as long as it reaches us within",
            "30 days.",
        ),
        at(72, 630, "• Helmets are final sale", "• Pedals are not"),
        at(72, 120, "We pay the refund to the card that you used, within five"),
    )
    second = page(
        2,
        at(72, 720, "working days."),
        at(72, 690, "Delivery", bold=True),
        at(72, 660, "Zone") + at(220, 660, "Price") + at(320, 660, "Time"),
        at(72, 640, "Highlands and", "Islands") + at(220, 640, "£12.50") + at(320, 640, "Up to five", "days"),
        at(72, 605, "Norway") + at(320, 605, "Ask us"),
    )
    report = add_articles(store, [saved("terms.PDF", pdf(first, second, SCAN))])
    assert report.lines()[1:] == ["Skipped: terms.PDF, page 3: scanned, with no text to read."]
    assert passages(store) == [
        ("Terms", "Wren Cycles, 01632 960123"),
        (
            "Terms › Returns",
            "You may send back any bicycle that is unridden and in its original box, for any reason at all, "
            "as long as it reaches us within 30 days.\n\n- Helmets are final sale\n- Pedals are not\n\n"
            "We pay the refund to the card that you used, within five working days.",
        ),
        (
            "Terms › Returns › Delivery",
            "Zone | Price | Time\nHighlands and Islands | £12.50 | Up to five days\nNorway | – | Ask us",
        ),
    ]


def test_two_columns_are_read_one_after_the_other(store):
    left, right = ([f"{side} rule {number}." for number in range(10)] for side in ("Left", "Right"))
    add_articles(store, [saved("a.pdf", pdf(at(72, 700, *left) + at(320, 700, *right)))])
    assert passages(store)[0][1].split("\n\n") == left + right


def test_a_word_file_keeps_its_headings_and_merged_cells(store):
    content = docx(
        paragraph("Help", "Title"),
        paragraph("Delivery 2", "toc 1"),
        paragraph("Delivery", "heading 1"),
        table(["Zone", "Speed", "Price"], ["EU", "Slow", "€5"], [None, "Fast", "€9"]),
        paragraph("Do you wrap gifts?", run="<w:b/>"),
        paragraph("Yes, for €1.", run="<w:strike/>"),
        paragraph("Yes, for &lt;€2."),
    )
    add_articles(store, [saved("a.docx", content)])
    assert passages(store) == [
        ("Help › Delivery", "Zone | Speed | Price\nEU | Slow | €5\nEU | Fast | €9"),
        ("Help › Delivery › Do you wrap gifts?", "Yes, for <€2."),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf(SCAN + at(400, 20, "Scanned with an app")), "is scanned"),
        ("a.pdf", pdf(at(72, 700, "Secret"), locked=True), "is locked"),
        ("a.pdf", pdf(at(72, 700, "Cut"))[:90], "is damaged"),
        ("a.pdf", pdf(*[""] * 201), "has 201 pages"),
        ("a.pdf", bytes(10_000_001), "is over the limit"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "is locked"),
        ("a.docx", docx("<w:p>"), "is damaged"),
        ("a.docx", docx(" " * 10_000_001), "has over 10,000,000 bytes"),
        ("a.docx", docx(table(["Customer", "Phone"], ["Ana", "07400 123456"])), "holds a table of orders"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refused_document_gets_its_cause_and_changes_nothing(store, name, content, cause):
    add_articles(store, [saved("a.md", RETURNS)])
    with pytest.raises(ArticleError, match=f"{name} {cause}"):
        add_articles(store, [saved(name, content)])
    assert sources(store) == ["a.md"]


def test_a_conversion_is_stopped_at_its_deadline():
    with pytest.raises(UnreadableDocument, match="takes over"):
        read_document(pdf(at(72, 700, "Hello")), ".pdf", seconds=0.001)


def test_a_folder_lists_what_it_took_and_its_documents_need_the_flag(store):
    saved("help/a.md", RETURNS)
    saved("help/b.docx", docx(paragraph("We open at nine.")))
    saved("help/c.xlsx", b"cut")
    saved("help/orders.csv", "Order number,Email,Title,Description\n1042,ana@example.org,Lamp,Red\n")
    _, took, left, refused, _ = add_articles(store, ["help"]).lines()
    assert took == "Took a.md"
    assert left.startswith("Skipped: b.docx, c.xlsx: ")
    assert "--documents" in left
    assert refused.startswith("Skipped: orders.csv holds a table of orders or customers")
    assert add_articles(store, ["help"], documents=True).taken == sources(store) == ["a.md", "b.docx"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "order-id\tbuyer-name\tproduct-name\n203-1234567-1\tAna Ruiz\tLamp\n"),
        ("a.csv", "Subject;Body;Email\nLate;Where is it?;ana@example.org\nHi;Broken;bo@example.com\n"),
        ("a.csv", "Vorname,Nachname,Anschrift\nAna,Ruiz,Hauptstr. 1\n"),
        (
            "a.md",
            "# VIPs\n\n| Name | Email |\n|---|---|\n| Ana | ana@example.org |\n| Bo | bo@example.org |\n",
        ),
        ("a.txt", "".join(f"Ana {number}, ana@example{number}.org\n" for number in range(9))),
    ],
)
def test_customers_data_never_becomes_an_article(store, name, content):
    with pytest.raises(ArticleError, match="orders or customers"):
        add_articles(store, [saved(name, content)])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Order,Question,Answer,Status\n100,Open?,Daily,published\n"),
        ("a.md", "| Team | Email |\n|---|---|\n| Sales | sales@example.org |\n| Help | help@example.org |\n"),
        ("a.md", "| Name | Address | Phone |\n|---|---|---|\n| Leeds shop | 1 High St | 0113 496 0000 |\n"),
        ("a.md", "| Order total | Delivery |\n|---|---|\n| 100 | Free |\n"),
    ],
)
def test_the_shops_own_tables_are_taken(store, name, content):
    assert add_articles(store, [saved(name, content)]).articles == 1


@pytest.mark.parametrize("name", ["prices (1).md", "Copy of prices.md", "prices_2027_final.txt"])
def test_a_new_version_under_a_copys_name_replaces_the_old(store, name):
    add_articles(store, [saved("prices.md", PRICES)])
    report = add_articles(store, [saved(name, PRICES.replace("60", "65"))])
    assert f"{name} largely repeats prices.md, and replaces it as the newer version." in report.lines()
    assert sources(store) == [name]


def test_of_two_versions_in_a_folder_the_later_saved_is_taken(store):
    os.utime(saved("help/prices (1).md", PRICES), (0, 0))
    saved("help/prices.md", PRICES.replace("60", "65"))
    assert add_articles(store, ["help"]).taken == sources(store) == ["prices.md"]


def test_of_two_price_lists_in_a_folder_the_later_saved_stands(store):
    os.utime(saved("help/prices.csv", "Name,Price\nMug,12.00\n"), (0, 0))
    saved("help/prices (1).csv", "Name,Price\nMug,14.00\n")
    add_articles(store, ["help"])
    assert "14.00" in str(passages(store))
    assert "12.00" not in str(passages(store))


def test_a_repeat_under_another_name_is_kept_with_a_warning(store):
    add_articles(store, [saved("zone-1.md", PRICES), saved("zone-2 (1).md", RETURNS)])
    report = add_articles(store, [saved("zone-2.md", PRICES.replace("60", "65"))])
    assert report.notes[0].startswith("Warning: zone-2.md largely repeats zone-1.md")
    assert len(sources(store)) == 3


@pytest.mark.parametrize(
    ("run", "shown"),
    [
        ("<w:vanish/>", False),
        ('<w:b/><w:strike w:val="false"/><w:vanish w:val="true"/>', False),
        ("<w:dstrike/>", False),
        ('<w:dstrike w:val="false"/><w:vanish w:val="0"/>', True),
        ("<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>", True),
    ],
)
def test_words_hidden_text_is_left_out(run, shown):
    data = docx(paragraph("A fitting is $40."), paragraph("Staff may go down to $25.", run=run))
    assert ("$25" in read_document(data, ".docx").html) == shown


@pytest.mark.parametrize(
    "log",
    [
        "21/03/2025, 09:14 - Lena Vogt: Order 2023ABCD is late\n21/03/2025, 09:20 - Tea Shop: Let me look.",
        "[3/21/25, 9:14:05\u202fAM] Lena: It is late\r\nvery late\r\n[3/21/25, 9:20:05 AM] Oak & Co: Sorry!",
        "2025/3/21 上午9:14 - 李明：订单还没到\n2025/3/21 上午9:20 - 客服：马上查",
        '<html><div class="message default clearfix" id="message1">Order 2023ABCD is late</div></html>',
    ],
)
def test_a_chat_export_never_becomes_an_article(store, log):
    saved("help/a.md", RETURNS)
    saved("help/chat.txt", log)
    assert "import-transcript" in "".join(add_articles(store, ["help"]).lines())
    assert sources(store) == ["a.md"]


def test_a_programme_of_events_is_no_chat_export(store):
    saved("events.txt", "Events\n21/03/2027, 10:00 - Workshop: Matcha\n21/03/2027, 14:45 - Tasting: Oolong")
    add_articles(store, ["events.txt"])
    assert sources(store) == ["events.txt"]
