"""The order and pace of posts to staff. Workers take turns on a clock that jumps to whatever is due next."""

import asyncio
import re
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import cycle

import pytest

from deskwren.channels.telegram.connection import open_bot
from deskwren.channels.telegram.outbound.api import BotApi
from deskwren.channels.telegram.outbound.notifier import TelegramNotifier
from deskwren.channels.telegram.outbound.pacing import wait_to_send
from deskwren.channels.telegram.outbound.send import Sender
from deskwren.config.settings import Settings
from deskwren.desk.handoff import Desk
from deskwren.memory.recorder import Recorder
from deskwren.worker.steps import send_next
from deskwren_storage.records import Message, Role
from deskwren_storage.repositories.desk.cases import Reason
from deskwren_storage.repositories.queues.claims import Work
from deskwren_storage.store import Store
from tests.desk.staff import GROUP
from tests.doubles.flood import Flood

LIVE = "444001"


class Rush(ExitStack):
    def __init__(self, telegram, database_url):
        super().__init__()
        telegram.forum(GROUP)
        self.telegram, self.seconds, self.flood = telegram, 0, Flood()
        self.posts = []
        """The time and the text of each post, with "edit" or "rename" for those."""
        self.stores = [self.enter_context(Store.open(database_url, self.clock)) for _ in range(2)]
        self.recorder = Recorder()
        settings = Settings.load(staff_group=GROUP)
        self.desk = Desk(settings, self.recorder, TelegramNotifier(settings))
        self._counts = dict.fromkeys(["sendMessage", "editMessageText", "editForumTopic"], 0)

    def clock(self):
        return datetime(2026, 3, 2, tzinfo=UTC) + timedelta(seconds=self.seconds)

    def does(self, action, *arguments):
        with self.stores[0].writing() as tx:
            action(tx, *arguments)

    def writes(self, chat, text):
        with self.stores[0].writing() as tx:
            self.desk.relay_to_staff(tx, chat, [self.recorder.append(tx, chat, Message(Role.CUSTOMER, text))])

    def ask(self, *numbers):
        for number in numbers:
            self.writes(str(number), f"Parcel {number} is late")
            self.does(self.desk.ask_for_person, str(number))

    def start_conversation(self):
        self.ask(LIVE)
        self.does(self.desk.take, LIVE)
        self.passes(60)
        self.posts.clear()
        return self.seconds

    def passes(self, seconds):
        asyncio.run(self._work(self.seconds + seconds))

    async def _work(self, until):
        async with open_bot(self.desk.settings) as bot:
            for store in cycle(self.stores):
                with store.writing() as tx:
                    claims, pause = tx.claims.take(Work.SEND, 8), tx.claims.seconds_to_next(Work.SEND)
                sender = Sender(BotApi(bot, partial(wait_to_send, store)), store, self.desk)
                for claim in claims:
                    await send_next(store, sender.send, None, claim)
                    self.does(lambda tx, claim=claim: tx.claims.release([claim]))
                    self._note_posts()
                if not claims:
                    if self.seconds >= until:
                        return
                    self.seconds = min(self.seconds + (pause or 2) + 0.001, until)

    def _note_posts(self):
        for (method, seen), label in zip(self._counts.items(), ["", "edit", "rename"], strict=True):
            for call in self.telegram.calls(method)[seen:]:
                assert self.flood.seconds_to_wait(GROUP, self.seconds) == 0
                self.flood.record(GROUP, self.seconds)
                self.posts.append((self.seconds, label or call["text"]))
                self._counts[method] += 1

    @property
    def order(self):
        """Each post as its text, or for a card as its customer."""
        return [int(text.split()[0]) if re.search(r"\nCase \d", text) else text for _, text in self.posts]


@pytest.fixture
def rush(telegram, database_url, store):
    with Rush(telegram, database_url) as opened:
        yield opened


def test_behind_fifty_new_cases_a_live_line_takes_seconds_and_cards_keep_their_order(rush):
    started, written = rush.start_conversation(), {}
    rush.ask(*range(1, 51))
    for number in range(9):
        rush.passes(20)
        assert len(rush.telegram.topics(GROUP)) - 1 == sum(isinstance(post, int) for post in rush.order)
        if number == 3:
            # A worker dies with the next card claimed.
            rush.seconds += 3.2
            rush.does(lambda tx: tx.claims.take(Work.SEND, 8))
        written[f"Customer: It hums at setting {number}"] = rush.seconds
        rush.writes(LIVE, f"It hums at setting {number}")
    rush.passes(30)
    arrived = {post: at for post, (at, _) in zip(rush.order, rush.posts, strict=True)}
    assert max(arrived[line] - at for line, at in written.items()) < 4
    assert [post for post in rush.order if isinstance(post, int)] == [*range(1, 51)]
    before_the_last_card = rush.order[: rush.order.index(50) + 1]
    assert "edit" not in before_the_last_card
    assert rush.order[-1] == "edit"
    assert arrived[50] - started < 1.1 * 3 * len(before_the_last_card)


def test_live_lines_go_as_one_post_then_the_urgent_card_then_cards_then_notices_then_edits(rush):
    rush.start_conversation()
    rush.ask(1, 2, 3)
    rush.writes("1", "Hello?")
    rush.does(rush.desk.flag, "3", Reason.URGENT)
    for line in ("The tall one", "With the green shade"):
        rush.writes(LIVE, line)
    rush.passes(60)
    lines = "Customer: The tall one\nCustomer: With the green shade"
    assert rush.order == [lines, 3, "Urgent.", 1, 2, "Customer: Hello?", "edit"]


def test_what_a_customer_wrote_while_waiting_goes_first_once_staff_take_the_case(rush):
    rush.ask(1)
    rush.passes(10)
    rush.ask(2, 3)
    rush.writes("1", "It was a gift")
    rush.does(rush.desk.take, "1")
    rush.passes(30)
    assert rush.order == [1, "Customer: It was a gift", 2, 3, "edit"]


def test_a_returning_customers_topic_is_renamed_after_the_cards_and_within_the_pace(rush):
    rush.ask(1)
    rush.does(lambda tx: rush.desk.close(tx, tx.cases.current("1")))
    rush.passes(10)
    rush.writes("1", "Now the shade is torn")
    rush.does(rush.desk.ask_for_person, "1")
    rush.ask(2, 3)
    rush.passes(30)
    assert rush.order == [1, 1, 2, 3, "rename"]
    assert "Now the shade is torn · 1" in rush.telegram.topics(GROUP).values()


def test_a_post_that_fails_gives_way_and_one_that_is_told_to_wait_keeps_its_place(rush):
    rush.telegram.fail("sendMessage", 429, "Too Many Requests: retry after 7", parameters={"retry_after": 7})
    rush.ask(1, 2)
    rush.passes(30)
    rush.telegram.fail("sendMessage", 502, "Bad Gateway")
    rush.ask(3, 4)
    rush.passes(30)
    assert rush.order == [1, 2, 4, 3]


def test_an_edit_that_waits_behind_cards_does_not_count_as_a_stuck_outbox(rush):
    rush.start_conversation()
    rush.does(rush.desk.note_change, LIVE)
    rush.ask(*range(1, 8))
    heads = set()
    for _ in range(3):
        rush.passes(4)
        rush.does(lambda tx: heads.add(tx.outbox.head()))
    assert len(heads - {None}) == 3
