"""Taking an import back, with all that was derived from it."""

from typing import NamedTuple

from deskwren.errors import DeskwrenError
from deskwren.memory.recorder import Recorder
from deskwren_storage.courtesy import Courtesy
from deskwren_storage.store import Store, Transaction

_LARGEST_ID = 2**63 - 1
_CHATS_A_TRANSACTION = 50
_MESSAGES_A_TRANSACTION = 500


class Undone(NamedTuple):
    chats: int
    messages: int


def undo_import(store: Store, recorder: Recorder, import_id: int) -> Undone:
    """Each chat changes all at once, and an interrupted undo is finished by running it again."""
    with store.reading() as tx:
        if not (0 < import_id <= _LARGEST_ID and tx.imports.exists(import_id)):
            raise DeskwrenError(f"There is no import {import_id}: `deskwren imports list` shows them.")
    courtesy, chats, messages = Courtesy(), 0, 0
    while True:
        with store.writing() as tx:
            remaining = tx.imports.chats(import_id, _CHATS_A_TRANSACTION)
            if not remaining:
                tx.imports.delete(import_id)
                return Undone(chats, messages)
            enough = messages + _MESSAGES_A_TRANSACTION
            for chat in remaining:
                chats, messages = chats + 1, messages + _take_back(tx, recorder, import_id, chat)
                if messages >= enough:
                    break
        courtesy.give_way()


def _take_back(tx: Transaction, recorder: Recorder, import_id: int, chat: str) -> int:
    if first := tx.imports.first_place(import_id, chat):
        tx.summaries.invalidate(chat, first)
    removed = tx.imports.take_back(import_id, chat)
    if next(tx.messages.newest_first(chat, page=1), None):
        recorder.reread(tx, chat)
    else:
        tx.chats.drop(chat)
    return removed
