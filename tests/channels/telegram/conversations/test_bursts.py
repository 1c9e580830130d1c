"""Messages that belong together get one reply."""

PASTE = ["It began well.\n" * 269 + "Yes.", "Then it hummed.\n" * 249 + "Yes.", "Order 1042, can you help?"]


def waiting(shop):
    with shop.store.reading() as tx:
        return tx.inbox.count_waiting()


def test_fragments_in_a_row_make_one_turn(shop, model):
    ana = shop.customer()
    for text in ("hi", "my lamp is broken", "order 1042"):
        ana.writes(text)
    shop.open(burst_seconds=0.3).settle()
    assert ana.received == ["Reply 1."]
    assert [call.dialogue for call in model.replies] == [[("user", "hi\nmy lamp is broken\norder 1042")]]
    assert [role for role, _ in ana.transcript] == ["customer"] * 3 + ["agent"]
    assert ana.facts == {"1042"}


def test_each_fragment_starts_the_quiet_time_again(shop, model):
    ana = shop.open(burst_seconds=60).customer()
    for count, text in enumerate(("hi", "my lamp", "is broken"), 1):
        ana.writes(text)
        shop.wait_until(lambda count=count: waiting(shop) == count)
        shop.clock.advance(seconds=40)
    shop.clock.advance(seconds=21)
    shop.settle()
    assert [call.dialogue for call in model.replies] == [[("user", "hi\nmy lamp\nis broken")]]


def test_a_customer_who_never_pauses_is_answered_after_five_quiet_times(shop, model):
    ana = shop.open(burst_seconds=60).customer()
    for count in range(1, 7):
        ana.writes(f"and {count}")
        shop.wait_until(lambda count=count: waiting(shop) == count)
        assert ana.received == []
        shop.clock.advance(seconds=50.5)
    assert ana.waits_for(1) == ["Reply 1."]


def test_with_no_quiet_time_each_message_is_answered(shop, model):
    ana = shop.customer()
    ana.writes("hi")
    ana.writes("my lamp is broken")
    shop.open().settle()
    assert ana.received == ["Reply 1.", "Reply 2."]


def test_a_paste_that_telegram_split_gets_one_reply_even_with_no_quiet_time(shop, model):
    ana = shop.customer()
    for part in PASTE:
        ana.writes(part)
    shop.open().settle()
    assert ana.received == ["Reply 1."]
    assert model.replies[0].dialogue == [("user", "\n".join(PASTE))]


def test_the_question_after_a_paste_too_long_for_the_prompt_is_still_shown(shop, model):
    ana = shop.customer()
    for part in PASTE:
        ana.writes(part)
    shop.open(prompt_tokens=1000).settle()
    [(_, shown)] = model.replies[0].dialogue
    assert shown.startswith("It began well.")
    assert shown.endswith(f"…\n{PASTE[-1]}")
    assert [text for _, text in ana.transcript[:3]] == PASTE


def test_an_album_of_five_photos_gets_one_reply(shop, model, telegram):
    ana = shop.customer()
    for number in range(5):
        caption = {} if number else {"caption": "Order 1042 came like this"}
        ana.writes(None, photo=[telegram.file(b"\xff\xd8\xff%d" % number)], media_group_id="7", **caption)
    shop.open().settle()
    assert ana.received == ["Reply 1."]
    assert len(set(model.replies[0].images)) == 5
    assert ana.facts == {"1042"}


def test_a_command_ends_a_burst_and_keeps_its_place(shop, model):
    ana = shop.customer()
    for text in ("My order is 1042", "/memory", "thanks"):
        ana.writes(text)
    shop.open(burst_seconds=0.1).settle()
    first, memory, last = ana.received
    assert (first, last) == ("Reply 1.", "Reply 2.")
    assert "1042" in memory


def test_an_entry_that_cannot_be_read_does_not_fail_the_burst_before_it(shop, model):
    ana = shop.customer()
    message = {"message_id": 1, "chat": {"id": ana.id, "type": "private"}, "from": {"id": ana.id}}
    with shop.store.writing() as tx:
        tx.inbox.add(ana.chat, {"message": message | {"text": "My order is 1042"}}, "first")
        tx.inbox.add(ana.chat, {"message": message | {"text": 7}}, "second")
    with model.hold() as gate:
        shop.open(burst_seconds=0.1)
        gate.wait_arrived()
        with shop.store.reading() as tx:
            assert tx.inbox.waiting(ana.chat)[0].attempts == 0
    assert ana.waits_for(1)[0] == "Reply 1."
