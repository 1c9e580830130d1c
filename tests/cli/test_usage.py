"""Every model call leaves a record of what it cost."""

from tests.doubles import Answer
from tests.harness import AUTOMATIC


def recorded(store):
    with store.reading() as tx:
        return tx.usage._sql.rows(
            "SELECT purpose, model, prompt_tokens, completion_tokens, estimated FROM usage ORDER BY id"
        )


def costing(prompt, completion, text):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    return Answer(
        body={"choices": [choice], "usage": {"prompt_tokens": prompt, "completion_tokens": completion}}
    )


def test_replies_and_summaries_are_recorded_as_the_server_counted_them(cli, store, model, monkeypatch):
    monkeypatch.setenv("DESKWREN_STRATEGY", "summary")
    model.reply, model.summary = costing(111, 7, "Hello."), costing(222, 9, "A greeting.")
    cli("chat", lines=["Hi"])
    assert recorded(store) == [("reply", "reply-model", 111, 7, 0), ("summary", "memory-model", 222, 9, 0)]


def test_an_empty_reply_was_paid_for_all_the_same(cli, store, model):
    model.reply = costing(111, 500, "")
    assert AUTOMATIC in cli("chat", lines=["Hi"]).out
    assert recorded(store) == [("reply", "reply-model", 111, 500, 0)]


def test_usage_that_the_server_leaves_out_is_counted_and_marked(cli, store, model):
    model.reply = Answer("We are open", usage=False)
    cli("chat", lines=["Hi"])
    [(_, _, prompt, completion, estimated)] = recorded(store)
    assert prompt > len(model.calls[0].text.split())
    assert (completion, estimated) == (3, 1)
