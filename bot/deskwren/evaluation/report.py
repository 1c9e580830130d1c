"""An evaluation as an owner reads it in a terminal."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from deskwren.evaluation.baseline import Change
from deskwren.evaluation.result import Result
from deskwren.text.sanitize import one_line, printable

_LONGEST_QUOTE = 200
_STYLES = {"right": "green", "wrong": "red", "failed": "bold red", "replied": ""}


def verdict(result: Result) -> str:
    return "failed" if result.failure else {True: "right", False: "wrong", None: "replied"}[result.correct]


def quote(text: str, most: int = _LONGEST_QUOTE) -> str:
    line = printable(one_line(text))
    return line if len(line) <= most else f"{line[: most - 1]}…"


def questions_table(results: Sequence[Result]) -> Table:
    table = Table(box=box.HORIZONTALS, show_edge=False, pad_edge=False, show_lines=True, expand=True)
    table.add_column("#", justify="right")
    table.add_column("Question and reply", ratio=1, overflow="fold")
    table.add_column("Result", no_wrap=True)
    table.add_column("Cost", justify="right", no_wrap=True)
    for number, result in enumerate(results, 1):
        outcome = [Text(verdict(result), _STYLES[verdict(result)]), *map(Text, _remarks(result))]
        cost = [f"{result.prompt_tokens + result.completion_tokens:,} tokens", f"{result.seconds:.1f} s"]
        cost += [_money(result.cost)] if result.cost is not None else []
        table.add_row(str(number), Group(*_dialogue(result)), Group(*outcome), "\n".join(cost))
    return table


def _dialogue(result: Result) -> Iterator[Text]:
    yield Text(" / ".join(map(quote, result.question.turns)), "bold")
    if result.failure:
        yield Text(quote(result.failure), "red")
    else:
        yield Text(f"Bot: {quote(result.reply) or '(silent: staff have the chat)'}")
    if result.correct is False:
        yield Text(f"Expected: {quote(' or '.join(result.question.answers))}", "dim")
    if result.original_reply:
        yield Text(f"At the time: {quote(result.original_reply)}", "dim")
    for draft in result.stopped:
        yield Text(f"Stopped: {quote(draft['text']) or '(no words)'}", "dim")


def _remarks(result: Result) -> Iterator[str]:
    if result.evidence_shown is not None:
        yield "evidence shown" if result.evidence_shown else "no evidence"
    if result.handed_over:
        yield "handed over"
    yield from (f"re-asks {kind}" for kind in result.asked_again)


def totals_table(results: Sequence[Result]) -> Table:
    """A row for each kind of question, if there are several, and one for all."""
    by_kind = defaultdict(list)
    for result in results:
        by_kind[quote(str(result.question.labels.get("kind", "other")), 30)].append(result)
    table = Table(box=box.HORIZONTALS, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("Kind", overflow="fold")
    for header in (
        "Count",
        "Evidence\nshown",
        "Right",
        "Draft\nstopped",
        "Handed\nover",
        "Asked\nagain",
        "Failed",
    ):
        table.add_column(header, justify="right", no_wrap=True)
    for kind, some in [*(by_kind.items() if len(by_kind) > 1 else ()), ("All", results)]:
        table.add_row(
            Text(kind),
            str(len(some)),
            _share(one.evidence_shown for one in some),
            _share(one.correct for one in some),
            str(sum(bool(one.stopped) for one in some)),
            str(sum(one.handed_over for one in some)),
            str(sum(bool(one.asked_again) for one in some)),
            str(sum(bool(one.failure) for one in some)),
            style="bold" if some is results else "",
        )
    return table


def _share(outcomes: Iterable[bool | None]) -> str:
    judged = [one for one in outcomes if one is not None]
    return f"{sum(judged)}/{len(judged)}" if judged else "-"


def cost_line(results: Sequence[Result]) -> str:
    costs = [one.cost for one in results if one.cost is not None]
    return (
        f"Calls: {sum(one.calls for one in results):,}. "
        f"Tokens: {sum(one.prompt_tokens for one in results):,} in, "
        f"{sum(one.completion_tokens for one in results):,} out. "
        + (f"Cost: {_money(sum(costs))}. " if costs else "")
        + f"Time: {sum(one.seconds for one in results):,.1f} s."
    )


def _money(amount: float) -> str:
    """A reply costs a small part of a cent."""
    return f"{amount:,.2f}" if amount >= 1 else f"{amount:.5f}"


def comparison(changes: Sequence[Change], questions: int) -> Iterator[RenderableType]:
    worse = [change for change in changes if change.worse]
    better = sum(change.is_better for change in changes)
    new = f" Not in the baseline: {questions - len(changes)}." if questions > len(changes) else ""
    same = len(changes) - better - len(worse)
    yield Text(f"Against the baseline: {len(worse)} worse, {better} better, {same} the same.{new}", "bold")
    for change in worse:
        question = change.result.question
        name = f" ({quote(str(question.labels['id']))})" if "id" in question.labels else ""
        yield Text(f"\n{change.number}. {quote(question.turns[-1])}{name}", "bold")
        lines = [
            Text(f"Worse: {'; '.join(change.worse)}.", "red"),
            Text(f"Before: {quote(change.earlier_reply)}"),
            Text(f"Now: {quote(change.result.failure or change.result.reply)}"),
        ]
        yield Padding(Group(*lines), (0, 0, 0, 3), expand=False)
