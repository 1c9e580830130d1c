"""The `<desk>` block with which a model may end its reply, to say what it understood.

A customer can talk a model into any block. So this only gives each key its type and bounds, and whatever
uses a key verifies it.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import StrEnum

from deskwren.memory.facts.proposals import Proposal, proposals_in
from deskwren.memory.payment_cards import mask_blindly
from deskwren.text.sanitize import one_line, storable, without_bidi
from deskwren.text.splitting import head
from deskwren_storage.repositories.desk.requests import RequestKind


class StaffNeed(StrEnum):
    ASKED = "asked"
    NEEDED = "needed"
    PROMISED = "promised"
    URGENT = "urgent"


@dataclass(frozen=True, slots=True)
class ReportedRequest:
    kind: RequestKind
    order: str = ""
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Metadata:
    facts: Sequence[Proposal] = ()
    wrong: Sequence[str] = ()
    staff: StaffNeed | None = None
    about: str = ""
    search: str = ""
    sums: Sequence[str] = ()
    request: ReportedRequest | None = None


NO_METADATA = Metadata()

_LONGEST_BLOCK = 8000
_LONGEST_TEXT = 200
_LONGEST_ABOUT = 80
_MOST_LISTED = 12

_KEYS = "|".join(field.name for field in fields(Metadata))
# The tag, also escaped or cut off by the token limit. A small model may write its keys with no tag.
_BLOCK_START = re.compile(
    rf"""(?:\\?<|&lt;|＜)\s?/?desk | \[desk\] | <(?:d(?:es?)?)?\Z
    | (?:\{{\s*+ | ^[-*\ ]{{0,3}}) \\?["'](?:{_KEYS})\\?["']\s*+:""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_STRING = r'"[^"\n]*+"'
_CONSTANT = "|".join(map(json.dumps, (True, False, None)))
_MEMBER = (
    rf"""[\[{{\s]{{0,40}}+"[a-z_\ ]{{1,40}}":\ *+"""
    rf"(?:(?:{_STRING}|-?\d[\d.]*+|{_CONSTANT}|\[(?:{_STRING}|[\d.,\ ])*+\])(?:\s{{0,40}}[\]}}])*+,?)"
)
# JSON with any other key, or the instruction's placeholder, that runs to the end of its line.
_STRAY_PIECE = re.compile(
    rf"""(?P<code>```[^`]*+```|`[^`\n]*+`)
    | (?:(?:[\[{{\s]{{0,40}}+"[a-z_]{{1,40}}":(?=\s*+[\[{{]))?{_MEMBER})++(?P<ends_line>\.?\ *+$)?
    | (?P<placeholder>\s{{0,40}}+\{{JSON\}})""",
    re.MULTILINE | re.VERBOSE,
)
_OPEN_FENCE = re.compile(r"(?:`{3,}\w*|`|\*\*|(?<=\n)-{3,})\Z")
# The prompt asks for this too, since a model that is too small for a block can still write it.
_STAFF_MARKER = re.compile(r"[*`]{0,2}\[\s?staff\s?\](?!\()[*`]{0,2}", re.IGNORECASE)
# A model may imitate the date with which the prompt starts an older message.
_LEADING_DATE = re.compile(r"\A\[\d{4}-\d\d-\d\d\] *")


def split_reply(answer: str) -> tuple[str, Metadata]:
    """The words for the customer, and the block's keys. A broken block is dropped, and the words stand."""
    answer, markers = _STAFF_MARKER.subn("", _LEADING_DATE.sub("", answer))
    answer, block = answer.strip(), {}
    if start := _BLOCK_START.search(answer):
        block = _first_object(answer[start.start() :][:_LONGEST_BLOCK])
        answer = _without_open_fence(answer[: start.start()].rstrip())
    if '":' in answer or "{JSON}" in answer:
        answer = _STRAY_PIECE.sub(lambda piece: "" if _is_stray(piece) else piece[0], answer).strip()
    if not (block or markers):
        return answer, NO_METADATA
    staff = _text(block.get("staff")).lower()
    return answer, Metadata(
        facts=tuple(proposals_in(block.get("facts"))),
        wrong=_texts(block.get("wrong")),
        staff=StaffNeed(staff) if staff in tuple(StaffNeed) else StaffNeed.NEEDED if markers else None,
        about=head(_text(block.get("about")), _LONGEST_ABOUT).strip(),
        search=" ".join(_texts(block.get("search")))[:_LONGEST_TEXT],
        sums=_texts(block.get("sums")),
        request=_request(block.get("request")),
    )


def _is_stray(piece: re.Match[str]) -> bool:
    """JSON belongs to the reply if it is code, is part of a sentence, or follows a colon."""
    if piece["ends_line"] is None:
        return bool(piece["placeholder"])
    last = piece.string[max(0, piece.start() - 1) : piece.start()]
    starts_line = "\n" in piece[0].partition('"')[0]
    return last not in (":", "：") and (starts_line or not (last.isalnum() or last in ("-", "*", ",")))


def _request(value: object) -> ReportedRequest | None:
    if not isinstance(value, dict) or (kind := _text(value.get("kind")).lower()) not in tuple(RequestKind):
        return None
    order, detail = " ".join(_texts(value.get("order"))), value.get("detail")
    # A long reason is cut, but half an address is worse than none.
    if isinstance(detail, str) and len(detail) > _LONGEST_TEXT and kind != RequestKind.ADDRESS:
        detail = detail[: _LONGEST_TEXT - 1].rpartition(" ")[0] + "…"
    return ReportedRequest(RequestKind(kind), order, _text(detail))


def _first_object(text: str) -> dict[str, object]:
    try:
        found: dict[str, object] = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0]
    except (ValueError, RecursionError):
        return {}
    return found


def _without_open_fence(text: str) -> str:
    """A fence or a rule that only introduced the block. One that closes the reply's own markup stays."""
    fence = _OPEN_FENCE.search(text, max(0, len(text) - 20))
    is_open = fence and (fence[0][0] == "-" or text.count(fence[0][:3]) % 2)
    return text[: fence.start()].rstrip() if fence and is_open else text


def _texts(value: object) -> tuple[str, ...]:
    listed = value[:_MOST_LISTED] if isinstance(value, list) else [value]
    return tuple(text for one in listed if (text := _text(str(one) if type(one) is int else one)))


def _text(value: object) -> str:
    """One short line, with any card number masked: a model can read one from a photo."""
    if not isinstance(value, str) or len(value) > _LONGEST_TEXT:
        return ""
    return mask_blindly("".join(filter(str.isprintable, one_line(without_bidi(storable(value))))))
