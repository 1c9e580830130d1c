"""Writes that run side by side in threads. Those that queue for a thread share a transaction."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from contextvars import copy_context
from typing import Any, NamedTuple, TypeVar

from deskwren_storage.engine.database import Sql
from deskwren_storage.errors import Contended

T = TypeVar("T")
Begin = Callable[[], AbstractContextManager[Sql]]

_URGENT_THREADS = 2
# The first write of a group waits for all the others.
_LARGEST_GROUP = 16


class _Write(NamedTuple):
    work: Callable[[Sql], Any]
    done: Future[Any]


class ParallelCommit:
    """Each write is still all or nothing, and returns only once it is committed."""

    def __init__(self, alongside: Begin, alone: Begin, threads: int) -> None:
        self._ordinary = _Lane(alongside, alone, ThreadPoolExecutor(threads - _URGENT_THREADS, "commit"))
        self._urgent = _Lane(alongside, alone, ThreadPoolExecutor(_URGENT_THREADS, "urgent-commit"))

    async def write(self, work: Callable[[Sql], T], *, urgent: bool = False) -> T:
        # As under `asyncio.to_thread`, the work sees its caller's context variables.
        context, done = copy_context(), Future[T]()
        (self._urgent if urgent else self._ordinary).add(_Write(lambda sql: context.run(work, sql), done))
        return await asyncio.wrap_future(done)

    def close(self) -> None:
        self._ordinary.close()
        self._urgent.close()


class _Lane:
    def __init__(self, alongside: Begin, alone: Begin, threads: ThreadPoolExecutor) -> None:
        self._alongside = alongside
        self._alone = alone
        self._threads = threads
        self._waiting: deque[_Write] = deque()

    def add(self, write: _Write) -> None:
        self._waiting.append(write)
        self._threads.submit(self._commit_some)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        for write in self._waiting:
            write.done.cancel()

    def _next_writes(self) -> Iterator[_Write]:
        """Other threads take from the same queue."""
        with suppress(IndexError):
            while True:
                write = self._waiting.popleft()
                if write.done.set_running_or_notify_cancel():
                    yield write

    def _commit_some(self) -> None:
        writes = self._next_writes()
        if (first := next(writes, None)) is None:
            return
        group, results = [first], list[Any]()
        try:
            with self._alongside() as sql:
                results.append(first.work(sql))
                # Two groups that waited for each other's chats would deadlock.
                sql.may_wait = False
                while len(group) < _LARGEST_GROUP and (write := next(writes, None)):
                    group.append(write)
                    results.append(write.work(sql))
        except BaseException as error:
            # If the commit itself failed, it may have taken effect, so nothing is run again.
            is_undone = len(results) < len(group)
            for write in group:
                if is_undone and (len(group) > 1 or isinstance(error, Contended)):
                    self._commit_singly(write, may_share=len(group) > 1)
                else:
                    write.done.set_exception(error)
        else:
            for write, result in zip(group, results, strict=True):
                write.done.set_result(result)

    def _commit_singly(self, write: _Write, *, may_share: bool) -> None:
        try:
            write.done.set_result(self._result_of(write, may_share))
        except BaseException as error:
            write.done.set_exception(error)

    def _result_of(self, write: _Write, may_share: bool) -> Any:
        if may_share:
            with suppress(Contended), self._alongside() as sql:
                return write.work(sql)
        # With no other write under way, this one cannot conflict again.
        with self._alone() as sql:
            return write.work(sql)
