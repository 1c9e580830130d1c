"""Small exports of our own, and a shop's database to import them into."""

import json
from datetime import UTC, datetime, timedelta
from itertools import count

from deskwren.config.settings import Settings
from deskwren.memory.recorder import Recorder
from deskwren.memory.service import facts_of
from deskwren.transcripts.export import export_chat
from deskwren.transcripts.importer import Importer, ImportOptions
from deskwren_storage.records import Message, Role

MORNING = datetime(2024, 7, 15, 9, 15, 7, tzinfo=UTC)


def later(seconds):
    return MORNING + timedelta(seconds=seconds)


def _turns(lines):
    """A line that starts with `> ` is the shop's. A pair gives its seconds after `MORNING`, or None."""
    for number, line in enumerate(lines):
        seconds, text = line if isinstance(line, tuple) else (number * 100, line)
        role = "agent" if text.startswith("> ") else "customer"
        yield role, text.removeprefix("> "), None if seconds is None else later(seconds)


def own(*lines, chat="42", **carried):
    messages = [{"role": role, "text": text, "at": at and at.isoformat()} for role, text, at in _turns(lines)]
    return json.dumps({"chat": chat, "messages": messages, **carried}) + "\n"


def undated(*lines, chat="42"):
    return own(*((None, line) for line in lines), chat=chat)


def telegram_json(*lines, first_id=1):
    messages = [
        {
            "id": number,
            "type": "message",
            "date_unixtime": str(int(at.timestamp())),
            "from": "Lena" if role == "customer" else "Shop",
            "from_id": "user42" if role == "customer" else "user7",
            "text": text,
        }
        for number, (role, text, at) in enumerate(_turns(lines), first_id)
    ]
    return json.dumps({"name": "Lena", "type": "personal_chat", "id": 42, "messages": messages})


def whatsapp(*lines, customer="Lena Vogt"):
    return "".join(
        f"{at:%d/%m/%Y, %H:%M} - {customer if role == 'customer' else 'Tea Shop'}: {text}\n"
        for role, text, at in _turns(lines)
    )


class Desk:
    def __init__(self, store, folder):
        self.store = store
        self._paths = (folder / f"export-{number}" for number in count(1))

    def file(self, content):
        path = next(self._paths)
        path.write_text(content, encoding="utf-8")
        return path

    def imports(self, *contents, dry_run=False, on_progress=None, **options):
        importer, paths = Importer(self.store, Settings.load()), map(self.file, contents)
        return importer.run(paths, ImportOptions(**options), dry_run=dry_run, on_progress=on_progress)

    def hears(self, text, chat="42", at=None):
        """Store a customer's message as a worker would, now or at a given time."""
        with self.store.writing() as tx:
            store = Recorder().insert if at else Recorder().append
            return store(tx, chat, Message(Role.CUSTOMER, text, at))

    def texts(self, chat="42"):
        return [message["text"] for message in self.export(chat)["messages"]]

    def facts(self, chat="42"):
        with self.store.reading() as tx:
            return {fact.value for fact in facts_of(tx, chat) if fact.current}

    def export(self, chat="42"):
        with self.store.reading() as tx:
            return export_chat(tx, chat)

    def chats(self):
        with self.store.reading() as tx:
            return tx.chats.ids()

    def rows(self, table):
        with self.store._database.reading() as sql:
            return sorted(sql.rows(f"SELECT * FROM {table}"), key=repr)

    def summarise(self, text, chat="42"):
        with self.store.writing() as tx:
            last = next(tx.messages.newest_first(chat))
            tx.summaries.advance(chat, tx.summaries.get(chat), text, last.place)
