"""The first release's code, taken from this repository's history, to measure against."""

import io
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

RELEASE = "807970a"
ROOT = Path(__file__).resolve().parents[1]
PACKAGE_FOLDERS = ("bot", "storage", "prompts")


@contextmanager
def released_code() -> Iterator[Path]:
    archive = subprocess.run(["git", "archive", RELEASE, *PACKAGE_FOLDERS], cwd=ROOT, capture_output=True)
    if archive.returncode:
        sys.exit(f"Commit {RELEASE} is not in this copy's history: run this in a full git clone.")
    with TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
        yield Path(folder)
