"""Grouping messages into turns, and writing them out for a model."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import tzinfo

from deskwren.text.sanitize import one_line
from deskwren_storage.records import Mark, Message, Role

# One side can write for ever without an answer; a turn still has to end.
_LONGEST_TURN = 50
_UNDATED = "undated"


def turns_newest_first(newest_first: Iterable[Message]) -> Iterator[list[Message]]:
    """Each turn's own messages are in the order that they were written."""
    turn: list[Message] = []
    for message in newest_first:
        answers_earlier_turn = turn and message.role is Role.AGENT and turn[0].role is Role.CUSTOMER
        if answers_earlier_turn or len(turn) == _LONGEST_TURN:
            yield turn
            turn = []
        turn.insert(0, message)
    if turn:
        yield turn


def as_read(message: Message) -> str:
    """The text as a model should take it. Forwarded lines are marked, to show where they end."""
    if Mark.FORWARDED not in message.marks:
        return message.text
    return "[forwarded, written by someone else] " + "\n> ".join(message.text.splitlines())


def as_lines(messages: Iterable[Message], *, authors: bool = False) -> str:
    """Continuation lines are indented, so that no text can pass for another speaker's line."""
    return "\n".join(
        message.role.capitalize()
        + (f" ({one_line(message.author)}): " if authors and message.author else ": ")
        + "\n  ".join(as_read(message).splitlines())
        for message in messages
    )


def dated_line(message: Message, zone: tzinfo) -> str:
    return f"[{_date(message, zone)}] {as_lines([message])}"


def under_dates(messages: Iterable[Message], zone: tzinfo, after: Sequence[Message] = ()) -> str:
    """Like `as_lines`, with the date on a line before each day's first. `after` are written already."""
    lines, last = [], _date(after[-1], zone) if after else _UNDATED
    for message in messages:
        if (date := _date(message, zone)) != last:
            lines.append(f"[{date}]")
        lines.append(as_lines([message]))
        last = date
    return "\n".join(lines)


def _date(message: Message, zone: tzinfo) -> str:
    return message.at.astimezone(zone).date().isoformat() if message.at else _UNDATED
