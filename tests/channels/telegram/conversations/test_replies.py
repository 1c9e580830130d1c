"""Whatever the model writes arrives, and only what it meant for the customer."""

import pytest

from tests.doubles.answers import Answer


def test_markdown_arrives_as_telegram_formatting(ana, model):
    model.reply = "😀 That is **ready**."
    assert ana.says("Well?") == "😀 That is ready."
    assert ana.last["entities"] == [{"type": "bold", "offset": 11, "length": 5}]


def test_stray_markup_arrives_readable(ana, model):
    for text in ("Use snake_case_names here", "A lone * star", "Type <b and go on"):
        model.reply = text
        assert ana.says("Well?") == text
    model.reply = "Run this:\n```sh\nreset --all"
    assert ana.says("Well?").split() == ["Run", "this:", "reset", "--all"]


def test_refused_formatting_falls_back_to_plain_text(shop, ana, model, telegram):
    model.reply = "That is **ready**."
    telegram.fail("sendMessage", 400, "Bad Request: can't parse entities")
    ana.writes("Well?")
    shop.settle()
    assert ana.received == ["That is ready."]
    assert ["entities" in attempt for attempt in telegram.attempts("sendMessage")] == [True, False]


def test_a_long_reply_with_emoji_arrives_whole_in_order_and_split_between_sentences(shop, ana, model):
    model.reply = " ".join(
        f"Lamp {chr(0x1F600 + number % 64)} shines 👩‍👩‍👧 brightly." for number in range(310)
    )
    assert len(model.reply) > 9000
    ana.writes("Tell me everything")
    shop.settle()
    assert len(ana.received) == 3
    assert all(piece.rstrip().endswith("brightly.") for piece in ana.received)
    assert " ".join(piece.strip() for piece in ana.received) == model.reply


@pytest.mark.parametrize(
    "answer",
    [
        Answer("<think>Let me ponder.</think>It ships today."),
        Answer("Let me ponder.</think>\n\nIt ships today."),
        Answer("It ships today.", message_fields={"reasoning_content": "Let me ponder."}),
        Answer("It ships today.", message_fields={"reasoning": "Let me ponder."}),
        Answer(
            [
                {"type": "thinking", "thinking": [{"type": "text", "text": "Let me ponder."}]},
                {"type": "text", "text": "It ships today."},
            ]
        ),
    ],
    ids=["tags", "closing tag", "reasoning_content", "reasoning", "blocks"],
)
def test_reasoning_is_neither_shown_nor_stored(ana, model, answer):
    model.reply = answer
    assert ana.says("When?") == "It ships today."
    assert ana.transcript[-1] == ("agent", "It ships today.")


def test_reasoning_that_was_cut_off_is_not_the_reply(ana, model):
    model.reply = Answer("<think>Let me ponder", "length")
    assert "ponder" not in ana.says("When?") + str(ana.transcript)


@pytest.mark.parametrize("business", [False, True])
def test_typing_shows_while_a_reply_takes_its_time(shop, ana, owner, model, telegram, business):
    connection = telegram.connect_business(owner.id) if business else None
    with model.hold():
        telegram.say_business(connection, ana.id, "Hello") if business else ana.writes("Hello")
        shop.wait_until(lambda: telegram.calls("sendChatAction"))
    action = telegram.calls("sendChatAction")[0]
    assert (action["chat_id"], action["action"]) == (ana.id, "typing")
    assert action.get("business_connection_id") == connection
    assert ana.waits_for(1) == ["Reply 1."]


def test_a_reply_does_not_wait_for_typing_that_hangs(ana, model, telegram):
    with telegram.hold("sendChatAction") as typing:
        with model.hold():
            ana.writes("Hello")
            typing.wait_arrived()
        assert ana.waits_for(1) == ["Reply 1."]
