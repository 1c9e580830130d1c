"""How long a turn takes with many chats stored, against a tenth as many."""

import argparse
import math
import sys
import time
from contextlib import ExitStack
from random import Random
from statistics import median, quantiles

from benchmarks.bots import DESKWREN, FIRST_CHAT, Bot, print_table, wait_for
from benchmarks.databases import add_database_flags, database_of, scratch_database
from benchmarks.traffic import echoing_model
from deskwren_storage.engine.database import Sql, marks
from deskwren_storage.store import Store
from tests.doubles import ModelDouble

_RECORDED = range(FIRST_CHAT, FIRST_CHAT + 100)
_TURNS_RECORDED = 10
_WARM_TURNS = 20
_COPIES_PER_COMMIT = 20

# For each table: the columns that hold a message's id, and the others.
_TABLES = {
    "chats": ("cursor_id", "summary, cursor_at, generation"),
    "messages": ("id", "at, role, text, marks"),
    "facts": ("message", "kind, key, value, quote, at, position, origin, remark"),
    "terms": ("message", "term, at, occurrences, length"),
}
_CONTACT = "name, language, route, heard_at"
_USAGE = "at, purpose, model, prompt_tokens, completion_tokens, estimated"


def _copy(sql: Sql, number: int, id_span: int, last_usage: int) -> None:
    """Copies get negative message ids, so that they never collide with ids that the database assigns."""
    chats = list(map(str, _RECORDED))
    chat = f"CAST(CAST(chat AS BIGINT) + {number * len(chats)} AS TEXT)"
    recorded = f"WHERE chat IN ({marks(chats)})"
    for table, (message, rest) in _TABLES.items():
        # A live message must not be taken for a repeat of a copied one.
        source = (", source", ", 'copy:' || source") if table == "messages" else ("", "")
        sql.run(
            f"INSERT INTO {table} (chat, {message}, {rest}{source[0]})"
            f" SELECT {chat}, {message} - {number * id_span}, {rest}{source[1]} FROM {table} {recorded}",
            *chats,
        )
    sql.run(
        f"INSERT INTO contacts (chat, {_CONTACT}) SELECT {chat}, {_CONTACT} FROM contacts {recorded}", *chats
    )
    sql.run(f"INSERT INTO usage ({_USAGE}) SELECT {_USAGE} FROM usage WHERE id <= ?", last_usage)


class Size:
    def __init__(self, stack: ExitStack, chats: int, options: argparse.Namespace) -> None:
        self._copies = math.ceil(chats / len(_RECORDED))
        self._url = stack.enter_context(scratch_database(options.database_url))
        self._database = database_of(stack.enter_context(Store.open(self._url)))
        self._bot = stack.enter_context(Bot(DESKWREN, options.workers, DATABASE_URL=self._url))
        self.seconds: list[float] = []

    def fill(self) -> None:
        for _ in range(_TURNS_RECORDED):
            self._bot.answer_all(_RECORDED)
        wait_for(lambda: not self._count("outbox WHERE state = 'waiting'"), 30)
        for process in self._bot.processes:
            process.kill()
        with self._database.reading() as sql:
            id_span = sql.value("SELECT max(id) FROM messages") + 1
            last_usage = sql.value("SELECT max(id) FROM usage")
        for first in range(1, self._copies, _COPIES_PER_COMMIT):
            with self._database.writing() as sql:
                for number in range(first, min(first + _COPIES_PER_COMMIT, self._copies)):
                    _copy(sql, number, id_span, last_usage)
        if not self._url.startswith("sqlite"):
            # PostgreSQL would have gathered these statistics while the tables grew.
            with self._database.writing() as sql:
                sql.run("ANALYZE")
        self.counts = [f"{self._count(table):,}" for table in _TABLES]
        self.counts.append(f"{self._bytes() / self._count('messages'):,.0f}")
        for number in range(len(self._bot.processes)):
            self._bot.kill_and_restart(number)
        self._bot.wait_until_up()

    def _bytes(self) -> int:
        with self._database.reading() as sql:
            if self._url.startswith("sqlite"):
                return sql.value("PRAGMA page_count") * sql.value("PRAGMA page_size")
            return sql.value("SELECT pg_database_size(current_database())")

    def _count(self, rows: str) -> int:
        with self._database.reading() as sql:
            return sql.value(f"SELECT count(*) FROM {rows}")

    def take_turn(self, random: Random, model: ModelDouble) -> None:
        chat = FIRST_CHAT + random.randrange(self._copies * len(_RECORDED))
        self.seconds += self._bot.answer_all([chat])
        prompt = model.replies[-1]
        if "@example.com" not in prompt.system or len(prompt.dialogue) < _TURNS_RECORDED:
            raise RuntimeError(f"The prompt for chat {chat} lacks its stored facts or messages.")


def measure(options: argparse.Namespace) -> list[Size]:
    random = Random(options.seed)
    with echoing_model() as model, ExitStack() as stack:
        sizes = [Size(stack, chats, options) for chats in (options.chats // 10, options.chats)]
        for size in sizes:
            started = time.monotonic()
            size.fill()
            print(f"Stored {size.counts[0]} chats in {time.monotonic() - started:.0f} s.", file=sys.stderr)
        # The sizes run alternately, so that a busy machine slows them equally.
        for _ in range(_WARM_TURNS + options.turns):
            for size in sizes:
                size.take_turn(random, model)
        return sizes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chats", type=int, default=100_000, help="in the larger database; 20 messages each")
    parser.add_argument("--turns", type=int, default=300, help="timed on each database")
    parser.add_argument("--seed", type=int, default=1)
    add_database_flags(parser)
    sizes = measure(parser.parse_args())
    timed = [size.seconds[_WARM_TURNS:] for size in sizes]
    print_table(
        [
            "Chats",
            "Messages",
            "Facts",
            "Index rows",
            "Bytes a message",
            "Median turn",
            "95th percentile",
            "Times the smaller",
        ],
        [
            [
                *size.counts,
                f"{median(seconds) * 1000:.1f} ms",
                f"{quantiles(seconds, n=20)[-1] * 1000:.1f} ms",
                f"{median(seconds) / median(timed[0]):.2f}",
            ]
            for size, seconds in zip(sizes, timed, strict=True)
        ],
    )


if __name__ == "__main__":
    main()
