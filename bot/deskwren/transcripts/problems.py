"""Why a file cannot be imported as it stands."""

from collections.abc import Sequence

from deskwren.errors import DeskwrenError


class TranscriptError(DeskwrenError):
    def __init__(self, file: str, cause: str, place: str = "") -> None:
        super().__init__(f"{file}{', ' if place else ''}{place}: {cause}")


class Unclear(TranscriptError):
    """The operator can settle it with one option. The cause names that option's flag."""

    def __init__(
        self, file: str, cause: str, option: str, choices: Sequence[str] = (), place: str = ""
    ) -> None:
        super().__init__(file, cause, place)
        self.option = option
        """`agent`, `chat`, `date_order` or `columns`."""
        self.choices = choices
