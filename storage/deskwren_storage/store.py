"""An open database, and the transactions through which its repositories are reached."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Generic, Self, TypeVar

from deskwren_storage.engine.database import Database, PurgeResult, Sql
from deskwren_storage.engine.urls import connect
from deskwren_storage.migrations import migrate
from deskwren_storage.repositories.base import Repository
from deskwren_storage.repositories.desk.attachments import Attachments
from deskwren_storage.repositories.desk.callbacks import CallbackTokens
from deskwren_storage.repositories.desk.cases import Cases
from deskwren_storage.repositories.desk.contacts import Contacts
from deskwren_storage.repositories.desk.misses import Misses
from deskwren_storage.repositories.desk.promises import Promises
from deskwren_storage.repositories.desk.requests import Requests
from deskwren_storage.repositories.desk.saved_replies import SavedReplies
from deskwren_storage.repositories.desk.sent_messages import SentMessages
from deskwren_storage.repositories.desk.topics import Topics
from deskwren_storage.repositories.desk.traces import Traces
from deskwren_storage.repositories.desk.watches import Watches
from deskwren_storage.repositories.knowledge.articles import Articles
from deskwren_storage.repositories.knowledge.embeddings import Embeddings
from deskwren_storage.repositories.knowledge.order_checks import OrderChecks
from deskwren_storage.repositories.knowledge.orders import Orders
from deskwren_storage.repositories.knowledge.sites import Sites
from deskwren_storage.repositories.knowledge.suggestions import Suggestions
from deskwren_storage.repositories.knowledge.sync import SyncState
from deskwren_storage.repositories.memory.chats import PURGE_PENDING, Chats
from deskwren_storage.repositories.memory.facts import Facts
from deskwren_storage.repositories.memory.imports import Imports
from deskwren_storage.repositories.memory.messages import Messages, Revisions, Sources
from deskwren_storage.repositories.memory.summaries import Summaries
from deskwren_storage.repositories.memory.terms import Terms
from deskwren_storage.repositories.queues.claims import Claims
from deskwren_storage.repositories.queues.entries import Inbox, Outbox
from deskwren_storage.repositories.queues.limits import Limits
from deskwren_storage.repositories.state import SHOP, State
from deskwren_storage.repositories.usage import UsageLog
from deskwren_storage.timestamps import stamp

T = TypeVar("T")
R = TypeVar("R", bound=Repository)
Clock = Callable[[], datetime]

# The value of the PURGE_PENDING marker when only a VACUUM is left to do.
_VACUUM_ONLY = "scraps"


def system_clock() -> datetime:
    return datetime.now(UTC)


class _OnFirstUse(Generic[R]):
    """A transaction uses few of its repositories, so each is made when it is first asked for."""

    def __init__(self, repository: type[R]) -> None:
        self._repository = repository

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, tx: "Transaction | None", _: type) -> R:
        if tx is None:
            return self  # type: ignore[return-value]
        made = tx.__dict__[self._name] = self._repository(tx._sql, tx._at)
        return made


class Transaction:
    chats = _OnFirstUse(Chats)
    messages = _OnFirstUse(Messages)
    revisions = _OnFirstUse(Revisions)
    attachments = _OnFirstUse(Attachments)
    facts = _OnFirstUse(Facts)
    summaries = _OnFirstUse(Summaries)
    terms = _OnFirstUse(Terms)
    articles = _OnFirstUse(Articles)
    embeddings = _OnFirstUse(Embeddings)
    sites = _OnFirstUse(Sites)
    suggestions = _OnFirstUse(Suggestions)
    sync = _OnFirstUse(SyncState)
    imports = _OnFirstUse(Imports)
    callbacks = _OnFirstUse(CallbackTokens)
    orders = _OnFirstUse(Orders)
    order_checks = _OnFirstUse(OrderChecks)
    cases = _OnFirstUse(Cases)
    promises = _OnFirstUse(Promises)
    watches = _OnFirstUse(Watches)
    requests = _OnFirstUse(Requests)
    contacts = _OnFirstUse(Contacts)
    state = _OnFirstUse(State)
    saved_replies = _OnFirstUse(SavedReplies)
    topics = _OnFirstUse(Topics)
    sent_messages = _OnFirstUse(SentMessages)
    sources = _OnFirstUse(Sources)
    traces = _OnFirstUse(Traces)
    misses = _OnFirstUse(Misses)
    limits = _OnFirstUse(Limits)
    usage = _OnFirstUse(UsageLog)
    inbox = _OnFirstUse(Inbox)
    outbox = _OnFirstUse(Outbox)
    claims = _OnFirstUse(Claims)

    def __init__(self, sql: Sql, now: datetime) -> None:
        self.now = now
        self._sql = sql
        self._at = stamp(now)


class Store:
    def __init__(self, database: Database, clock: Clock = system_clock) -> None:
        self._database = database
        self._commits = database.writer()
        self.clock = clock

    @classmethod
    def open(cls, url: str, clock: Clock = system_clock) -> Self:
        """Open the database at a `DATABASE_URL`, creating or migrating it as needed."""
        database = connect(url)
        try:
            migrate(database)
        except BaseException:
            database.close()
            raise
        return cls(database, clock)

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        with self._database.reading() as sql:
            yield Transaction(sql, self.clock())

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """An exclusive write: a `with` block cannot be retried after a conflict. A worker uses `write`."""
        with self._database.writing() as sql:
            yield Transaction(sql, self.clock())

    # These take a plain function, so that no transaction can stay open across an `await`.

    async def read(self, work: Callable[[Transaction], T]) -> T:
        def run() -> T:
            with self.reading() as tx:
                return work(tx)

        return await asyncio.to_thread(run)

    async def read_inline(self, work: Callable[[Transaction], T]) -> T:
        """Like `read`, for a few rows by index. On SQLite it runs on the loop, which costs less."""
        if (view := self._database.inline_view()) is None:
            return await self.read(work)
        with view as sql:
            return work(Transaction(sql, self.clock()))

    async def write(self, work: Callable[[Transaction], T], *, urgent: bool = False) -> T:
        """The work may be undone and run again, so it must change nothing but the database.

        Only one event loop at a time may be writing through a store.
        """
        return await self._commits.write(lambda sql: work(Transaction(sql, self.clock())), urgent=urgent)

    def purge_deleted(self, *, at_any_size: bool = False) -> PurgeResult:
        """Clear the files of what has been erased, and say how far that got. A full disk is no error.

        Clearing the last fragments takes a VACUUM, during which no write commits. So a large database
        keeps them until this is called with `at_any_size`.
        """
        with self.reading() as tx:
            marker = tx.state.get(SHOP, PURGE_PENDING)
        if marker is None or (marker == _VACUUM_ONLY and not at_any_size):
            return PurgeResult.VACUUM_PENDING if marker else PurgeResult.DONE
        result = self._database.purge_deleted(at_any_size=at_any_size)
        if not result:
            return result
        with self.writing() as tx:
            # Another erasure since then has set another marker, which stays.
            if tx.state.get(SHOP, PURGE_PENDING) == marker:
                tx.state.unset(SHOP, PURGE_PENDING)
                if result is PurgeResult.VACUUM_PENDING:
                    tx.state.set(SHOP, PURGE_PENDING, _VACUUM_ONLY)
        return result

    def close(self) -> None:
        self._commits.close()
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
