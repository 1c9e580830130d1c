"""Importing files: each is read to its end and checked, and only then stored."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from deskwren.config.settings import Settings
from deskwren.errors import DeskwrenError
from deskwren.memory.card_masking import is_loaded_order
from deskwren.memory.chat_ids import checked_chat
from deskwren.memory.recorder import Recorder
from deskwren.parsing.files import checked_encoding
from deskwren.parsing.scratch import scratch_database
from deskwren.text.sanitize import storable
from deskwren.transcripts.entries import DateOrder, FileEntry, ReadOptions
from deskwren.transcripts.errors import TranscriptError, Unclear
from deskwren.transcripts.files.discover import sources_in
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.formats import read_file
from deskwren.transcripts.pipeline.dedupe import Deduplicator
from deskwren.transcripts.pipeline.dry_run import copy_chats, throwaway_store
from deskwren.transcripts.pipeline.roles import SpeakerRoles
from deskwren.transcripts.pipeline.spool import CardMask, Spool
from deskwren.transcripts.pipeline.stage import stage
from deskwren.transcripts.pipeline.writer import BatchWriter
from deskwren.transcripts.readers.common.columns import NAMEABLE
from deskwren.transcripts.report import FileRead, ImportReport, Progress
from deskwren_storage.store import Store

_ENTRIES_A_REPORT = 500

OnProgress = Callable[[Progress], None]


@dataclass(frozen=True, slots=True)
class ImportOptions:
    chat: str | None = None
    agents: Sequence[str] = ()
    date_order: DateOrder | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None


def named_columns(given: Sequence[str]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for option in given:
        # A header may have a comma of its own, so only one before a known name parts two pairs.
        for pair in re.split(rf",\s*(?=(?:{'|'.join(NAMEABLE)})\s*=)", option, flags=re.IGNORECASE):
            name, _, header = (part.strip() for part in pair.partition("="))
            if name.lower() not in NAMEABLE or not header:
                raise DeskwrenError(
                    f"--columns takes pairs such as text=Body,speaker=From, for any of {', '.join(NAMEABLE)}."
                )
            columns[name.lower()] = header
    return columns


def named_date_order(given: str | None) -> DateOrder | None:
    try:
        return DateOrder(given.lower()) if given else None
    except ValueError:
        raise DeskwrenError(f"--date-order takes one of {', '.join(DateOrder)}.") from None


class Importer:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._zone = settings.timezone
        self._new_mask = partial(CardMask, settings.order_pattern, self._is_loaded_order)
        self._recorder = Recorder(settings.order_pattern)

    def run(
        self,
        paths: Iterable[Path],
        options: ImportOptions | None = None,
        *,
        dry_run: bool = False,
        on_progress: OnProgress | None = None,
    ) -> ImportReport:
        """Import files and folders. Calls no model.

        A bad file among several goes into the report's `failures`. A lone one is raised, and so is an
        `Unclear` error that every file has. `on_progress` may raise to stop; running again finishes the job.
        """
        options = options or ImportOptions()
        if options.chat is not None:
            checked_chat(options.chat)
        encoding = checked_encoding(options.encoding) if options.encoding else None
        report = ImportReport(dry_run)
        with throwaway_store() if dry_run else nullcontext(self._store) as target:
            for source in _sources(paths, encoding, report):
                try:
                    self._import(source, options, target, report, on_progress or (lambda _: None))
                except TranscriptError as error:
                    report.failures.append(error)
            if report.import_id:
                with target.writing() as tx:
                    tx.imports.finish(report.import_id)
        failures = report.failures
        if (
            failures
            and not report.files
            and (len(failures) == 1 or all(isinstance(one, Unclear) for one in failures))
        ):
            raise failures[0]
        report.chats, report.unnamed = list(dict.fromkeys(report.chats)), list(dict.fromkeys(report.unnamed))
        report.import_id = None if dry_run else report.import_id
        return report

    def _import(
        self,
        source: InputFile,
        options: ImportOptions,
        target: Store,
        report: ImportReport,
        on_progress: OnProgress,
    ) -> None:
        file = storable(source.name)
        reading = ReadOptions(self._zone, options.date_order, options.columns)
        entries = read_file(source, reading)
        with scratch_database() as db:
            spool = Spool(db, _counted(entries, file, on_progress), self._new_mask)
            roles = SpeakerRoles(file, spool, options.agents)
            chats = stage(file, spool, roles, options.chat, self._resolve_link)
            if report.dry_run:
                copy_chats(self._store, target, (staged.chat for staged in chats))
            deduplicator = Deduplicator(db)
            BatchWriter(target, self._recorder, deduplicator, file, report, on_progress).run(chats)
        if not source.skipped_as:
            report.read.append(FileRead(file, source.encoding, reading.remarks.columns))
        report.chats += (staged.chat for staged in chats)
        report.unnamed += (staged.chat for staged in chats if staged.id_derived and not staged.linked)
        report.left_out += spool.left_out
        report.warnings += [*map(storable, reading.remarks.warnings), *roles.warnings]
        if deduplicator.edited:
            report.warnings.append(
                f"{file} words {deduplicator.edited:,} of the repeats differently, as after an edit. "
                "The stored text stays."
            )

    def _is_loaded_order(self, number: str) -> bool:
        with self._store.reading() as tx:
            return is_loaded_order(tx, number)

    def _resolve_link(self, chat: str) -> str:
        with self._store.reading() as tx:
            return tx.imports.resolve_link(chat)


def _sources(paths: Iterable[Path], encoding: str | None, report: ImportReport) -> Iterator[InputFile]:
    for path in paths:
        try:
            yield from sources_in([path], encoding)
        except TranscriptError as error:
            report.failures.append(error)


def _counted(entries: Iterable[FileEntry], file: str, on_progress: OnProgress) -> Iterator[FileEntry]:
    for count, entry in enumerate(entries):
        if count % _ENTRIES_A_REPORT == 0:
            on_progress(Progress(file, count))
        yield entry
