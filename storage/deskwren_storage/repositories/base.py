from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, TypeVar, cast

from deskwren_storage.engine.database import Sql

STAFF_SIDE = "@staff/"
"""The prefix that turns a chat's id into the key of staff's queue about that chat."""
CLOCK_SKEW_SECONDS = 3
"""How far ahead of this transaction's time another worker's may be without counting as the future."""

Method = TypeVar("Method", bound=Callable[..., Any])


class Repository:
    """The statements of one aggregate, bound to a transaction and to the time at which it began.

    In a write, a method marked `@locks_chat` first locks its chat, so what the write has read of that
    chat stays true until it commits. A method that finds chats by other means, for its caller to change,
    must call `_lock` or `Sql.lock_exclusive` itself.
    """

    def __init__(self, sql: Sql, now: int) -> None:
        self._sql = sql
        self._now = now

    def _in(self, seconds: float) -> int:
        return self._now + round(seconds * 1_000_000)

    def _lock(self, chat: str | None) -> bool:
        """Return whether the chat may have changed since this transaction last read it."""
        # A chat and its staff queue share one lock, because most writes touch both.
        # The empty id names the shop's own state, which is read unlocked. See `State._changed`.
        return bool(chat and self._sql.lock(chat.removeprefix(STAFF_SIDE)))


def locks_chat(method: Method) -> Method:
    """In a write, lock the chat that the method's `chat` argument names, until the transaction ends."""
    parameters = list(signature(method).parameters)
    if "chat" not in parameters:
        raise TypeError(f"{method.__qualname__} needs a parameter called chat, for @locks_chat to lock.")
    position = parameters.index("chat") - 1

    @wraps(method)
    def locked(self: Repository, *args: Any, **kwargs: Any) -> Any:
        self._lock(args[position] if position < len(args) else kwargs.get("chat"))
        return method(self, *args, **kwargs)

    return cast(Method, locked)
