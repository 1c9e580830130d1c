from pathlib import Path

import pytest

from deskwren.config.env_file import read_env_file
from deskwren.errors import SettingsError


def read(text):
    Path(".env").write_text(text, encoding="utf-8")
    return read_env_file(Path(".env"))


@pytest.mark.parametrize(
    ("written", "value"),
    [
        (r'"\bAB\d+\b"', r"\bAB\d+\b"),
        (r'"AB\\d+"  # escaped', r"AB\d+"),
        (r'"C:\new\tone.txt"', r"C:\new\tone.txt"),
        (r'"The \"Lamp\" # Shop"', 'The "Lamp" # Shop'),
        (r"#\d{4}", r"#\d{4}"),
        ("Joe's #1 Shop  # a remark", "Joe's #1 Shop"),
        ("“gpt-6-luna”", "gpt-6-luna"),
        ("  # paste it here", ""),
        ('"first\nAB=="', "first\nAB=="),
    ],
)
def test_a_value_is_what_its_writer_meant(written, value):
    assert read(f"SOME_NAME={written}\nNEXT=1") == {"SOME_NAME": value, "NEXT": "1"}


def test_an_open_quote_does_not_swallow_the_next_setting():
    with pytest.raises(SettingsError, match="Line 2 "):
        read(' \nDESKWREN_SHOP_NAME="Joe\nDESKWREN_MODEL=small"\n')
