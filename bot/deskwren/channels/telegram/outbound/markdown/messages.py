"""Cutting formatted text into messages that Telegram accepts."""

from collections import deque
from collections.abc import Sequence
from functools import partial
from itertools import islice

from deskwren.channels.telegram.outbound.markdown.styled import Span, Styled, is_blank
from deskwren.channels.telegram.outbound.outbox import MESSAGE_LIMIT, Text
from deskwren.text.splitting import head, utf16_length

# Telegram silently drops a message's entities past this many.
ENTITY_LIMIT = 100


def as_messages(styled: Styled) -> list[Text]:
    text = styled.text
    waiting = deque(sorted(styled.spans, key=lambda span: (span.start, -span.end)))
    messages = []
    start = 0
    while start < len(text):
        window = text[start : start + MESSAGE_LIMIT + 1]
        near = _within(list(islice(waiting, ENTITY_LIMIT + 1)), start, start + len(window))
        piece = head(window, MESSAGE_LIMIT, partial(_size, near)) or window[0]
        if not is_blank(piece):
            first, last = len(piece) - len(piece.lstrip("\n")), len(piece.rstrip())
            messages.append(_message(piece[first:last], _within(near, first, last)))
        start += len(piece)
        begun = []
        while waiting and waiting[0].start < start:
            begun.append(waiting.popleft())
        waiting.extendleft(span for span in reversed(begun) if span.end > start)
    return messages


def _within(spans: Sequence[Span], start: int, end: int) -> list[Span]:
    """The parts of the spans between two positions, counted from the first."""
    return [
        Span(max(span.start, start) - start, min(span.end, end) - start, span.fields)
        for span in spans
        if span.start < end and span.end > start
    ]


def _size(spans: Sequence[Span], piece: str) -> int:
    """The room that a piece needs: that of its fallback, which is the longer form."""
    begun = [span for span in spans if span.start < len(piece)]
    if len(begun) > ENTITY_LIMIT:
        return MESSAGE_LIMIT + 1
    return utf16_length(piece + "".join(sign for span in begun for sign in _signs(span)))


def _signs(span: Span) -> tuple[str, str]:
    """What plain text needs before and after a span, to keep its meaning."""
    if url := span.fields.get("url"):
        return "", f" ({url})"
    return ("~~", "~~") if span.fields["type"] == "strikethrough" else ("", "")


def _message(text: str, spans: Sequence[Span]) -> Text:
    entities = [
        {
            **span.fields,
            "offset": utf16_length(text[: span.start]),
            "length": utf16_length(text[span.start : span.end]),
        }
        for span in spans
    ]
    fallback = _fallback(text, spans)
    return Text(text, entities=entities, fallback=None if fallback == text else fallback)


def _fallback(text: str, spans: Sequence[Span]) -> str:
    characters = list(text)
    for span in reversed(spans):
        if span.fields.get("url") != text[span.start : span.end]:
            before, after = _signs(span)
            characters[span.start] = before + characters[span.start]
            characters[span.end - 1] += after
    return "".join(characters)
