"""A shop with its worker, and customers who write to it."""

from contextlib import ExitStack
from itertools import count

from deskwren.memory.service import facts_of
from tests.harness.workers import WorkerProcess, WorkerThread

# A new Python process can take most of a minute to start on a busy machine.
PATIENCE_SECONDS = 90


class Customer:
    def __init__(self, shop, user_id, **sender):
        self._shop = shop
        self._sender = sender
        self.id = user_id
        self.chat = str(user_id)

    @property
    def received(self):
        return self._shop.telegram.texts(self.id)

    def writes(self, text, **fields):
        """Send a message, and do not wait."""
        return self._shop.telegram.say(self.id, text, **self._sender, **fields)

    def says(self, text, **fields):
        """Send a message, and return the next one that arrives."""
        before = len(self.received)
        self.writes(text, **fields)
        return self.waits_for(before + 1)[before]

    @property
    def last(self):
        """The latest message from the bot, as it now stands."""
        return self._shop.telegram.messages(self.id)[-1]

    @property
    def buttons(self):
        return [
            button["text"]
            for row in self.last.get("reply_markup", {}).get("inline_keyboard", [])
            for button in row
        ]

    def presses(self, label):
        """Tap a button of the latest message, and return the next one that arrives."""
        before = len(self.received)
        self._shop.telegram.press(self.id, self.last, label)
        return self.waits_for(before + 1)[before]

    def waits_for(self, total):
        return self._shop.telegram.wait_for_texts(self.id, total, timeout=PATIENCE_SECONDS)

    @property
    def transcript(self):
        with self._shop.store.reading() as tx:
            return [(message.role.value, message.text) for message in tx.messages.oldest_first(self.chat)]

    @property
    def summary(self):
        with self._shop.store.reading() as tx:
            return tx.summaries.get(self.chat).text

    @property
    def facts(self):
        """The current values."""
        with self._shop.store.reading() as tx:
            return {fact.value for fact in facts_of(tx, self.chat) if fact.current}


class Shop(ExitStack):
    def __init__(self, telegram, store, clock, folder, *, forks=False):
        super().__init__()
        self.telegram = telegram
        telegram.seconds = lambda: clock().timestamp()
        self.store = store
        self.clock = clock
        self.forks = forks
        self._folder = folder
        self._numbers = count(1)
        self._worker = None
        self._overrides = {}

    def customer(self, user_id=None, **sender):
        return Customer(self, user_id or 555000 + next(self._numbers), **sender)

    def open(self, **settings):
        """Start a worker in a thread, on this shop's clock."""
        self._overrides = settings
        self._worker = WorkerThread(self.clock, settings)
        self.callback(self._worker.stop)
        return self

    def close_worker(self):
        self._worker.stop()

    def restart(self, **settings):
        self.close_worker()
        return self.open(**self._overrides | settings)

    def spawn(self, **variables):
        """Start `deskwren run` as a process."""
        worker = WorkerProcess(
            self._folder / f"worker-{next(self._numbers)}.log", variables, forked=self.forks
        )
        self.callback(worker.stop)
        return worker

    def wait_until(self, condition):
        self.telegram.wait_until(condition, timeout=PATIENCE_SECONDS)

    def settle(self):
        """Wait until every update so far has been acted on, and every reply sent."""

        def idle():
            if self.telegram.unconfirmed:
                return False
            with self.store.reading() as tx:
                return tx.inbox.count_waiting() == tx.outbox.count_waiting() == 0

        self.wait_until(idle)
