"""The names by which a file's product and the store's are known to be the same one."""

import re
import unicodedata
from collections.abc import Iterable

from deskwren.text.normalize import fold

_UNSPOKEN = re.compile("['’´™®©]")
_PIECE = re.compile(r"\d+|[^\d\s]+")


def names_of(key: str, name: str, skus: Iterable[str] = ()) -> frozenset[str]:
    """Two products are the same if they share one of these. They are stored, and hold no line break."""
    codes = (f"sku:{code}" for sku in skus if (code := "".join(sku.casefold().split())))
    return frozenset([_plain(key), _plain(name), *codes]) - {""}


def _plain(name: str) -> str:
    """The same for `Earl Grey (100g)` and `earl-grey-100-g`."""
    letters = fold(_UNSPOKEN.sub("", name))
    spaced = "".join(" " if unicodedata.category(one).startswith("P") else one for one in letters)
    return " ".join(_PIECE.findall(spaced))
