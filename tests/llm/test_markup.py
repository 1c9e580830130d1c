"""Raw markup in a model's text."""

import pytest

from deskwren.llm.markup import answer_in

ANALYSIS = "<|channel|>analysis<|message|>They ask."
FINAL = "<|end|><|start|>assistant<|channel|>final<|message|>"
CALL = '{"name": "find", "arguments": {}}'


@pytest.mark.parametrize(
    "raw",
    [
        f"{ANALYSIS}{FINAL}It shipped.<|return|>",
        f"<|start|>assistant{ANALYSIS}{FINAL}It shipped.",
        f"They ask.{FINAL}It shipped.<|end|>",
        f"analysis<|message|>They ask.{FINAL}It shipped.",
        "<|channel|>final <|constrain|>text<|message|>It shipped.",
        f"<|channel|>commentary to=functions.find<|message|>{CALL}<|call|>{FINAL}It shipped.",
        "analysisThey ask.assistantfinalIt shipped.",
        "analysis They ask.\nassistantfinal It shipped.",
        "They ask.assistantfinalIt shipped.",
        f"analysisHmm.assistantcommentary to=functions.find json{CALL}assistantfinalIt shipped.",
        "assistantfinalIt shipped.",
        "finalIt shipped.",
        "<|channel>thought\nThey ask.<channel|>It shipped.<turn|>",
        "thought\nThey ask.<channel|>It shipped.",
        f"<tool_call>\n{CALL}\n</tool_call>\nIt shipped.",
        f"It shipped.\n<tool_call>{CALL}",
        "It shipped.<tool_call><function=find><parameter=id>1</parameter></function></tool_call>",
        "<|tool_call>call:find{}<tool_call|>It shipped.",
        f"It shipped.[TOOL_CALLS][{CALL}]",
        f"It shipped.<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>{CALL}<｜tool▁calls▁end｜>",
        "It shipped.<|im_end|>\n<|im_start|>user\nThanks!",
        "<|im_start|>assistant\n<think>They ask.</think>It shipped.<|im_end|>",
        "<|start_header_id|>assistant<|end_header_id|>\n\nIt shipped.<|eot_id|>",
        "<s> It shipped.</s>",
        "It shipped.<end_of_turn>",
        "It shipped.<｜end▁of▁sentence｜>",
        "<|START_THINKING|>They ask.<|END_THINKING|><|START_RESPONSE|>It shipped.<|END_RESPONSE|>",
    ],
)
def test_only_the_answer_is_kept(raw):
    assert answer_in(raw) == "It shipped."


@pytest.mark.parametrize(
    "raw",
    [
        ANALYSIS,
        "analysisThey ask about",
        f"commentary to=functions.find json{CALL}",
        "<|channel>thought\nThey ask",
        f"<tool_call>{CALL}</tool_call>",
        f"<think>Perhaps <tool_call>{CALL}</tool_call> and then",
    ],
)
def test_markup_with_no_answer_is_empty(raw):
    assert answer_in(raw) == ""


@pytest.mark.parametrize(
    "text",
    [
        "analysis of the water takes a week, and the result is final.",
        "Analysis: our assistant finally found it.",
        "analysis is free, and our assistant finally has a slot.",
        "finally, it shipped.",
        "<s>$20</s> $15 today.",
        "It was <s>$20</s> $15.",
        "Sizes: <S|M|L>, and 2 < 3 | 4 > 1.",
        "Set the stop word to `<|im_end|>`, and look for `<tool_call>x</tool_call>`.",
        "The <tool_call> tag and the <|im_end|> token are in chapter 2.",
        "Use this:\n```\n<|channel|>final<|message|>Hi<|end|>\n```\nThen restart.",
    ],
)
def test_ordinary_text_is_untouched(text):
    assert answer_in(text) == text


@pytest.mark.parametrize(
    "content",
    [
        "<think>Look it up.</think>\n<answer>\nIt ships today.\n</answer>",
        "It ships today. [INST] Thanks! [/INST] You are welcome.",
        "It ships today.<end_of_utterance>",
    ],
)
def test_answer_tags_and_the_start_of_another_turn_are_removed(content):
    assert answer_in(content) == "It ships today."
