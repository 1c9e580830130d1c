import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskwren.text.sanitize import one_line, printable, storable
from deskwren.text.splitting import head, pieces, utf16_length


@pytest.mark.parametrize(
    ("text", "stored"),
    [("a\0b", "ab"), ("a\ud83db", "a\ufffdb"), ("\ud83d\ude00", "😀"), ("李明 👩‍🍳\n", "李明 👩‍🍳\n")],
)
def test_only_what_a_database_refuses_is_changed(text, stored):
    assert storable(text) == stored


@pytest.mark.parametrize(
    ("text", "limit", "start"),
    [
        ("It fits.", 8, "It fits."),
        ("One paragraph.\n\nTwo. And a third.", 24, "One paragraph.\n\n"),
        ("It is broken. Please send another.", 24, "It is broken. "),
        ("台灯还没发货。请帮我查一下", 10, "台灯还没发货。"),
        ("no full stop in sight", 15, "no full stop "),
        ("x" * 30, 7, "x" * 7),
    ],
)
def test_text_is_cut_where_a_reader_would_pause(text, limit, start):
    assert head(text, limit) == start


@settings(deadline=None, database=None)
@given(st.text("ab .\n。😀", max_size=120), st.integers(2, 40))
def test_pieces_each_fit_and_join_to_the_whole(text, limit):
    parts = pieces(text, limit, utf16_length)
    assert "".join(parts) == text
    assert all(0 < len(part.encode("utf-16-le")) <= 2 * limit for part in parts)


def test_one_line_removes_every_kind_of_break():
    assert one_line(" a\r\nb\u2028c\td ") == "a b c d"


def test_control_characters_cannot_reach_a_terminal():
    assert printable("\x1b[2Ja\rb\x9b\r\n\tc") == "\ufffd[2Ja\ufffdb\ufffd\n\tc"
