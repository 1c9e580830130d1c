class DeskwrenError(Exception):
    """Something that the user can put right. The message names the cause and the remedy."""


class SettingsError(DeskwrenError, ValueError):
    """A setting, or a file that a setting names, cannot be used."""


class TryLater(Exception):
    """A send failed for a reason that may pass. The reason is empty when the send was only paced."""

    def __init__(self, reason: str, seconds: float | None = None) -> None:
        super().__init__(reason)
        self.seconds = seconds


class Undeliverable(Exception):
    """A send failed for a reason that no retry will mend."""
