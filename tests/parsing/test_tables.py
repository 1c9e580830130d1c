import io

import pytest

from deskwren.parsing import tables
from deskwren.parsing.tables import NoHeader, TableError, read_table

NAMES = {"order": ["order number", "número"], "note": ["note"]}


def rows(text):
    table = read_table(io.StringIO(text), NAMES, lambda found: "order" in found)
    return [(row["order"], row["note"]) for row in table.rows]


@pytest.mark.parametrize(
    "text",
    [
        'order number,note\n0041,"a, b; c"\n7,\n',
        '\ufeffORDER_NUMBER;Note\r\n0041;"a, b; c"\r\n7\r\n',
        "Note\tNumero\na, b; c\t0041\n\t7",
        "sep=^\norderNumber^note\n0041^a, b; c^^\n7^\n",
        'Order number\nOrders, May\n\n Order Number , note\n,\n0041, "a, b; c"\n\n7,\n,\n',
        "order number|note\n0041|a, b; c\norder number|note\n7|\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert rows(text) == [("0041", "a, b; c"), ("7", "")]


def test_cells_keep_quotes_and_line_breaks_and_may_be_large():
    large = "word\n" * 100_000 + "end"
    text = f'order number,note\n1,"say ""hi"""\n2,a 5" nail\n3,"{large}" \n4,last\n'
    assert rows(text) == [("1", 'say "hi"'), ("2", 'a 5" nail'), ("3", large), ("4", "last")]


@pytest.mark.parametrize(
    ("body", "cause"),
    [('2,"open\n3,x\n', "quote"), ('2,"open\n3,"x"\n', "quote"), ("2,a,b\n", "3 cells under 2")],
)
def test_a_row_that_would_be_misread_is_named(body, cause):
    with pytest.raises(TableError, match=f"row 4: .*{cause}"):
        rows(f'Title\norder number,note\n1,"two\nlines"\n{body}')


def test_an_endless_row_is_refused(monkeypatch):
    monkeypatch.setattr(tables, "MAX_LINE_CHARACTERS", 100)
    with pytest.raises(TableError, match="row 2: it is over 100"):
        rows("order number,note\n1," + "x" * 200)


def test_unknown_headers_are_handed_back():
    with pytest.raises(NoHeader) as caught:
        rows("Title\nRef;Remark\n1;x\n")
    assert caught.value.headers == ["Ref", "Remark"]
