"""Running writes concurrently in threads, as PostgreSQL allows."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from contextvars import copy_context
from typing import TypeVar

from deskwren_storage.engine.database import Sql
from deskwren_storage.errors import Contended

T = TypeVar("T")
Begin = Callable[[], AbstractContextManager[Sql]]

# Each needs a connection, and small hosted plans allow twenty in all.
THREADS = 6
_URGENT_THREADS = 2


class ParallelCommit:
    def __init__(self, alongside: Begin, alone: Begin) -> None:
        self._alongside = alongside
        self._alone = alone
        self._ordinary = ThreadPoolExecutor(THREADS - _URGENT_THREADS, thread_name_prefix="commit")
        self._urgent = ThreadPoolExecutor(_URGENT_THREADS, thread_name_prefix="urgent-commit")

    async def write(self, work: Callable[[Sql], T], *, urgent: bool = False) -> T:
        threads = self._urgent if urgent else self._ordinary
        # As under `asyncio.to_thread`, the work sees its caller's context variables.
        context = copy_context()
        return await asyncio.get_running_loop().run_in_executor(threads, context.run, self._commit, work)

    def close(self) -> None:
        for threads in (self._ordinary, self._urgent):
            threads.shutdown(cancel_futures=True)

    def _commit(self, work: Callable[[Sql], T]) -> T:
        with suppress(Contended), self._alongside() as sql:
            return work(sql)
        # With no other write under way, this one cannot conflict again.
        with self._alone() as sql:
            return work(sql)
