"""The checks that `doctor` runs together and `init` runs one by one. None of them fetches an update."""

from dataclasses import dataclass
from enum import StrEnum

from deskwren.text.sanitize import one_line, printable


class Verdict(StrEnum):
    OK = "ok"
    NOTE = "note"
    SKIPPED = "skipped"
    WARNING = "WARNING"
    FAILED = "FAILED"


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Verdict
    subject: str
    text: str
    """Holds no secret. With a warning or a failure, it names the cause and the remedy."""

    @property
    def failed(self) -> bool:
        return self.verdict is Verdict.FAILED

    def __str__(self) -> str:
        return f"{self.verdict:<8}{self.subject:<13}{printable(one_line(self.text))}"
