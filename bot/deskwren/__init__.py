"""A Telegram customer-service bot that never asks a customer the same thing twice."""

from deskwren.errors import DeskwrenError, SettingsError
from deskwren.library import Memory
from deskwren_storage.errors import StorageError
from deskwren_storage.records import Fact, Kind, Message, Role

__all__ = ["DeskwrenError", "Fact", "Kind", "Memory", "Message", "Role", "SettingsError", "StorageError"]
