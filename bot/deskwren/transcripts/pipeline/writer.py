"""Storing staged chats in short transactions, with the slow work done between them."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from deskwren.memory.facts.readings import restore
from deskwren.memory.facts.rules import LOOKBACK
from deskwren.memory.facts.staff_facts import store_staff_facts
from deskwren.memory.facts.verification import accept
from deskwren.memory.recorder import Prepared, Recorder
from deskwren.transcripts.pipeline.dedupe import Deduplicator, stored_messages
from deskwren.transcripts.pipeline.stage import StagedChat
from deskwren.transcripts.report import ImportReport, Progress
from deskwren_storage.records import Message
from deskwren_storage.slices import Slices
from deskwren_storage.store import Store, Transaction

BATCH_MESSAGES = 500
_BATCH_CHARACTERS = 500_000


@dataclass(slots=True)
class _Job:
    staged: StagedChat
    generation: int = 0
    """The summary's `generation` when this job last saw it. Another value means that the chat changed."""
    earlier: list[Message] = field(default_factory=list)
    """The chat's last messages."""
    reread: bool = False
    """Whether the chat's facts must be derived afresh, as the new messages do not simply follow the old."""
    facts: int = 0
    """How many facts the chat had before the import."""
    part: int | None = None
    resumed: list[int] = field(default_factory=list)
    """The parts that an interrupted import stored from this file. This import adopts them, for `undo`."""
    stale: bool = False
    """Something else changed the chat, so which messages are new must be worked out again."""


@dataclass(frozen=True, slots=True)
class _Write:
    job: _Job
    batch: Sequence[Prepared]
    last: bool


