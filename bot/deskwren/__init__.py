"""A Telegram customer-service bot that never asks a customer the same thing twice."""

from typing import TYPE_CHECKING

from deskwren.errors import DeskwrenError, SettingsError
from deskwren_storage.errors import StorageError
from deskwren_storage.records import Fact, Kind, Message, Role

if TYPE_CHECKING:
    from deskwren.library import Memory

__all__ = ["DeskwrenError", "Fact", "Kind", "Memory", "Message", "Role", "SettingsError", "StorageError"]


def __getattr__(name: str) -> type["Memory"]:
    """`Memory` brings in most of the package, which the process that reads a customer's PDF does not need."""
    if name != "Memory":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from deskwren.library import Memory

    return Memory


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
