"""Comparing a run with the JSON of an earlier one."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deskwren.evaluation.questions import BadQuestions, Question, json_objects, read_file
from deskwren.evaluation.result import Result

_UNANSWERABLE = "unanswerable"

Line = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Change:
    number: int
    """The question's place in this run, from 1."""
    result: Result
    earlier_reply: str
    worse: list[str]
    is_better: bool


def read_baseline(path: Path, questions: Sequence[Question]) -> list[Line | None]:
    """For each question, its earlier line: the one with the same turns, or else with the same id."""
    by_turns, by_id = defaultdict(list), defaultdict(list)
    for place, line in json_objects(path.name, read_file(path)[0].text):
        if not {"reply", "correct", "evidence_shown"} <= line.keys():
            raise BadQuestions(f"{place}: it is not a result: give what `deskwren eval --json` printed.")
        by_turns[json.dumps(line.get("turns"))].append(line)
        by_id[json.dumps(line.get("id"))].append(line)
    earlier: list[Line | None] = []
    for question in questions:
        own_id = question.labels.get("id")
        same = by_turns[json.dumps(question.turns)]
        if same:
            line = next((one for one in same if one.get("id") == own_id), same[0])
            same.remove(line)
            earlier.append(line)
        else:
            named = by_id[json.dumps(own_id)] if own_id is not None else []
            earlier.append(named[0] if len(named) == 1 else None)
    if not any(earlier):
        raise BadQuestions(
            f"{path.name} has none of these questions: give an earlier `--json` run of the same ones."
        )
    return earlier


def compare(results: Sequence[Result], baseline: Sequence[Line | None]) -> list[Change]:
    """One for each result that has an earlier line."""
    changes = []
    for number, (result, then) in enumerate(zip(results, baseline, strict=False), 1):
        if then:
            now = result.as_json()
            worse = list(_worse(then, now))
            changes.append(
                Change(number, result, str(then["reply"]), worse, not worse and any(_worse(now, then)))
            )
    return changes


def _worse(then: Line, now: Line) -> Iterator[str]:
    if now.get("failure") and not then.get("failure"):
        yield "the model failed"
    if then["evidence_shown"] and now["evidence_shown"] is False:
        yield "the evidence is no longer shown"
    # A failed question has no reply to compare.
    if now.get("failure") or then.get("failure"):
        return
    if then["correct"] and now["correct"] is False:
        yield "the answer is no longer right"
    # What else a reply did matters less than that it has become right.
    if now["correct"] and then["correct"] is False:
        return
    if now.get("asked_again") and not then.get("asked_again"):
        yield "it now asks for what memory holds"
    if now.get("stopped") and not then.get("stopped"):
        yield "the check now stops a draft"
    if str(now.get("kind")).strip().lower() == _UNANSWERABLE:
        if then.get("handed_over") and not now.get("handed_over"):
            yield "it no longer hands over"
    elif now.get("handed_over") and not then.get("handed_over"):
        yield "it now hands over"
