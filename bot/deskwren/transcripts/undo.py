"""Taking an import back, with all that was derived from it."""

from itertools import accumulate
from typing import NamedTuple

from deskwren.errors import DeskwrenError
from deskwren.memory.recorder import Recorder
from deskwren_storage.slices import Slices
from deskwren_storage.store import Store, Transaction

_LARGEST_ID = 2**63 - 1
_CHATS_PER_TRANSACTION = 50
_MESSAGES_PER_TRANSACTION = 1000
_TERMS_PER_TRANSACTION = 10_000


class Undone(NamedTuple):
    chats: int
    messages: int


def undo_import(store: Store, recorder: Recorder, import_id: int) -> Undone:
    """An interrupted undo is finished by running it again."""
    with store.reading() as tx:
        if not (0 < import_id <= _LARGEST_ID and tx.imports.exists(import_id)):
            raise DeskwrenError(f"There is no import {import_id}: `deskwren imports list` shows them.")
    slices, chats, messages = Slices(store), 0, 0
    while True:
        with store.reading() as tx:
            sizes = {
                chat: tx.messages.count(chat) for chat in tx.imports.chats(import_id, _CHATS_PER_TRANSACTION)
            }
        if not sizes:
            break
        first = next(iter(sizes))
        if sizes[first] > _MESSAGES_PER_TRANSACTION:
            chats, messages = chats + 1, messages + _undo_in_steps(slices, recorder, import_id, first)
            continue
        remaining = []
        with slices.writing() as tx:
            for chat, total in zip(sizes, accumulate(sizes.values()), strict=True):
                if total > _MESSAGES_PER_TRANSACTION:
                    break
                tx.imports.delete_terms(import_id, chat)
                chats, messages = chats + 1, messages + _delete_some(tx, import_id, chat)
                if tx.messages.last(chat, 1):
                    remaining.append(chat)
                else:
                    _finish(tx, import_id, chat)
        for chat in remaining:
            _rebuild_facts(slices, recorder, import_id, chat)
    with slices.writing() as tx:
        tx.imports.delete(import_id)
    return Undone(chats, messages)


def _undo_in_steps(slices: Slices, recorder: Recorder, import_id: int, chat: str) -> int:
    """A long chat would hold the write lock for longer than a worker waits for it."""
    removed = 0
    term: str | None = ""
    while term is not None:
        with slices.writing() as tx:
            term = tx.imports.delete_terms(import_id, chat, term, _TERMS_PER_TRANSACTION)
    while True:
        with slices.writing() as tx:
            some = _delete_some(tx, import_id, chat)
        if not some:
            break
        removed += some
    _rebuild_facts(slices, recorder, import_id, chat)
    return removed


def _rebuild_facts(slices: Slices, recorder: Recorder, import_id: int, chat: str) -> None:
    """The chat stays part of the import until its facts are rebuilt, so that a second undo resumes here."""
    recorder.rebuild_in_slices(slices, chat)
    with slices.writing() as tx:
        _finish(tx, import_id, chat)


def _delete_some(tx: Transaction, import_id: int, chat: str) -> int:
    if first := tx.imports.first_place(import_id, chat):
        tx.summaries.invalidate(chat, first)
    return tx.imports.delete_messages(import_id, chat, _MESSAGES_PER_TRANSACTION)


def _finish(tx: Transaction, import_id: int, chat: str) -> None:
    tx.imports.delete_parts(import_id, chat)
    tx.suggestions.delete_without_messages(chat)
    if not tx.messages.last(chat, 1):
        tx.chats.drop(chat)
