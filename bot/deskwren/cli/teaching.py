"""The `articles` commands that teach an answer, and that draft, approve and dismiss suggestions."""

import asyncio
import json
from contextlib import AsyncExitStack
from dataclasses import asdict
from typing import Annotated

import typer

from deskwren.cli.common import open_shop, tell
from deskwren.config.settings import Settings
from deskwren.errors import DeskwrenError
from deskwren.llm.tokens import load_counter
from deskwren.teaching import answers, approval
from deskwren.teaching.older_figures import describe_older_figures
from deskwren.teaching.suggester import Report, Suggester
from deskwren.text.sanitize import printable
from deskwren_prompts import DEFAULT_LANGUAGE, translate
from deskwren_storage.repositories.knowledge.suggestions import Suggestion, SuggestionState
from deskwren_storage.store import Store, Transaction

_LARGEST_ID = 2**63 - 1
Numbers = Annotated[list[int], typer.Argument(help="Suggestions' numbers, as `suggest` shows them.")]


def teach(
    text: Annotated[list[str], typer.Argument(help="A statement, or a question and its answer.")],
    until: Annotated[str | None, typer.Option(help="Its last day, or never, whatever the text says.")] = None,
) -> None:
    """Teach an answer, which outranks the articles."""
    with open_shop() as (settings, store):
        zone = settings.timezone
        with store.reading() as tx:
            taught = answers.read_answer(tx, " ".join(text), until, settings, DEFAULT_LANGUAGE)
            older = describe_older_figures(tx, taught.text, DEFAULT_LANGUAGE)
        with store.writing() as tx:
            said = answers.describe_taught(answers.teach(tx, taught, zone), taught, zone, DEFAULT_LANGUAGE)
    print(printable(f"{said}\n\n{older}".strip()))


def suggest(
    limit: Annotated[int, typer.Option(min=0, help="The most model calls. 0 only lists what waits.")] = 20,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a line of JSON for each suggestion.")
    ] = False,
) -> None:
    """Draft articles from what staff answered, and list those that wait for approval."""
    with open_shop() as (settings, store):
        suggester = asyncio.run(_review(settings, store, limit))
        with store.reading() as tx:
            waiting = tx.suggestions.in_state(SuggestionState.PENDING)
    for one in waiting:
        shown = approval.describe_suggestion(one, DEFAULT_LANGUAGE)
        print(json.dumps(asdict(one), default=str) if as_json else f"{printable(shown)}\n")
    decide = "Nothing is used until you run `deskwren articles approve NUMBER`. `dismiss NUMBER` drops one."
    lines = [*suggester.summary(), decide if waiting else translate(DEFAULT_LANGUAGE, "suggestions_none")]
    (tell if as_json else print)("\n".join(lines))
    if suggester.report.failure:
        raise DeskwrenError(suggester.report.failure)


async def _review(settings: Settings, store: Store, limit: int) -> Suggester:
    calls, model = 0, None

    def show(report: Report) -> None:
        nonlocal calls
        if report.calls > calls:
            calls = report.calls
            tell(f"Model call {calls} of at most {limit}. New drafts: {report.drafted}.")

    async with AsyncExitStack() as stack:
        if settings.has_model and limit:
            from deskwren.llm.client import open_models

            model = (await stack.enter_async_context(open_models(settings, load_counter(settings)))).reply
        suggester = Suggester(store, settings, model, DEFAULT_LANGUAGE)
        await suggester.review_all(limit, show)
    return suggester


def approve(numbers: Numbers) -> None:
    """Teach these suggestions."""
    with open_shop() as (settings, store):
        with store.reading() as tx:
            older = {
                one.id: describe_older_figures(tx, f"{one.question}\n{one.answer}", DEFAULT_LANGUAGE)
                for one in _pending(tx, numbers)
            }
        with store.writing() as tx:
            said = [
                approval.approve(tx, one, settings.timezone, DEFAULT_LANGUAGE, older[one.id])
                for one in _pending(tx, numbers)
            ]
    print(printable("\n\n".join(said)))


def dismiss(numbers: Numbers) -> None:
    """Drop these suggestions. Their questions are not suggested again."""
    with open_shop() as (_, store), store.writing() as tx:
        said = [approval.dismiss(tx, one, DEFAULT_LANGUAGE) for one in _pending(tx, numbers)]
    print("\n".join(said))


def _pending(tx: Transaction, numbers: list[int]) -> list[Suggestion]:
    found = []
    for number in dict.fromkeys(numbers):
        if not (0 < number <= _LARGEST_ID and (suggestion := approval.pending(tx, number))):
            raise DeskwrenError(
                f"No suggestion {number} is waiting, so nothing was changed: "
                "`deskwren articles suggest --limit 0` lists them."
            )
        found.append(suggestion)
    return found
