import io

import pytest

from deskwren.parsing.files import NotText, Undecodable, UnreadableFile, detect_encoding, open_text, read_text

WESTERN = "Café Müller, Köln\nDon’t quote prices in €.\n"
CHINESE = "你是一位厨师，请简短回答。\n不知道就说不知道。\n"
POLISH = "Dzień dobry, gdzie jest moja przesyłka? Proszę o wiadomość, chcę zwrócić książkę.\n"
RUSSIAN = "Здравствуйте, где мой заказ? Посылка так и не пришла.\n"


def opened(data, encoding=None):
    with open_text(io.BytesIO(data), encoding) as text:
        return text.read(), text.encoding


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
        *((f"SHOP={name}", "cp1252") for name in ("Café", "Süß", "Promoções", "Ääni")),
        ("SHOP=Süß", "utf-8"),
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
    assert detect_encoding(io.BytesIO(CHINESE.encode()[:10])) == "utf-8"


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


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Café Müller", "cp1252"), ("Größe", "cp1252"), ("Цветы", "cp1251"), ("茶馆", "gbk"), ("花店", "big5")],
)
def test_one_name_among_many_settings_is_read(tmp_path, name, encoding):
    text = "# Say what the setting below is for.\n" * 600 + f"DESKWREN_SHOP_NAME={name}\n"
    assert read(tmp_path, text.encode(encoding), max_bytes=100_000) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (POLISH, "cp1250"),
        ("Łucja Jaśkiewicz: dziękuję, przesyłka została wysłana w piątek, już późno.\n", "cp1250"),
        (POLISH, "utf-8"),
        (RUSSIAN, "koi8-r"),
        ("Καλημέρα, πού είναι η παραγγελία μου; Άργησε πολύ.\n", "cp1253"),
        ("안녕하세요, 주문한 물건이 아직 도착하지 않았습니다.\n", "cp949"),
    ],
)
@pytest.mark.parametrize("rows_above", [0, 1000, 50_000])
def test_the_encoding_is_named_however_late_it_shows(text, encoding, rows_above):
    text = "1001,paid,sam@example.org,12.50\n" * rows_above + text
    assert opened(text.encode(encoding)) == (text, encoding)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "cp1252") for name in ("Café Müller", "Thé à la menthe", "Açaí", "La Niña", "£5 Store")),
        ("Ромашка", "cp1251"),
        ("茶叶店", "gb18030"),
    ],
)
def test_a_short_name_in_a_released_settings_file_reads_as_it_did(tmp_path, name, encoding):
    text = f"OPENAI_API_KEY=sk-abc123\nDESKWREN_SHOP_NAME={name}\n"
    assert read(tmp_path, text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("start", ["\r\n", "\n", " ", "你好\r\n", "你上\n"])
def test_utf16_with_no_byte_order_mark_may_start_with_any_line(tmp_path, start, encoding):
    data, text = (start + WESTERN).encode(encoding), (start + WESTERN).replace("\r", "")
    assert opened(data) == (text, encoding)
    assert read(tmp_path, data) == text


@pytest.mark.parametrize("start", ["BMW", "OTTO", "ID3"])
def test_a_text_may_start_like_a_binary_format(start):
    assert opened(f"{start}\nGrüße\n".encode())[0] == f"{start}\nGrüße\n"


@pytest.mark.parametrize(
    ("typed", "used"), [("UTF8", "utf-8"), ("utf-16le", "utf-16-le"), ("UTF-16", "utf-16")]
)
def test_a_named_encoding_leaves_no_byte_order_mark(typed, used):
    marked = "Zoë" if used == "utf-16" else "\ufeffZoë"
    assert opened(marked.encode(used), typed) == ("Zoë", used)


@pytest.mark.parametrize("name", ["polish", "base64", "rot13", "undefined", "a\0"])
def test_a_name_that_is_no_text_encoding_is_refused(name):
    with pytest.raises(UnreadableFile, match="is not an encoding"):
        opened(b"Hi", name)


@pytest.mark.parametrize(
    ("data", "encoding"),
    [(RUSSIAN.encode() * 9000 + b"\xff\n", None), (b"Zo\xeb!", "utf-8"), (b"a\0", "utf-16")],
    ids=["late", "named", "no mark"],
)
def test_bytes_that_do_not_decode_name_the_remedy(data, encoding):
    with pytest.raises(Undecodable, match="--encoding"):
        opened(data, encoding)


@pytest.mark.parametrize("control", ["\x1b[0m", "\x0c", "\x1a"])
def test_a_stray_control_character_leaves_a_file_text(tmp_path, control):
    text = f"Where is my order?\nIt left today.\n{control}"
    assert opened(text.encode())[0] == read(tmp_path, text.encode()) == text


def test_media_is_not_text():
    with pytest.raises(NotText):
        opened(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
