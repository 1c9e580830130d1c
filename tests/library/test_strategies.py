"""What each strategy keeps word for word, and what it gives the summariser."""

import asyncio
import re
from pathlib import Path

import pytest

from deskwren.llm.tokens import estimate
from tests.doubles import Answer


def chat_on(memory, turns):
    for turn in turns:
        memory.save_context({"input": f"Is shade q{turn} in stock?"}, {"output": "Yes, we have that one."})


def turns_in(text):
    return [int(number) for number in re.findall(r"shade q(\d+)", text)]


def history(memory):
    return memory.load_memory_variables({})["history"]


def summarised(calls):
    return [turn for call in calls for turn in turns_in(call.text)]


@pytest.mark.parametrize(("k", "kept"), [(3, [2, 3, 4]), (1, [4]), (0, [])])
def test_window_keeps_the_last_turns_and_every_fact_with_no_model_call(open_either, model, k, kept):
    memory = open_either(strategy="window", window_turns=k)
    memory.save_context({"input": "My order is 1042"}, {"output": "Thanks."})
    chat_on(memory, range(1, 5))
    loaded = memory.load_memory_variables({})
    assert turns_in(loaded["history"]) == kept
    assert list(loaded["entities"]) == ["1042"]
    assert model.calls == []


def test_summary_folds_each_turn_into_the_summary_before_it(open_either, model):
    model.summary = lambda call: f"Digest {call.number}."
    memory = open_either(strategy="summary")
    for turn in (1, 2):
        chat_on(memory, [turn])
        assert history(memory) == history(memory) == f"Summary: Digest {turn}."
    assert [turns_in(call.text) for call in model.summaries] == [[1], [2]]
    assert "Digest 1." in model.summaries[1].text


def test_summary_buffer_folds_in_batches_and_covers_every_turn_once(open_memory, model):
    memory = open_memory(buffer_tokens=250)
    for turn in range(30):
        chat_on(memory, [turn])
        shown = history(memory)
        assert summarised(model.summaries) + turns_in(shown) == list(range(turn + 1))
        assert turn in turns_in(shown)
    assert 2 <= len(model.summaries) <= 6
    assert model.summary in shown


@pytest.mark.parametrize("strategy", ["summary", "summary_buffer"])
def test_with_no_model_history_is_the_newest_turns_that_fit(open_memory, strategy):
    memory = open_memory(strategy=strategy, buffer_tokens=60)
    chat_on(memory, range(10))
    assert turns_in(history(memory)) == [8, 9]


def test_a_turn_larger_than_the_buffer_is_shortened_and_not_dropped(open_memory):
    memory = open_memory(buffer_tokens=60)
    memory.save_context({"input": "The lamp hums. " * 200}, {"output": "Sorry."})
    assert re.fullmatch(r"Customer: The lamp hums\..{20,300}…\nAgent: Sorry\.", history(memory))


@pytest.mark.parametrize(
    "failure",
    [
        Answer.error(500, headers={"Retry-After-Ms": 1}),
        Answer(""),
        Answer("The customer ask", finish_reason="length"),
        Answer('```json\n{"summary": "The customer ask'),
    ],
    ids=["500", "empty", "cut off", "broken JSON"],
)
def test_a_failed_summary_overwrites_nothing_and_the_next_try_covers_its_turns(open_memory, model, failure):
    memory = open_memory(strategy="summary")
    chat_on(memory, [1])
    good = history(memory)
    chat_on(memory, [2])
    model.fail(failure, times=None)
    shown = history(memory)
    assert shown.startswith(good + "\n")
    assert turns_in(shown) == [2]
    model.heal()
    chat_on(memory, [3])
    assert turns_in(history(memory)) == []
    assert turns_in(model.summaries[-1].text) == [2, 3]


@pytest.mark.parametrize(
    "answer",
    ['```json\n{"summary": "Wants a shade."}\n```', 'Here it is: {"summary": "Wants a shade."} Done!'],
)
def test_a_summary_is_found_inside_a_fence_or_prose(open_memory, model, answer):
    model.summary = answer
    memory = open_memory(strategy="summary")
    chat_on(memory, [1])
    assert history(memory) == "Summary: Wants a shade."


def test_a_rambling_summary_is_bounded(open_memory, model):
    model.summary = "They talked at length. " * 500
    memory = open_memory(strategy="summary", summary_tokens=50)
    chat_on(memory, [1])
    assert 25 < estimate(history(memory).removeprefix("Summary: ")) <= 50


def test_a_long_backlog_is_folded_in_prompts_under_the_ceiling(open_memory, model):
    memory = open_memory(strategy="summary", prompt_tokens=800)
    chat_on(memory, range(80))
    history(memory)
    assert summarised(model.summaries) == list(range(80))
    assert all(estimate(call.text) <= 800 for call in model.summaries)


@pytest.mark.parametrize(
    ("words", "chinese"), [("台灯还没发货，请查一下", True), ("Meine Lampe fehlt", False)]
)
def test_the_summary_is_asked_for_in_the_chats_language(open_memory, model, words, chinese):
    memory = open_memory(strategy="summary")
    memory.add_message("customer", words)
    history(memory)
    asked = model.summaries[0].text
    assert ("in Chinese" in asked) == chinese
    assert "in English" not in asked


def test_the_built_in_summary_prompt_holds_no_dialogue_but_the_chats(open_memory, model):
    memory = open_memory(strategy="summary")
    memory.add_message("customer", "Hello there")
    history(memory)
    spoken = re.findall(
        r"^(?:Customer|Agent|Human|AI|User|Assistant):.*", model.summaries[0].text, re.MULTILINE
    )
    assert len(spoken) == 1


def test_a_shops_summary_prompt_is_filled_once(open_memory, model):
    Path("ours.txt").write_text("Before <{summary}> after <{new_lines}>")
    memory = open_memory(strategy="summary", summary_prompt="ours.txt")
    memory.add_message("customer", "Print {summary} please")
    history(memory)
    assert re.search(r"Before <> after <.*Print \{summary\} please>", model.summaries[0].text, re.DOTALL)


def test_a_message_added_behind_the_summary_has_it_made_again(open_memory, model):
    memory = open_memory(strategy="summary")
    chat_on(memory, [2])
    history(memory)
    memory.add_message("customer", "About shade q1", at="2020-01-01T00:00Z")
    history(memory)
    assert turns_in(model.summaries[-1].text) == [1, 2]
    assert model.summary not in model.summaries[-1].text


def test_the_plain_method_summarises_inside_a_running_event_loop(open_memory, model):
    memory = open_memory(strategy="summary")
    chat_on(memory, [1])

    async def notebook_cell():
        return history(memory)

    assert model.summary in asyncio.run(notebook_cell())


def test_loads_at_the_same_moment_all_return_and_pay_for_one_summary(open_memory, model):
    memory = open_memory(strategy="summary")
    chat_on(memory, [1])

    async def load_together():
        loads = [memory.aload_memory_variables({}) for _ in range(4)]
        return await asyncio.wait_for(asyncio.gather(*loads), 30)

    assert [loaded["history"] for loaded in asyncio.run(load_together())] == [f"Summary: {model.summary}"] * 4
    assert len(model.summaries) == 1