@dataclass
class BatchWriter:
    """Stores one file. Several small chats share a transaction, and none of them is split."""

    store: Store
    recorder: Recorder
    deduplicator: Deduplicator
    file: str
    report: ImportReport
    on_progress: Callable[[Progress], None]

    def __post_init__(self) -> None:
        self._slices = Slices(self.store)
        self._queue: deque[StagedChat] = deque()
        self._pending: list[_Write] = []
        self._weight = self._done = self._total = 0

    def run(self, chats: Sequence[StagedChat]) -> None:
        self._queue.extend(chats)
        self._total = sum(staged.size for staged in chats)
        added_before = self.report.added
        while self._queue:
            self._take(self._queue.popleft())
            if not self._queue:
                self._flush()
        self.report.repeats += self._total - (self.report.added - added_before)
        self._advance(0)

    def _take(self, staged: StagedChat) -> None:
        job, chat = _Job(staged), staged.chat
        unfinished: dict[int, int] = {}
        with self.store.reading() as tx:
            job.generation = tx.summaries.get(chat).generation
            if stored := tx.messages.count(chat):
                job.earlier = list(islice(tx.messages.newest_first(chat, page=LOOKBACK), LOOKBACK))[::-1]
                job.reread = tx.imports.has_incomplete_parts(chat)
                job.facts = tx.imports.facts_in(chat)
                unfinished = tx.imports.unfinished_parts(chat, self.report.import_id)
        incoming = partial(self._messages_with_progress, staged)
        flags = self.deduplicator.find_repeats(incoming, stored_messages(self.store, chat)) if stored else b""
        if stored and staged.id_derived and 1 not in flags:
            self.report.warnings.append(
                f"{self.file} joins {chat} by name alone, and shares no message with it. "
                "If this is another person, cancel or undo the import, and give the file its own --chat."
            )
        if unfinished:
            others, repeated = self.deduplicator.unmatched_parts(), flags.count(1)
            job.resumed = [
                part for part, size in unfinished.items() if part not in others and size <= repeated
            ]
        batches = _batches(_new(staged, flags))
        batch = next(batches, [])
        self._advance(flags.count(1))
        if batch and job.earlier and batch[0].place.at < job.earlier[-1].place.at:
            job.reread, job.earlier = True, []
        if not (batch or job.reread or job.resumed or staged.exported):
            return
        in_two_steps = job.reread and stored + staged.size > BATCH_MESSAGES
        while batch and not job.stale:
            following = next(batches, [])
            prepared = self.recorder.prepare(batch, job.earlier)
            job.earlier = [*job.earlier, *batch][-LOOKBACK:]
            if not (following or in_two_steps):
                self._add(_Write(job, prepared, last=True))
                return
            self._add(_Write(job, prepared, last=False))
            self._flush()
            batch = following
        if in_two_steps and not job.stale:
            self.recorder.rebuild_in_slices(self._slices, chat)
            job.reread = False
        self._add(_Write(job, [], last=True))

    def _messages_with_progress(self, staged: StagedChat) -> Iterator[Message]:
        for count, message in enumerate(staged.messages(), 1):
            if count % BATCH_MESSAGES == 0:
                self._advance(0)
            yield message

    def _add(self, write: _Write) -> None:
        self._pending.append(write)
        # The cost is counted in messages: 3 for the chat's own rows, and 50 if its facts are derived again.
        self._weight += 3 + sum(1 + len(one.terms) // 50 for one in write.batch) + 50 * write.job.reread
        if self._weight >= BATCH_MESSAGES:
            self._flush()

    def _flush(self) -> None:
        pending, self._pending, self._weight = self._pending, [], 0
        if pending:
            with self._slices.writing() as tx:
                for write in pending:
                    self._write(tx, write)
            self._advance(sum(len(write.batch) for write in pending))

    def _write(self, tx: Transaction, write: _Write) -> None:
        job, chat = write.job, write.job.staged.chat
        if job.stale:
            return
        if tx.summaries.get(chat).generation != job.generation or tx.imports.resolve_link(chat) != chat:
            job.stale, job.staged.chat = True, tx.imports.resolve_link(chat)
            self._queue.append(job.staged)
            return
        while job.resumed:
            tx.imports.move_part(job.resumed.pop(), self._import_id(tx))
        if write.batch:
            job.part = job.part or tx.imports.open_part(self._import_id(tx), chat, Path(self.file).name)
            self.recorder.insert_all(tx, chat, write.batch, job.part)
            tx.imports.add_to_part(job.part, len(write.batch))
            job.generation = tx.summaries.get(chat).generation
            self.report.added += len(write.batch)
        if write.last:
            if job.reread:
                self.recorder.reread(tx, chat)
            _restore(tx, job.staged)
            tx.imports.mark_complete(chat)
            self.report.facts += max(tx.imports.facts_in(chat) - job.facts, 0)

    def _import_id(self, tx: Transaction) -> int:
        # Another run of the same file may have taken all of this import's parts, and so ended it.
        if not (self.report.import_id and tx.imports.exists(self.report.import_id)):
            self.report.import_id = tx.imports.begin()
        return self.report.import_id

    def _advance(self, messages: int) -> None:
        self._done = min(self._done + messages, self._total)
        self.on_progress(Progress(self.file, self._done, self._total))


def _new(staged: StagedChat, repeats: bytes | bytearray) -> Iterator[Message]:
    """Also leaves out a message that the file itself has twice, as overlapping pages of an API do."""
    at, sources = None, set[str]()
    for position, message in enumerate(staged.messages()):
        if message.at != at:
            at, sources = message.at, set()
        if not (message.source in sources or (repeats and repeats[position])):
            yield message
        if message.source:
            sources.add(message.source)


def _batches(messages: Iterator[Message]) -> Iterator[list[Message]]:
    batch, characters = [], 0
    for message in messages:
        batch.append(message)
        characters += len(message.text)
        if len(batch) >= BATCH_MESSAGES or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _restore(tx: Transaction, staged: StagedChat) -> None:
    """Bring back what our own export holds beside the transcript."""
    chat = staged.chat
    for exported in staged.exported:
        restore(tx, chat, exported.readings)
        accept(tx, chat, exported.model_facts)
        store_staff_facts(tx, chat, exported.staff_facts)
        for removal in exported.removed:
            tx.facts.remove(chat, removal)
        summary = tx.summaries.get(chat)
        # The summary stands for the file's first messages, which are the chat's only if it has no others.
        fits = 0 < exported.summary_covers <= staged.size == tx.messages.count(chat)
        if exported.summary and fits and not summary.text:
            last = next(islice(tx.messages.oldest_first(chat), exported.summary_covers - 1, None))
            tx.summaries.advance(chat, summary, exported.summary, last.place)
