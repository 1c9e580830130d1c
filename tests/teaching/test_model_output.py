"""The shapes in which a model gives a draft or a verdict."""

import pytest

from deskwren.teaching.model_output import Verdict, Written, read_output

Q, A = "Do you engrave?", "Yes, for $5."


@pytest.mark.parametrize(
    "text",
    [
        f"Q: {Q}\nA: {A}",
        f"q: {Q} a: {A}",
        f"Here you go:\n\n**Question:** {Q}\n\n**Answer:**\n{A}\n\nI left out the customer's name.",
        f"- Q: {Q}\n- A: {A}",
        f"1. Q: {Q}\n   A: {A}\n2. Q: Do you wrap?\n   A: No.",
        f"Q1: {Q}\nA1: {A}",
        f"```text\nQ: {Q}\nA: {A}\n```",
        f"## {Q}\n\n{A}",
        f"Q: {Q}\n{A}",
        f"{Q}\nA: {A}",
        f"Frage: {Q}\nAntwort: {A}",
        f"P: {Q}\nR: {A}",
        f"Вопрос: {Q}\nОтвет: {A}",
        f"问：{Q}\n答：{A}",
        f'Sure:\n```json\n{{"answer": "{A}", "question": "{Q}"}}\n```',
        f'[{{"Q": "{Q}", "A": "{A}"}}, {{"Q": "Do you wrap?", "A": "No."}}]',
        f'{{"article": {{"title": "{Q}", "body": "{A}"}}}}',
        f'["{Q}", "{A}"]',
    ],
)
def test_a_question_and_its_answer(text):
    assert read_output(text) == Written(Q, A)


@pytest.mark.parametrize(
    ("text", "word", "number"),
    [
        ("None.", "NONE", 0),
        ("**known**", "KNOWN", 0),
        ("SAME: #12", "SAME", 12),
        ("This is about one order, so the answer is NONE.", "NONE", 0),
        (f"Q: {Q}\nA: None", "NONE", 0),
        (f"Q: {Q}\nA: {A}\n\nKNOWN", "KNOWN", 0),
        ('{"verdict": "SAME", "number": 3}', "SAME", 3),
    ],
)
def test_a_verdict(text, word, number):
    assert read_output(text) == Verdict(word, number)


@pytest.mark.parametrize("text", ["```\n```", '{"question": "Do you engrave?", "answer": "Ye', f"Q: {Q}"])
def test_no_answer(text):
    assert read_output(text).answer == ""


def test_an_answer_may_begin_with_a_verdicts_word():
    assert read_output(f"Q: {Q}\nA: Same day, for $5.").answer == "Same day, for $5."
