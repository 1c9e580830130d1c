import pytest

from deskwren import Kind
from deskwren.memory.facts.kinds import KINDS, key_of


def test_every_kind_is_described_in_the_order_that_it_is_shown():
    assert list(KINDS) == list(Kind)


@pytest.mark.parametrize(
    ("kind", "value", "key"),
    [
        (Kind.NAME, "Jörg  STRAßER", "jörg strasser"),
        (Kind.ORDER, "#AB １０４２", "ab1042"),
        (Kind.EMAIL, "Ana@Example.org", "ana@example.org"),
        (Kind.PHONE, "+49 (0)151 2345678", "1512345678"),
        (Kind.PHONE, "0033 6 12 34 56 78", "612345678"),
        (Kind.PHONE, "8 (916) 123-45-67", "9161234567"),
        (Kind.PHONE, "Unknown", "unknown"),
        (Kind.DETAIL, "Size 42", "size 42"),
    ],
)
def test_stored_keys_do_not_change(kind, value, key):
    assert key_of(kind, value) == key
