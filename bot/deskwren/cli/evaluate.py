"""`deskwren eval`."""

import asyncio
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from deskwren.cli.common import STDERR, load_settings, tell
from deskwren.config.settings import Settings
from deskwren.errors import DeskwrenError
from deskwren.evaluation import report
from deskwren.evaluation.baseline import compare, read_baseline
from deskwren.evaluation.history import PastQuestion, past_questions
from deskwren.evaluation.questions import Question, read_questions
from deskwren.evaluation.result import Result
from deskwren_storage.maintenance.sandbox import Sandbox, open_sandbox

_INTERRUPTED = 130


def evaluate(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="JSON Lines, or a table with question and answer columns."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each question.")] = False,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="An earlier --json run. Fail if anything got worse.")
    ] = None,
    from_chats: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Replay the last N questions of stored chats.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The file's, if it is misread.")
    ] = None,
) -> None:
    """Try questions through real turns, and store nothing."""
    if (file is None) == (from_chats is None):
        raise DeskwrenError("Give either a file of questions or --from-chats N.")
    settings = load_settings()
    questions = _read(file, encoding) if file else []
    with open_sandbox(settings.database_url) as sandbox:
        past = past_questions(sandbox.real, from_chats) if from_chats else []
        if not (questions := questions or [one.question for one in past]):
            raise DeskwrenError("No stored chat has a question: import some chats, or give a file instead.")
        earlier = read_baseline(baseline, questions) if baseline else None
        results: list[Result] = []
        try:
            asyncio.run(_run(settings, sandbox, past or questions, results, as_json))
        except KeyboardInterrupt:
            tell(f"Stopped after {len(results)} of {len(questions)} questions.")
    console = STDERR if as_json else Console(markup=False, highlight=False)
    if not as_json:
        console.print(report.questions_table(results))
    console.print("", report.totals_table(results), "", report.cost_line(results), sep="\n")
    changes = compare(results, earlier or ())
    if earlier:
        console.print("", *report.comparison(changes, len(results)), sep="\n")
    if len(results) < len(questions):
        raise typer.Exit(_INTERRUPTED)
    if failures := [result.failure for result in results if result.failure]:
        raise DeskwrenError(f"The model failed on {len(failures)} of {len(results)} questions. {failures[0]}")
    if any(change.worse for change in changes):
        raise typer.Exit(1)


def _read(file: Path, encoding: str | None) -> list[Question]:
    from deskwren.evaluation.scoring import needs_exact_wording

    questions = read_questions(file, encoding)
    if wordy := sum(bool(one.answers) and all(map(needs_exact_wording, one.answers)) for one in questions):
        tell(
            f"Answers that are whole sentences with no figure: {wordy}. A reply must hold such an answer "
            "word for word, so shorten each to the few words that matter."
        )
    return questions


async def _run(
    settings: Settings,
    sandbox: Sandbox,
    questions: Sequence[Question | PastQuestion],
    results: list[Result],
    as_json: bool,
) -> None:
    """Each result is added and printed as it comes, so that an interrupted run keeps those that it has."""
    from deskwren.app import describe_mode
    from deskwren.evaluation.runner import open_evaluator

    tell(f"{describe_mode(settings)} Questions: {len(questions):,}. Nothing is stored or sent.")
    async with open_evaluator(settings, sandbox) as evaluator:
        for one in questions:
            result = await (evaluator.ask(one) if isinstance(one, Question) else evaluator.replay(one))
            results.append(result)
            if as_json:
                print(json.dumps(result.as_json()), flush=True)
            count = f"{len(results):>{len(str(len(questions)))}}/{len(questions)}"
            tell(f"{count}  {report.verdict(result):7}  {report.quote(result.question.turns[-1], 60)}")
