"""Loopback HTTP doubles of Telegram, of a Chat Completions server and of a proxy."""

from .answers import Answer
from .botserver import BOT
from .faults import Gate
from .forms import Upload
from .model import KEY, Call, ModelDouble, Transcription
from .proxy import ProxyDouble
from .shapes import SHAPES
from .telegram import TOKEN, TelegramDouble

__all__ = [
    "BOT",
    "KEY",
    "SHAPES",
    "TOKEN",
    "Answer",
    "Call",
    "Gate",
    "ModelDouble",
    "ProxyDouble",
    "TelegramDouble",
    "Transcription",
    "Upload",
]
