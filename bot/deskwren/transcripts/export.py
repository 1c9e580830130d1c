"""deskwren's own format: one chat on each line of JSON."""

from datetime import datetime
from typing import Any

from deskwren.memory.facts.proposals import as_proposals
from deskwren.memory.facts.readings import Reading, readings_in
from deskwren.memory.facts.staff_facts import staff_facts_in
from deskwren.memory.service import facts_of
from deskwren_storage.records import END, START, Kind
from deskwren_storage.store import Transaction


def export_chat(tx: Transaction, chat: str) -> dict[str, Any]:
    summary, subjects = tx.summaries.get(chat), tx.cases.subjects(chat)
    mentions = tx.facts.mentions.between(chat, START, END)
    readings = readings_in(mentions)
    by_staff = [
        {"kind": one.fact.kind, "value": one.fact.value, "label": one.fact.label, "at": _iso(one.at)}
        for one in staff_facts_in(mentions)
    ]
    # Only keyed hashes of the contacts are stored, and those mean nothing outside this database.
    proven = [{"by": one.proof, "at": _iso(one.at)} for one in tx.order_checks.proven(chat)]
    watches = [{"order": one.number, "at": _iso(one.at)} for one in tx.watches.of(chat)]
    requests = [
        {"order": one.number, "kind": one.kind, "detail": one.detail, "state": one.state, "at": _iso(one.at)}
        for one in tx.requests.of(chat)
    ]
    traces = [*reversed(tx.traces.latest(chat).values())]
    suggestions = [
        {"question": one.question, "answer": one.answer, "state": one.state}
        for one in tx.suggestions.of(chat)
    ]
    return {
        "chat": chat,
        "summary": summary.text,
        # Message ids mean nothing in another database, so the cursor is a count of leading messages.
        "summary_covers": tx.messages.count(chat, through=summary.cursor),
        "facts": [
            {
                "kind": fact.kind,
                "value": fact.value,
                "current": fact.current,
                "quote": fact.quote,
                "note": fact.note,
                "at": _iso(fact.at),
            }
            | ({"label": fact.label} if fact.kind is Kind.DETAIL else {})
            | ({"by": "staff"} if fact.by_staff else {})
            for fact in facts_of(tx, chat)
        ],
        "model_facts": [
            {"kind": one.kind, "value": one.value, "note": one.remark}
            | ({"label": one.label} if one.label else {})
            for one in as_proposals(tx.facts.all(chat))
        ],
        **({"model_readings": [_reading(one) for one in readings]} if readings else {}),
        **({"order_watches": watches} if watches else {}),
        **({"order_requests": requests} if requests else {}),
        **({"staff_facts": by_staff} if by_staff else {}),
        **({"reply_traces": traces} if traces else {}),
        **({"suggestions": suggestions} if suggestions else {}),
        "removed": [
            {"kind": one.kind, "value": one.key, "at": _iso(one.at)} for one in tx.facts.removals(chat)
        ],
        **({"proven_contacts": proven} if proven else {}),
        "messages": [
            {"role": message.role, "text": message.text, "at": _iso(message.at)}
            | ({"marks": sorted(message.marks)} if message.marks else {})
            | ({"author": message.author} if message.author else {})
            for message in tx.messages.oldest_first(chat)
        ],
    } | ({"case_subjects": subjects} if subjects else {})


def _reading(one: Reading) -> dict[str, Any]:
    optional = {"label": one.fact.label, "replaces": one.fact.replaces, "wrong": one.wrong}
    return {
        "kind": one.fact.kind,
        "value": one.fact.value,
        "rank": one.rank.name.lower(),
        "quote": one.quote,
        "at": _iso(one.at),
    } | {key: value for key, value in optional.items() if value}


def _iso(at: datetime | None) -> str | None:
    return at.isoformat() if at else None
