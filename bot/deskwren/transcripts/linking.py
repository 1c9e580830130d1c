"""Joining an imported chat to the same customer's live one."""

from deskwren.errors import DeskwrenError
from deskwren.memory import recall
from deskwren.memory.chat_ids import checked_chat
from deskwren.memory.facts.proposals import accept, as_proposals
from deskwren.memory.recorder import Recorder
from deskwren.transcripts.repeats import Repeats
from deskwren.transcripts.spool import scratch_database
from deskwren_storage.records import NO_LIMIT, START
from deskwren_storage.store import Transaction


def link_chats(tx: Transaction, recorder: Recorder, imported: str, live: str) -> int:
    """Move one chat into another, which need not exist yet, and say how many messages that gained.

    Whatever is imported for the first from now on goes to the second.
    """
    imported, live = checked_chat(imported), tx.imports.home_of(checked_chat(live))
    if (home := tx.imports.home_of(imported)) != imported and not tx.chats.exists(imported):
        raise DeskwrenError(f"Chat {imported} has already been linked to {home}.")
    if not tx.chats.exists(imported):
        raise DeskwrenError(f"There is no chat {imported}: check the id.")
    if imported == live:
        raise DeskwrenError("A chat cannot be linked to itself: give two different ids.")

    stored = tx.messages.with_parts(imported, START, NO_LIMIT)
    messages = [message for message, _ in stored]
    with scratch_database() as db:
        repeats = Repeats(db).among(lambda: messages, tx.messages.with_parts(live, START, NO_LIMIT))
    from_model = as_proposals(tx.facts.all(imported))

    tx.chats.ensure(live)
    moved = []
    for (message, part), repeat in zip(stored, repeats, strict=True):
        if not repeat:
            tx.messages.move(message, live)
            moved.append(message)
        elif part:
            tx.imports.add_to_part(part, -1)
    for removal in tx.facts.removals(imported):
        tx.facts.remove(live, removal)
    tx.imports.join(imported, live)
    tx.chats.drop(imported)

    recall.index(tx, live, moved)
    recorder.reread(tx, live)
    accept(tx, live, from_model)
    if moved:
        tx.summaries.invalidate(live, moved[0].place)
    return len(moved)
