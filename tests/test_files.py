import pytest

from deskwren.files import UnreadableFile, encoding_of, read_text

WESTERN = "Café Müller, Köln\nDon’t quote prices in €.\n"
CHINESE = "你是一位厨师，请简短回答。\n不知道就说不知道。\n"


def read(tmp_path, data, max_bytes=1000):
    path = tmp_path / "file.txt"
    path.write_bytes(data)
    return read_text(path, max_bytes)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((WESTERN, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        *((CHINESE, name) for name in ("utf-8", "utf-16", "gbk")),
        (WESTERN, "cp1252"),
        ("SHOP=Café", "cp1252"),
        ("SHOP=茶馆\n", "gbk"),
        ("你是一位客服，請簡短回答顧客的問題。", "big5"),
        ("Вы помощник магазина, и вы отвечаете кратко.", "cp1251"),
        ("SHOP=Мода\n", "cp1251"),
    ],
)
def test_a_file_reads_the_same_in_any_usual_encoding(tmp_path, text, encoding):
    assert read(tmp_path, text.encode(encoding)) == text


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_line_ends_become_newlines(tmp_path, line_end):
    assert read(tmp_path, b"one" + line_end + b"two") == "one\ntwo"


def test_a_sample_cut_inside_a_character_is_still_utf8():
    assert encoding_of(CHINESE.encode()[:10]) == "utf-8"


@pytest.mark.parametrize(
    "data", [b"PK\x03\x04\x14\0\0\0\0\0\x08word/document.xml", rb"{\rtf1\ansi Be brief.}", b"%PDF-1.7\n"]
)
def test_a_document_that_is_not_plain_text_is_refused(tmp_path, data):
    with pytest.raises(UnreadableFile, match="save it as plain text"):
        read(tmp_path, data)


def test_the_size_limit_is_exact(tmp_path):
    assert read(tmp_path, b"x" * 10, max_bytes=10) == "x" * 10
    with pytest.raises(UnreadableFile, match="limit of 10 bytes"):
        read(tmp_path, b"x" * 11, max_bytes=10)


@pytest.mark.parametrize("name", ["missing.txt", "."])
def test_a_path_that_is_no_file_is_named(tmp_path, name):
    with pytest.raises(UnreadableFile, match="check the path") as raised:
        read_text(tmp_path / name, 10)
    assert str(tmp_path / name) in str(raised.value)
