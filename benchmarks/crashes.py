"""What becomes of customers' messages when the bot is killed while it answers, beside the peer."""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from random import Random

from benchmarks.bots import DESKWREN, FIRST_CHAT, PEER, Bot, print_table, wait_for
from benchmarks.databases import add_database_flags, database_of, scratch_database
from benchmarks.traffic import echoing_model, stored_tags, tags_answered
from deskwren_storage.repositories.queues.claims import LEASE_SECONDS
from deskwren_storage.store import Store

_SIDES = {"deskwren": DESKWREN, "peer": PEER}
_PROBE_CHAT = 333001
_PATIENCE_SECONDS = LEASE_SECONDS + 5
# A running worker renews its claims four times in each lease period.
_RENEWED_SECONDS = LEASE_SECONDS / 3


class Trial:
    """Send new messages before each kill, so that the bot is answering and not waiting for a lease."""

    def __init__(self, bot: Bot, store: Store | None) -> None:
        self._bot = bot
        self._store = store
        self._written: dict[int, list[str]] = defaultdict(list)
        self._under_way = 0
        self._busy_kills = 0

    def run(self, options: argparse.Namespace) -> None:
        random = Random(options.seed)
        chats = [FIRST_CHAT + number % options.chats for number in range(options.messages)]
        random.shuffle(chats)
        for kill in range(options.kills):
            wave = sorted((random.uniform(0, options.spread), chat) for chat in chats[kill :: options.kills])
            self._kill_during(wave, random.uniform(0, options.spread), kill % len(self._bot.processes))

    def _kill_during(self, wave: Sequence[tuple[float, int]], after_seconds: float, worker: int) -> None:
        given_up, answered = self._unanswered(), len(self._replied())
        with ThreadPoolExecutor(1) as customers:
            writing = customers.submit(self._write, wave)
            if not wait_for(lambda: len(self._replied()) > answered, 60, every=0.005):
                raise RuntimeError(f"{self._bot.name} answered nothing of a wave.")
            time.sleep(after_seconds)
            self._bot.kill_and_restart(worker)
            self._under_way += len(self._unanswered() - given_up)
            if claims := self._claims():
                time.sleep(_RENEWED_SECONDS)
                self._busy_kills += bool(claims & self._claims())
            writing.result()
        self._bot.wait_until_up()
        self._bot.answer_all([_PROBE_CHAT])
        # A reply that was sent but not recorded is repeated only when its claim has expired.
        wait_for(lambda: self._unanswered() <= given_up and not self._claims(), _PATIENCE_SECONDS)

    def _write(self, wave: Sequence[tuple[float, int]]) -> None:
        started = time.monotonic()
        for seconds, chat in wave:
            time.sleep(max(0, started + seconds - time.monotonic()))
            self._written[chat].append(self._bot.write(chat))

    def _claims(self) -> set[tuple[str, int]]:
        if self._store is None:
            return set()
        with database_of(self._store).reading() as sql:
            return set(
                sql.rows(
                    "SELECT token, expires_at FROM claims WHERE work IN ('turn', 'send') AND expires_at > ?",
                    int(time.time() * 1e6),
                )
            )

    def _replies(self, chat: int) -> list[str]:
        return [tag for text in self._bot.telegram.texts(chat) for tag in tags_answered(text)]

    def _replied(self) -> Counter[str]:
        return Counter(tag for chat in list(self._written) for tag in self._replies(chat))

    def _unanswered(self) -> set[str]:
        return {tag for tags in list(self._written.values()) for tag in tags} - self._replied().keys()

    def row(self) -> list[object]:
        replied, stored = self._replied(), {}
        if self._store:
            stored = {chat: stored_tags(self._store, chat) for chat in self._written}
        times_stored = Counter(tag for tags in stored.values() for tag in tags)
        disordered = sum(
            not (_in_order(self._replies(chat), tags) and _in_order(stored.get(chat, []), tags))
            for chat, tags in self._written.items()
        )
        written, repeated = sum(map(len, self._written.values())), replied.total() - len(replied)
        in_database = [
            self._busy_kills,
            written - len(times_stored),
            times_stored.total() - len(times_stored),
        ]
        return [
            self._bot.name,
            written,
            self._under_way,
            len(self._unanswered()),
            f"{repeated} ({repeated / len(replied):.1%})",
            disordered,
            *(in_database if self._store else ["no database"] * 3),
        ]


def _in_order(seen: Sequence[str], written: Sequence[str]) -> bool:
    places = [written.index(tag) for tag in seen]
    return places == sorted(places)


def measure(name: str, options: argparse.Namespace) -> list[object]:
    with echoing_model(options.model_delay), scratch_database(options.database_url) as url:
        variables = {"DATABASE_URL": url}
        # Otherwise the worker that polls would take every turn, and the others would be killed while idle.
        if concurrency := options.concurrency or (2 if options.workers > 1 else None):
            variables["DESKWREN_CONCURRENCY"] = str(concurrency)
        ours = name == DESKWREN
        with Store.open(url) as store, Bot(name, options.workers if ours else 1, **variables) as bot:
            trial = Trial(bot, store if ours else None)
            trial.run(options)
            return trial.row()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=200)
    parser.add_argument("--chats", type=int, default=25)
    parser.add_argument("--kills", type=int, default=8)
    parser.add_argument("--spread", type=float, default=0.5, metavar="SECONDS", help="how long a wave lasts")
    parser.add_argument("--model-delay", type=float, default=0.2, metavar="SECONDS")
    parser.add_argument("--concurrency", type=int, help="turns at once in each worker (2 with several)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=_SIDES)
    add_database_flags(parser)
    options = parser.parse_args()
    print_table(
        [
            *("Bot", "Messages", "Under way at a kill", "Unanswered", "Replies repeated"),
            *("Chats out of order", "Kills of a busy worker", "Not stored", "Stored twice"),
        ],
        [measure(name, options) for flag, name in _SIDES.items() if options.only in (None, flag)],
    )


if __name__ == "__main__":
    main()
