"""Chats to change, and the facts that a chat would have had if it had never been changed."""

from importlib.resources import files

from deskwren.memory.recorder import Recorder
from deskwren.memory.service import facts_of
from deskwren_storage.records import Mark, Message, Role

_FIRST_COLUMNS = "chat, at, message, position, kind, key, value, quote, origin, rank, corrects, disowns"
RECORDER = Recorder()
CHATTER = ["Is it going to rain there?", "> It may well."]


def said(line, source=None):
    """A line that starts with `> ` is the bot's."""
    if line.startswith("> "):
        return Message(Role.AGENT, line[2:], source=source, marks=frozenset({Mark.AUTOMATIC}))
    return Message(Role.CUSTOMER, line, source=source)


def write(store, lines, chat="42"):
    """Each message's source is its number, from 0."""
    with store.writing() as tx:
        start = tx.messages.count(chat)
        return [RECORDER.append(tx, chat, said(line, str(n))) for n, line in enumerate(lines, start)]


def current(store, chat="42"):
    with store.reading() as tx:
        return {fact.value for fact in facts_of(tx, chat) if fact.current}


def texts(store, chat="42"):
    with store.reading() as tx:
        return [message.text for message in tx.messages.oldest_first(chat)]


def derived(store, chat="42"):
    """The facts and search terms, with each message known by its number in the chat."""
    with store.reading() as tx:
        numbers = {message.id: n for n, message in enumerate(tx.messages.oldest_first(chat))}
        facts = [one._replace(place=numbers[one.place.id]) for one in tx.facts.all(chat)]
    with store._database.reading() as sql:
        terms = sql.rows("SELECT term, message, occurrences FROM terms WHERE chat = ?", chat)
    return facts, {(term, numbers[message], occurrences) for term, message, occurrences in terms}


def derived_afresh(store, chat="42"):
    with store.writing() as tx:
        tx.chats.drop("afresh")
        for message in list(tx.messages.oldest_first(chat)):
            RECORDER.append(tx, "afresh", message)
    return derived(store, "afresh")


def as_released(store):
    """Leave only the mentions that the migration makes of a released database."""
    [file] = (one for one in files("deskwren_storage.migrations").iterdir() if "_mentions" in one.name)
    script = file.read_text(encoding="utf-8")
    code = "\n".join(line for line in script.splitlines() if not line.startswith("--"))
    with store._database.writing() as sql:
        sql.run("DELETE FROM mentions")
        for statement in map(str.strip, code.split(";")):
            if statement.startswith(("INSERT", "UPDATE")):
                sql.run(statement.replace("INTO mentions", f"INTO mentions ({_FIRST_COLUMNS})"))
