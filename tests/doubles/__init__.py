"""Loopback HTTP doubles of Telegram and of a Chat Completions server."""

from .answers import Answer
from .faults import Gate
from .model import KEY, Call, ModelDouble
from .telegram import TOKEN, TelegramDouble

__all__ = ["KEY", "TOKEN", "Answer", "Call", "Gate", "ModelDouble", "TelegramDouble"]
