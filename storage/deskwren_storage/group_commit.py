"""Letting the writes that arrive together share one commit, and so one wait for the disk."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar

from deskwren_storage.database import Database, Sql
from deskwren_storage.errors import StorageError

T = TypeVar("T")
_Job = tuple[Callable[[Sql], Any], asyncio.Future[Any]]

# A write that must be on disk soon, such as that a reply was sent, waits behind no more than this many.
_LARGEST_GROUP = 16


class GroupCommit:
    """Each write is still all or nothing, and its caller hears of it only once it is on disk."""

    def __init__(self, database: Database) -> None:
        self._database = database
        # A thread of its own: long work in the loop's shared pool must not hold up a commit.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="commit")
        self._waiting: list[_Job] = []
        self._urgent: list[_Job] = []
        self._draining: asyncio.Task[None] | None = None

    async def write(self, work: Callable[[Sql], T], *, urgent: bool = False) -> T:
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        # As under `asyncio.to_thread`, the work sees its caller's context variables.
        context = copy_context()
        (self._urgent if urgent else self._waiting).append((lambda sql: context.run(work, sql), done))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await done

    def close(self) -> None:
        self._thread.shutdown()

    async def _drain(self) -> None:
        while queue := self._urgent or self._waiting:
            group = [(work, done) for work, done in queue[:_LARGEST_GROUP] if not done.cancelled()]
            del queue[:_LARGEST_GROUP]
            works = [work for work, _ in group]
            outcomes = await asyncio.get_running_loop().run_in_executor(self._thread, self._commit, works)
            for (_, done), (result, error) in zip(group, outcomes, strict=True):
                if error and not done.cancelled():
                    done.set_exception(error)
                elif not done.cancelled():
                    done.set_result(result)

    def _commit(self, works: Sequence[Callable[[Sql], Any]]) -> list[tuple[Any, Exception | None]]:
        try:
            with self._database.writing() as sql:
                return [(work(sql), None) for work in works]
        except Exception as error:
            if len(works) == 1 or isinstance(error, StorageError):
                return [(None, error)] * len(works)
        # One of them failed and undid them all. That is rare, so each simply runs again by itself.
        return [outcome for work in works for outcome in self._commit([work])]
