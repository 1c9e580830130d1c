"""Random days at a shop, against the real worker. A seed fixes the steps; the worker's timing varies."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from random import Random

import pytest

from deskwren.memory.service import facts_of
from tests.doubles import Answer

ADMIN, STAFF, GROUP = 900, 901, -100900
WORD = re.compile(r"zq[b-m]+")
LETTERS = str.maketrans("0123456789", "bcdfghjklm")
LINES = ("The {} lamp flickers.", "My email is {}@example.com", "Do you still sell the {} lamp?")
PASSING_FAULTS = (Answer.error(500), Answer.too_fast(), Answer.prompt_too_long())


@dataclass(eq=False)
class Life:
    """What should be known of a chat since it was last erased. Every text has a word of its own."""

    id: int
    live: list = field(default_factory=list)  # words, in the order of their messages
    imported: list = field(default_factory=list)
    emails: set = field(default_factory=set)
    editable: dict = field(default_factory=dict)  # Telegram's messages, by word
    owed_replies: list = field(default_factory=list)
    thread: int | None = None  # while staff have the chat


class Day:
    def __init__(self, shop, model, seed):
        self.shop, self.telegram, self.model = shop, shop.telegram, model
        self.random = Random(seed)
        self.numbers = count(1)
        self.lives = {chat: Life(chat) for chat in range(555001, 555005)}
        self.owners = {}  # the life that each word belongs to
        self.troubles = {}  # the model's first answer to a word
        self.lost_receipts = Counter()
        self.admin = shop.customer(ADMIN)
        model.reply, model.summary = self.reply, lambda call: f"About {' '.join(WORD.findall(call.text))}."
        self.telegram.forum(GROUP)
        shop.open(admins=str(ADMIN), staff_group=GROUP, buffer_tokens=64, chat_messages_per_hour=0)

    def reply(self, call):
        word = WORD.findall(call.dialogue[-1][1])[-1]
        return self.troubles.pop(word, f"Noted: {word}.")

    def new_word(self, life):
        word = "zq" + str(next(self.numbers)).translate(LETTERS)
        self.owners[word] = life
        return word

    def play(self):
        """Every kind of step comes up, in a random order. Few of them wait for the worker."""
        steps = [self.write] * 40 + [self.edit] * 6 + [self.model_fails, self.send_fails] * 3
        steps += [self.hand_over, self.import_history, self.restart, self.check] * 2
        steps += [self.forget, self.erase_during_a_turn, self.restart_before_confirming, self.poll_fails]
        steps += [self.hand_back] * 3
        self.random.shuffle(steps)
        for step in steps:
            life = self.random.choice(list(self.lives.values()))
            print(step.__name__, life.id)
            step(life)
        # Whatever was wrongly kept must get its chance to reach a prompt.
        for life in self.lives.values():
            self.hand_back(life)
            self.write(life)
        self.check()

    def write(self, life, trouble=None):
        word, line = self.new_word(life), self.random.choice(LINES)
        if trouble:
            self.troubles[word] = trouble
        if "@" in line:
            life.emails.add(word)
        life.editable[word] = self.telegram.say(life.id, line.format(word))
        life.live.append(word)
        if life.thread is None:
            life.owed_replies.append(word)

    def edit(self, life):
        if life.live:
            place = self.random.randrange(len(life.live))
            old, new = life.live[place], self.new_word(life)
            life.editable[new] = self.telegram.edit(life.editable.pop(old), LINES[1].format(new))
            life.live[place] = new
            life.emails = life.emails - {old} | {new}

    def import_history(self, life):
        word, number = self.new_word(life), next(self.numbers)
        message = {"id": 9000 + number, "type": "message", "date_unixtime": str(1740000000 + number * 3600)}
        message |= {"from": "Mira", "from_id": f"user{life.id}", "text": LINES[1].format(word)}
        export = {"name": "Mira", "type": "personal_chat", "id": life.id, "messages": [message]}
        file = self.telegram.file(json.dumps(export).encode(), "result.json")
        self.admin.says(None, document=file, caption="/import_transcript")
        assert self.admin.presses("Confirm").startswith("Imported.")
        life.imported.append(word)
        life.emails.add(word)

    def hand_over(self, life):
        if life.thread is None:
            self.telegram.say(life.id, "/human")
            self.shop.settle()
            with self.shop.store.reading() as tx:
                [topic] = tx.topics.of(str(life.id))
            life.thread = topic.thread_id
            self.as_staff(life, f"I will look at the {self.new_word(life)} shelf.")

    def hand_back(self, life):
        if life.thread is not None:
            self.shop.settle()
            self.as_staff(life, "/resolve")
            life.thread = None

    def as_staff(self, life, text):
        self.telegram.say_in_topic(STAFF, GROUP, life.thread, text)
        self.shop.settle()

    def forget(self, life):
        self.telegram.say(life.id, "/forget")
        self.check()
        self.telegram.press(life.id, self.shop.customer(life.id).last, "Erase")
        self.lives[life.id] = Life(life.id)
        self.write(self.lives[life.id])

    def erase_during_a_turn(self, life):
        self.hand_back(life)
        self.check()
        with self.model.hold("reply-model") as gate:
            self.write(life)
            gate.wait_arrived()
            with self.shop.store.writing() as tx:
                tx.chats.erase(str(life.id))
        self.lives[life.id] = Life(life.id)

    def model_fails(self, life):
        # Faults that overlapped would add up to an outage, whose replies name no word.
        self.shop.wait_until(lambda: not any(word in self.troubles for word in self.owed()))
        self.write(life, self.random.choice(PASSING_FAULTS))

    def owed(self):
        return [word for life in self.lives.values() for word in life.owed_replies]

    def send_fails(self, life):
        kind = self.random.choice(["refused", "dropped", "receipt lost"])
        if kind == "refused":
            self.telegram.fail("sendMessage", 502, "Bad Gateway", chat_id=life.id)
        else:
            self.telegram.drop("sendMessage", chat_id=life.id, delivered=kind == "receipt lost")
            self.lost_receipts[life.id] += kind == "receipt lost"
        self.write(life)

    def poll_fails(self, _):
        self.telegram.drop("getUpdates", delivered=True)

    def restart(self, _):
        self.shop.restart()

    def restart_before_confirming(self, life):
        """Telegram hands the next worker an update that is in the inbox already."""
        self.shop.settle()
        self.shop.wait_until(lambda: self.telegram.polling)
        polls = len(self.telegram.attempts("getUpdates"))
        self.telegram.fail("getUpdates", 502, "Bad Gateway", times=None)
        self.write(life)
        self.shop.wait_until(lambda: len(self.telegram.attempts("getUpdates")) > polls)
        self.shop.restart()
        self.telegram.heal()

    def check(self, _=None):
        self.shop.settle()
        self.check_prompts()
        with self.shop.store.reading() as tx:
            assert tx.inbox.dead_letters() == tx.outbox.dead_letters() == []
            for life in self.lives.values():
                chat = str(life.id)
                said = [message.text for message in tx.messages.oldest_first(chat) if message.by_customer]
                self.check_facts(life, facts_of(tx, chat), said)
                self.check_settled_once(life, said)

    def check_prompts(self):
        for call in self.model.calls:
            lives = {self.owners[word] for word in WORD.findall(call.text)}
            assert len({life.id for life in lives}) <= 1, f"Another chat's words in:\n{call.text}"
            assert len(lives) <= 1, f"Erased words in:\n{call.text}"

    def check_facts(self, life, facts, said):
        for fact in facts:
            assert fact.value in fact.quote, f"{fact} is not in its quote."
            assert any(fact.quote in text for text in said), f"Chat {life.id} never said {fact.quote!r}."
        assert {fact.value for fact in facts} == {f"{word}@example.com" for word in life.emails}

    def check_settled_once(self, life, said):
        assert WORD.findall(" ".join(said)) == life.imported + life.live, "Not stored once each, in order."
        answered = [
            word
            for text in self.telegram.texts(life.id)
            for word in WORD.findall(text)
            if text.startswith("Noted") and self.owners[word] is life
        ]
        assert list(dict.fromkeys(answered)) == life.owed_replies, "Not answered each, in order."
        assert len(answered) - len(life.owed_replies) <= self.lost_receipts[life.id], "Answered twice."


@pytest.mark.parametrize("seed", [1, 2])
def test_a_random_day_settles_every_message_once_and_keeps_chats_apart(shop, model, seed):
    Day(shop, model, seed).play()
    assert model.summaries
