"""Where a conversation with no times repeats stretches that are already stored.

A stretch is its messages' digests, joined, so that searching it is searching bytes.
"""

from collections.abc import Container, Iterable, Iterator

DIGEST_BYTES = 8


def repeated(new: bytes, stored: Iterable[bytes], telling: Container[int]) -> bytearray:
    """A flag for each new message.

    Two exports of one conversation overlap up to an end of one of them on both sides. Lines that merely
    occur in both do not, and a lone line counts only if it is `telling` or carries on from a match.
    """
    flags = bytearray(len(new) // DIGEST_BYTES)
    lone: list[tuple[int, int]] = []
    for number, stretch in enumerate(stored):
        for start, stop in _overlaps(new, stretch):
            if all(flags[start:stop]):
                continue
            if stop - start > 1 or start in telling or (start == 0 and len(stretch) == DIGEST_BYTES):
                flags[start:stop] = b"\1" * (stop - start)
                if (stop - start) * DIGEST_BYTES == len(stretch):
                    lone = [one for one in lone if one[1] != number]
                    break
            else:
                lone.append((start, number))
    used = set()
    for position, number in [*sorted(lone), *sorted(lone, reverse=True)]:
        if number not in used and not flags[position] and any(flags[max(position - 1, 0) : position + 2]):
            flags[position] = 1
            used.add(number)
    return flags


def _overlaps(new: bytes, stretch: bytes) -> Iterator[tuple[int, int]]:
    count, length = len(new) // DIGEST_BYTES, len(stretch) // DIGEST_BYTES
    if count > 1 and new in stretch:
        yield 0, count
    elif stretch in new:
        for start in _places(stretch, new):
            yield start // DIGEST_BYTES, start // DIGEST_BYTES + length
    else:
        yield 0, _shared(stretch, new)
        yield count - _shared(new, stretch), count


def _shared(first: bytes, second: bytes) -> int:
    """How many messages both end the first and begin the second."""
    for start in _places(second[:DIGEST_BYTES], first):
        if second.startswith(memoryview(first)[start:]):
            return (len(first) - start) // DIGEST_BYTES
    return 0


def _places(part: bytes, whole: bytes) -> Iterator[int]:
    start = whole.find(part) if part else -1
    while start >= 0:
        yield start
        start = whole.find(part, start + DIGEST_BYTES)
