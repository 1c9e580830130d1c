"""Draw the README's picture from a run of the demo at a pseudo-terminal: `python -m checks.demo_picture`."""

import io
import os
import pty
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

PICTURE = Path(__file__).parents[1] / "docs/img/demo.svg"
PROMPT = b"you> "
TYPED = (
    "What was my order number?",
    "What did I write first?",
    "Where is my parcel?",
    "How much is the Finch bedside lamp?",
)


def screen() -> str:
    """An empty folder and a bare environment keep the caller's own settings out of the run."""
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "deskwren", "chat", "--demo"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, cwd=folder, env={}),
    ):
        os.close(theirs)
        shown = b""
        for count, line in enumerate((*TYPED, "/quit"), 1):
            while shown.count(PROMPT) < count:
                if not (more := os.read(ours, 4096)):
                    sys.exit(f"The demo ended early:\n{shown.decode()}")
                shown += more
            os.write(ours, f"{line}\n".encode())
    os.close(ours)
    return shown.removesuffix(PROMPT).decode().replace("\r\n", "\n").rstrip()


def main() -> None:
    text = Text(screen())
    text.highlight_regex(r"(?m)^you> .*", "bold green")
    text.highlight_regex(r"(?m)^bot>", "bold cyan")
    text.highlight_regex(r"\(This is an automatic.*", "dim")
    console = Console(record=True, width=100, file=io.StringIO())
    console.print(text)
    drawing = console.export_svg(title="deskwren chat --demo", theme=MONOKAI, unique_id="demo")
    # Without its web fonts, the picture fetches nothing.
    PICTURE.write_text(re.sub(r"@font-face \{.*?\}", "", drawing, flags=re.DOTALL), encoding="utf-8")


if __name__ == "__main__":
    main()
