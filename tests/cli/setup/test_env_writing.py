from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskwren.config.env_file import read_env_file, update_env_file
from deskwren.errors import SettingsError

ENV = Path(".env")


@settings(deadline=None)
@given(st.text("ab1 #'\"\\$=“”é中{}`"))
def test_any_value_reads_back_the_same(value):
    ENV.write_text("A=old # why\nB='b'\nC=\"c\"\n")
    update_env_file(ENV, {"A": value, "D": value})
    assert read_env_file(ENV) == {"A": value, "B": "b", "C": "c", "D": value}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# A=no\n\nexport A = 1 # why\nB=2", "# A=no\n\nexport A =new  # why\nB=2\n"),
        ('a="x # y"\nA=\n', "a=new\nA=new\n"),
        ("A='two\nlines' # why\n\n# end", "A=new  # why\n\n# end\n"),
        ("B=é\r\n", "B=é\nA=new\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_rest_of_the_file_stays(before, after, encoding):
    ENV.write_bytes(before.encode(encoding))
    update_env_file(ENV, {"A": "new"})
    assert ENV.read_text(encoding="utf-8") == after


def test_a_linked_file_stays_linked(tmp_path):
    Path("real").write_text("A=1\n")
    ENV.symlink_to("real")
    update_env_file(ENV, {"A": "2"})
    assert Path("real").read_text() == "A=2\n"
    assert ENV.is_symlink()


def test_a_file_that_cannot_be_read_is_left_alone():
    ENV.write_text('A="open\n')
    with pytest.raises(SettingsError, match="Line 1"):
        update_env_file(ENV, {"B": "2"})
    assert ENV.read_text() == 'A="open\n'
