"""The shapes of the shop's order numbers, by which a number with no label is worth trying."""

import re
from collections.abc import Iterable
from functools import partial

from deskwren_storage.store import Store, Transaction

_KEYS_AT_ONCE = 20_000
_LONGEST_EXACT = 10
_DIGIT, _LETTER = re.compile(r"\d"), re.compile(r"[^\W\d_]")


def shape_of(key: str) -> str:
    """Digits become 0 and letters a, so `web-1042` is `aaa-0000`. Shapes are stored, so this never changes.

    A long code with letters keeps only its length and punctuation, or random codes would have a shape each.
    """
    shape = _DIGIT.sub("0", _LETTER.sub("a", key))
    return shape.replace("0", "a") if len(shape) > _LONGEST_EXACT and "a" in shape else shape


def shapes_of(keys: Iterable[str]) -> set[str]:
    return set(map(shape_of, keys))


async def loaded_shapes(store: Store) -> set[str]:
    """A load that an earlier version made has no shapes stored, and gets them here, once."""
    shapes, lacking = await store.read_inline(
        lambda tx: (tx.orders.shapes(), tx.orders.loads_without_shapes())
    )
    for load in lacking:
        found: set[str] = set()
        last = ""
        while keys := await store.read(partial(_keys_after, load, last)):
            found |= shapes_of(keys)
            last = keys[-1]
        await store.write(partial(_store_shapes, load, found))
        shapes |= found
    return shapes


def _keys_after(load: int, key: str, tx: Transaction) -> list[str]:
    return tx.orders.keys_after(load, key, _KEYS_AT_ONCE)


def _store_shapes(load: int, shapes: set[str], tx: Transaction) -> None:
    tx.orders.add_shapes(load, shapes)
