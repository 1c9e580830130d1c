"""What one chat may ask in an hour, and what the whole shop may spend in a day."""

from datetime import datetime, time, timedelta

from deskwren.config.settings import Settings
from deskwren.memory.service import language_of
from deskwren_prompts import translate
from deskwren_storage.store import Transaction

_HOUR = timedelta(hours=1)


def is_flooding(tx: Transaction, settings: Settings, chat: str, more: int = 0) -> bool:
    """Whether the chat is over its limit, or would be with `more` messages."""
    limit = settings.chat_messages_per_hour
    return bool(limit) and tx.limits.messages_in_last_hour(chat) + more > limit


def flood_notice(tx: Transaction, chat: str) -> str:
    """Said once, and again only after the chat has kept within the limit for an hour."""
    last = tx.state.get(chat, "over_limit")
    tx.state.set(chat, "over_limit", tx.now.isoformat())
    told = last is not None and tx.now - datetime.fromisoformat(last) < _HOUR
    return "" if told else translate(language_of(tx, chat), "over_limit")


def may_spend(settings: Settings, tx: Transaction) -> bool:
    if not settings.daily_tokens:
        return True
    midnight = datetime.combine(tx.now.astimezone(settings.timezone).date(), time(), settings.timezone)
    _, prompt_tokens, completion_tokens = tx.usage.totals(midnight)
    return prompt_tokens + completion_tokens < settings.daily_tokens
