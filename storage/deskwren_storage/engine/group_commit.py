"""Group commit: writes that arrive together share one commit, and so one wait for the disk."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from contextvars import copy_context
from dataclasses import dataclass
from typing import Any, TypeVar

from deskwren_storage.engine.database import Database, Sql

T = TypeVar("T")

# A group takes no more writes after this long, so that the loop and the urgent writes get their turn.
_GROUP_SECONDS = 0.01
# On a slow disk a busy outbox always has an urgent write waiting, and would starve turns and new updates.
_MOST_OVERTAKES = 4


class _Abandoned(Exception):
    """Undoes a transaction that nobody will finish."""


@dataclass(slots=True)
class _Write:
    work: Callable[[Sql], Any]
    done: asyncio.Future[Any]
    alone: bool = False


class GroupCommit:
    """Each write is still all or nothing, and returns only once it is on disk.

    All waiting, for the lock and for the disk, happens in a thread. The statements run on the event loop:
    they only compute, and in a thread they would contend for the GIL, at nearly twice the cost.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        # A thread of its own: long work in the loop's shared pool must not hold up a commit.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="commit")
        self._waiting: deque[_Write] = deque()
        self._urgent: deque[_Write] = deque()
        self._overtakes = 0
        self._draining: asyncio.Task[None] | None = None
        self._transaction = ExitStack()
        self._closed = False

    async def write(self, work: Callable[[Sql], T], *, urgent: bool = False) -> T:
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        # The work sees its caller's context variables.
        context = copy_context()
        (self._urgent if urgent else self._waiting).append(_Write(lambda sql: context.run(work, sql), done))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await done

    def close(self) -> None:
        self._closed = True
        self._thread.shutdown()
        # A loop that has stopped may have left a transaction begun, and its lock taken.
        with suppress(_Abandoned), self._transaction:
            raise _Abandoned

    async def _drain(self) -> None:
        while self._urgent or self._waiting:
            group: list[_Write] = []
            try:
                results = await self._commit(group)
            except Exception as error:
                self._fail(group, error)
            else:
                for write, result in zip(group, results, strict=True):
                    if not write.done.done():
                        write.done.set_result(result)

    async def _commit(self, group: list[_Write]) -> list[Any]:
        """Fill the group with the writes that are run, and return their results."""
        loop, transaction = asyncio.get_running_loop(), self._transaction
        try:
            sql = await loop.run_in_executor(
                self._thread, transaction.enter_context, self._database.writing()
            )
            results = self._run_some(sql, group)
        except BaseException as error:
            if self._closed:
                raise
            # The thread works in order, so this also ends a transaction that is still being begun.
            undone = self._thread.submit(transaction.__exit__, type(error), error, error.__traceback__)
            if isinstance(error, Exception):
                # The engine's own error comes back from this as a `StorageError`.
                await asyncio.wrap_future(undone)
            raise
        await asyncio.shield(loop.run_in_executor(self._thread, transaction.close))
        return results

    def _run_some(self, sql: Sql, group: list[_Write]) -> list[Any]:
        queue, results = self._next_queue(), list[Any]()
        deadline = time.monotonic() + _GROUP_SECONDS
        while queue and not (group and (group[0].alone or queue[0].alone or time.monotonic() > deadline)):
            write = queue.popleft()
            if not write.done.cancelled():
                group.append(write)
                results.append(write.work(sql))
        return results

    def _next_queue(self) -> deque[_Write]:
        if self._urgent and self._waiting and self._overtakes < _MOST_OVERTAKES:
            self._overtakes += 1
            return self._urgent
        self._overtakes = 0
        return self._waiting or self._urgent

    def _fail(self, group: list[_Write], error: Exception) -> None:
        if len(group) > 1:
            # One write's failure rolled back the group. That is rare, so each runs again by itself.
            self._urgent.extendleft(_Write(write.work, write.done, alone=True) for write in reversed(group))
            return
        if not group:
            # The transaction could not begin, and would not for any of those that are waiting.
            group = [*self._urgent, *self._waiting]
            self._urgent.clear()
            self._waiting.clear()
        for write in group:
            if not write.done.done():
                write.done.set_exception(error)
