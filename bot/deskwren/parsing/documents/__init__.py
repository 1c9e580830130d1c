"""PDF and Word files as plain HTML.

Each file is converted in a process of its own. PDFium is not thread-safe, and a file of a few kilobytes can
keep either library busy for hours or crash it, which only a separate process survives.
"""

import json
import subprocess
import sys

from deskwren.parsing.documents.document import Document, Locked, NoText, UnreadableDocument

__all__ = ["DOCUMENT_SUFFIXES", "Document", "Locked", "NoText", "UnreadableDocument", "read_document"]

DOCUMENT_SUFFIXES = (".pdf", ".docx")
_SECONDS = 30


def read_document(data: bytes, suffix: str, *, first_pages: int = 0, seconds: float = _SECONDS) -> Document:
    """With `first_pages`, the rest of a PDF is left unread. Without it, too many pages are refused."""
    command = [sys.executable, "-P", "-m", f"{__name__}.convert", suffix, str(first_pages)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=seconds, check=True)
    except subprocess.TimeoutExpired:
        raise UnreadableDocument(f"takes over {seconds:g} seconds to read: split it.") from None
    except subprocess.CalledProcessError:
        raise UnreadableDocument("is damaged or too complex to read: save it again.") from None
    result = json.loads(done.stdout)
    if "error" in result:
        known = {"Locked": Locked(), "NoText": NoText()}
        raise known.get(result["kind"], UnreadableDocument(result["error"]))
    return Document(**result)
