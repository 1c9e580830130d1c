"""The converting process: it takes a file on standard input, and prints the result as JSON."""

import json
import sys
from dataclasses import asdict

from deskwren.parsing.documents.document import Document, UnreadableDocument

_MEMORY_BYTES = 512 * 2**20


def _convert(data: bytes, suffix: str, first_pages: int) -> Document:
    if not data:
        raise UnreadableDocument("is empty: save it again.")
    if suffix == ".pdf":
        from deskwren.parsing.documents.pdf import read_pdf

        return read_pdf(data, first_pages)
    from deskwren.parsing.documents.word import read_word

    return read_word(data)


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # This ends the process even if the one that waits for it was killed.
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    try:
        print(json.dumps(asdict(_convert(sys.stdin.buffer.read(), sys.argv[1], int(sys.argv[2])))))
    except UnreadableDocument as error:
        print(json.dumps({"error": str(error), "kind": type(error).__name__}))
