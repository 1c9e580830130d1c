"""Mixed load with random faults of Telegram and the model: what is lost, queued and held in memory."""

import argparse
import time
from collections import Counter, defaultdict
from random import Random

from benchmarks.bots import DESKWREN, FIRST_CHAT, Bot, print_table, wait_for
from benchmarks.databases import add_database_flags, scratch_database
from benchmarks.traffic import echoing_model, new_message, stored_tags, tags_answered, tags_in
from deskwren_storage.store import Store
from tests.doubles import Answer, ModelDouble

_ADMIN = 900
_SAMPLES = 10
_DRAIN_SECONDS = 180
_MODEL_SECONDS = 0.2
_VARIABLES = {
    "DESKWREN_ADMINS": str(_ADMIN),
    "DESKWREN_BURST_SECONDS": "1",
    "DESKWREN_PACING": "true",
    # Small, so that summaries are written all through a short run.
    "DESKWREN_BUFFER_TOKENS": "200",
}
_BAD_ANSWERS = (
    Answer.error(500),
    Answer.too_fast(retry_after_seconds=1),
    Answer.prompt_too_long(),
    Answer.html(),
    Answer.not_json(),
    Answer.no_choices(),
    Answer.no_text(),
)


class Soak:
    def __init__(self, bot: Bot, model: ModelDouble, store: Store, options: argparse.Namespace) -> None:
        self._bot, self._telegram, self._model, self._store = bot, bot.telegram, model, store
        self._options = options
        self._random = Random(options.seed)
        self._written: dict[int, list[str]] = defaultdict(list)
        self._latest: dict[int, dict] = {}
        self._active = list(range(FIRST_CHAT, FIRST_CHAT + options.chats))
        self._with_staff: set[int] = set()
        self._faults = 0
        self.samples: list[list[object]] = []

    def run(self) -> None:
        self._telegram.enforce_flood_limits = True
        options, started = self._options, time.monotonic()
        events = [(options.seconds * number / _SAMPLES, self._sample) for number in range(_SAMPLES + 1)]
        for act, rate in ((self._act_as_customer, options.rate), (self._break, options.fault_rate)):
            events += [
                (self._random.uniform(0, options.seconds), act) for _ in range(int(options.seconds * rate))
            ]
        self._started = started
        for seconds, act in sorted(events, key=lambda event: event[0]):
            time.sleep(max(0, started + seconds - time.monotonic()))
            act()
        self._telegram.heal()
        self._model.heal()
        self._model.delay_seconds = _MODEL_SECONDS
        wait_for(lambda: not any(self._queues()), _DRAIN_SECONDS, every=0.2)
        self._sample(", drained")

    def _act_as_customer(self) -> None:
        place, roll = self._random.randrange(len(self._active)), self._random.random()
        chat = self._active[place]
        if roll < 0.05 and chat in self._latest:
            self._telegram.edit(self._latest[chat], self._latest[chat]["text"] + " It was a gift.")
        elif roll < 0.10:
            self._telegram.say(chat, self._random.choice(["/start", "/help", "/memory"]))
        elif roll < 0.13:
            if roll < 0.103:
                self._telegram.say(chat, "/human")
                self._with_staff.add(chat)
                self._write(chat)
            # Customers come and go, which reveals memory that is kept for each chat.
            self._active[place] = max(self._active) + 1
        else:
            for _ in range(3 if roll < 0.20 else 1):
                self._write(chat)

    def _write(self, chat: int) -> None:
        tag, text = new_message(chat)
        self._latest[chat] = self._telegram.say(chat, text)
        self._written[chat].append(tag)

    def _break(self) -> None:
        random, telegram, model = self._random, self._telegram, self._model
        method, times = random.choice(["sendMessage", "sendMessage", "getUpdates"]), random.randint(1, 3)
        too_many = "Too Many Requests: retry after 2"
        faults = [
            lambda: telegram.fail(method, 502, "Bad Gateway", times=times),
            lambda: telegram.fail(method, 429, too_many, parameters={"retry_after": 2}),
            lambda: telegram.drop(method, times),
            lambda: telegram.drop(method, delivered=True),
            lambda: model.fail(random.choice(_BAD_ANSWERS), times=times),
            lambda: model.fail(random.choice(_BAD_ANSWERS), model="memory-model"),
            lambda: setattr(model, "delay_seconds", random.choice([_MODEL_SECONDS] * 3 + [2])),
            # Now and then, enough failures in a row to count as an outage.
            lambda: model.fail(503, times=random.choice([1, 1, 1, 10])),
        ]
        random.choice(faults)()
        self._faults += 1

    def _queues(self) -> list[int]:
        unconfirmed = len(self._telegram.unconfirmed)
        with self._store.reading() as tx:
            return [unconfirmed, tx.inbox.count_waiting(), tx.outbox.count_waiting()]

    def _sample(self, note: str = "") -> None:
        self._bot.wait_until_up()
        self.samples.append(
            [
                f"{time.monotonic() - self._started:.0f} s{note}",
                sum(map(len, self._written.values())),
                self._faults,
                *self._queues(),
                ", ".join(f"{process.resident_megabytes:.1f} MB" for process in self._bot.processes),
            ]
        )

    def _unanswered(self, chat: int) -> set[str]:
        """A message is answered if the next reply in its transcript reached Telegram."""
        unanswered, waiting = set(self._written[chat]), []
        received = Counter(self._telegram.texts(chat))
        with self._store.reading() as tx:
            for message in tx.messages.oldest_first(str(chat)):
                if message.by_customer:
                    waiting += tags_in(message.text)
                    continue
                if received[message.text]:
                    received[message.text] -= 1
                    unanswered.difference_update(waiting)
                waiting = []
        return unanswered

    def outcome(self) -> dict[str, int]:
        written = {tag for tags in self._written.values() for tag in tags}
        stored = Counter(tag for chat in self._written for tag in stored_tags(self._store, chat))
        replies = Counter(
            text for chat in self._written for text in self._telegram.texts(chat) if tags_answered(text)
        )
        with self._store.reading() as tx:
            aside = len(tx.inbox.dead_letters()) + len(tx.outbox.dead_letters())
        return {
            "Messages": len(written),
            "Answered by the model": len({tag for text in replies for tag in tags_answered(text)}),
            "Lost": len(written - stored.keys()),
            "Stored twice": stored.total() - len(stored),
            "Unanswered, outside chats left to staff": sum(
                len(self._unanswered(chat)) for chat in self._written.keys() - self._with_staff
            ),
            "Replies repeated": replies.total() - len(replies),
            "Set aside": aside,
            "Tracebacks logged": sum(process.log.count("Traceback") for process in self._bot.processes),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--chats", type=int, default=100, help="active at a time")
    parser.add_argument("--rate", type=float, default=10, help="customers' actions a second")
    parser.add_argument("--fault-rate", type=float, default=0.5, help="faults a second")
    parser.add_argument("--seed", type=int, default=1)
    add_database_flags(parser)
    options = parser.parse_args()
    with (
        echoing_model(_MODEL_SECONDS) as model,
        scratch_database(options.database_url) as url,
        Store.open(url) as store,
        Bot(DESKWREN, options.workers, DATABASE_URL=url, **_VARIABLES) as bot,
    ):
        soak = Soak(bot, model, store, options)
        soak.run()
        outcome = soak.outcome()
    print_table(
        ["Time", "Messages", "Faults", "At Telegram", "Inbox", "Outbox", "Resident memory"], soak.samples
    )
    print()
    print_table(["Outcome", "Count"], outcome.items())


if __name__ == "__main__":
    main()
