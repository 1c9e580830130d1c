"""Joining an imported chat to the same customer's live one."""

import json
from dataclasses import asdict, dataclass

from deskwren.errors import DeskwrenError
from deskwren.knowledge.orders.verified import carry_proofs
from deskwren.memory import recall
from deskwren.memory.chat_ids import checked_chat
from deskwren.memory.facts.readings import readings_in, restore
from deskwren.memory.facts.staff_facts import staff_facts_in, store_staff_facts
from deskwren.memory.facts.verification import with_evidence
from deskwren.memory.recorder import Recorder, next_slice
from deskwren.parsing.scratch import scratch_database
from deskwren.transcripts.pipeline.dedupe import Deduplicator, stored_messages
from deskwren_storage.records import START
from deskwren_storage.repositories.memory.fact_mentions import Origin
from deskwren_storage.slices import Slices
from deskwren_storage.store import Transaction

_PLAN = "link"


@dataclass(slots=True)
class _Plan:
    """A link under way. It is stored with the imported chat, so that a second run resumes it."""

    live: str
    repeats: list[int]
    """The ids of the messages that the live chat has already. They cannot be found again midway."""
    done: bool = False


def link_chats(tx: Transaction, recorder: Recorder, imported: str, live: str) -> int:
    """Move one chat into another, which need not exist yet, and return how many messages were moved.

    Whatever is imported for the first from now on goes to the second. Call `move_chat` first to keep this
    transaction short.
    """
    moved = move_chat(Slices(tx), recorder, imported, live)
    imported, live = checked_chat(imported), tx.imports.resolve_link(checked_chat(live))
    _copy_removals(tx, imported, live)
    carry_proofs(tx, imported, live)
    tx.state.unset(imported, _PLAN)
    tx.imports.join(imported, live)
    tx.suggestions.move(imported, live)
    tx.chats.drop(imported)
    return moved


def move_chat(slices: Slices, recorder: Recorder, imported: str, live: str) -> int:
    """Do the long part of `link_chats`, and say how many messages it moved."""
    imported = checked_chat(imported)
    plan, moved = _plan(slices, imported, checked_chat(live)), 0
    repeats = set(plan.repeats)
    while True:
        with slices.writing() as tx:
            some = _move_some(tx, imported, plan.live, repeats)
        if some is None:
            break
        moved += some
    if moved or not plan.done:
        recorder.rebuild_in_slices(slices, plan.live)
        plan.done = True
        with slices.writing() as tx:
            if tx.chats.exists(imported):
                tx.state.set(imported, _PLAN, json.dumps(asdict(plan)))
    return moved


def is_going_elsewhere(tx: Transaction, imported: str, live: str) -> bool:
    """Whether a link of the chat to some other one has begun."""
    plan = _stored_plan(tx, imported)
    return plan is not None and plan.live != tx.imports.resolve_link(live)


def _stored_plan(tx: Transaction, imported: str) -> _Plan | None:
    stored = tx.state.get(imported, _PLAN)
    return _Plan(**json.loads(stored)) if stored else None


def _plan(slices: Slices, imported: str, live: str) -> _Plan:
    with slices.reading() as tx:
        live = tx.imports.resolve_link(live)
        if plan := _checked_plan(tx, imported, live):
            return plan
    messages = [message for message, _ in stored_messages(slices, imported)]
    with scratch_database() as db:
        flags = Deduplicator(db).find_repeats(lambda: messages, stored_messages(slices, live))
    plan = _Plan(live, [message.id for message, repeat in zip(messages, flags, strict=True) if repeat])
    with slices.writing() as tx:
        if begun := _checked_plan(tx, imported, live):
            return begun
        tx.state.set(imported, _PLAN, json.dumps(asdict(plan)))
        tx.chats.ensure(live)
        _copy_removals(tx, imported, live)
    return plan


def _checked_plan(tx: Transaction, imported: str, live: str) -> _Plan | None:
    """Refuse a link that makes no sense. Give its plan, if it has begun."""
    if (home := tx.imports.resolve_link(imported)) != imported and not tx.chats.exists(imported):
        raise DeskwrenError(f"Chat {imported} has already been linked to {home}.")
    if not tx.chats.exists(imported):
        raise DeskwrenError(f"There is no chat {imported}: check the id.")
    if imported == live:
        raise DeskwrenError("A chat cannot be linked to itself: give two different ids.")
    if (plan := _stored_plan(tx, imported)) and plan.live != live:
        raise DeskwrenError(
            f"Chat {imported} is partly linked to {plan.live}: finish that with /link {imported} {plan.live}."
        )
    return plan


def _copy_removals(tx: Transaction, imported: str, live: str) -> None:
    for removal in tx.facts.removals(imported):
        tx.facts.remove(live, removal)


def _move_some(tx: Transaction, imported: str, live: str, repeats: set[int]) -> int | None:
    """Move the oldest messages with their mentions. Say how many, or None if nothing was left."""
    messages, through = next_slice(tx, imported, START)
    mentions = tx.facts.mentions.between(imported, START, through)
    if not (messages or mentions):
        return None
    remarks = tx.facts.remarks(imported)
    tx.facts.mentions.replace(imported, mentions, [])
    recall.unindex(tx, imported, messages)
    tx.chats.ensure(live)
    moved = []
    for message, part in tx.messages.with_parts(imported, START, len(messages)):
        if message.id not in repeats:
            tx.messages.move(message, live)
            moved.append(message.place)
            continue
        tx.messages.delete(imported, message)
        if part:
            tx.imports.add_to_part(part, -1)
    places = set(moved)
    by_rules = [one for one in mentions if one.origin is Origin.RULE and one.place in places]
    by_model = [one for one in mentions if one.origin is Origin.MODEL]
    tx.facts.mentions.add(live, [*by_rules, *with_evidence(tx, live, by_model)])
    # What a model made of a repeated message goes to the live chat's copy of it.
    restore(tx, live, readings_in(one for one in mentions if one.place not in places))
    store_staff_facts(tx, live, staff_facts_in(mentions))
    keys = {(one.kind, one.key) for one in mentions}
    for kind, key, remark in remarks:
        if (kind, key) in keys:
            tx.facts.remark_on(live, kind, key, remark)
    if moved:
        tx.summaries.invalidate(live, moved[0])
    return len(moved)
