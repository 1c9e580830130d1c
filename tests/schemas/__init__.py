"""A small shop at each released schema, and what it must give when today's code opens it."""

import json
from dataclasses import asdict
from pathlib import Path

from deskwren.knowledge.orders import verified_orders
from deskwren.memory import recall
from deskwren.transcripts.export import export_chat
from tests.harness.knowledge import relevant_passages

FOLDER = Path(__file__).parent


def as_recorded(case):
    """The fixtures call `remind_at` by the name of its column."""
    fields = asdict(case)
    del fields["about"], fields["urgent"]
    fields["raise_at"] = fields.pop("remind_at")
    return fields


def contents(tx):
    """What users can get at, as JSON would have it."""
    found = {
        "chats": [export_chat(tx, chat) for chat in tx.chats.ids()],
        "recalled": [message.text for message in recall.search(tx, "501", "cracked shade", 1)],
        "orders": [asdict(order) for order in verified_orders(tx, "501")],
        "articles": [asdict(passage) for passage in relevant_passages(tx, "Can I return a lamp?")],
        "passages": [(one.source, one.text) for one in tx.articles.live_passages()],
        "saved_replies": tx.saved_replies.all(),
        "cases": [as_recorded(tx.cases.latest(chat)) for chat in ("501", "502")],
        "promises": [asdict(promise) for promise in tx.promises.owed("501")],
        "topics": [asdict(topic) for topic in tx.topics.of("501")],
        "edits": tx.revisions.latest("501", 9),
        "imports": [(one.chats, one.messages) for one in tx.imports.all()],
        "alias": tx.imports.resolve_link("csv:7"),
        "inbox": [entry.payload for entry in tx.inbox.waiting("503", 9)],
        "outbox": [entry.payload for entry in tx.outbox.waiting("502", 9)],
    }
    return json.loads(json.dumps(found, default=str))
