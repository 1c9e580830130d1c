"""Whose a value is, and whether it is given, taken back or put right."""

from deskwren.memory.facts.rules.cues import pattern
from deskwren.memory.facts.rules.grammar import (
    CLAUSE_END,
    GAP,
    LEAD_INS,
    LINKS,
    NOTHING_MORE,
    REACH_CHARS,
    before,
    starts_clause,
)
from deskwren.memory.facts.rules.passage import Span

_CUE = "<order.cues|phone.cues|email.cues|talk.number_words>"
_LABEL = rf"(?:<talk.mine|talk.articles> *+)?(?:{_CUE}{LINKS})?[ #:]*+"
_PERSON = r"(?:<talk.mine|talk.articles> *+){0,2}<talk.others>"
_OF_PERSON = rf"(?:<talk.of> *+)?{_PERSON}"

_OTHERS_LABEL = rf"(?:<talk.others>(?:'?s|s'|的|(?<![a-zа-я]))|<talk.theirs>) *+(?:\w+ )?{_CUE}{LINKS}"
_LABEL_OF_OTHER = rf"{_CUE} ++{_OF_PERSON}{LINKS}"
_CONTACTED = rf"<talk.contacted>{GAP}*+{_LABEL}|<talk.mine> <talk.others> (?:<talk.at> )?"
_IS_OF = rf" *+(?:[,(] ?)?(?:<talk.is> *+){{1,2}}(?:<talk.articles> )?(?:{_CUE} )?"
_OTHERS_AFTER = rf"{_IS_OF}{_OF_PERSON}(?:'?s|的)?(?: ?{_CUE})?{CLAUSE_END}"


def is_anothers(lower: str, span: Span, *, contact: bool) -> bool:
    """As in "my sister's order 1042", or for a `contact`, "I wrote to help@example.com"."""
    start = span[0]
    owner = before(_OTHERS_LABEL, lower, start)
    # 给我妈的订单 is an order for the mother, and so the customer's own.
    if owner and not before("<talk.for> *+(?:<talk.mine> *+)?", lower, owner.start()):
        return True
    return bool(before(_LABEL_OF_OTHER, lower, start) or (contact and before(_CONTACTED, lower, start)))


def is_disowned(lower: str, span: Span) -> bool:
    start, end = span
    if pattern(rf"{GAP}{{0,3}}<fix.disowns_after>").match(lower, end):
        return True
    if pattern(
        rf"{GAP}{{0,3}}<fix.faults_after>[\W_]{{0,4}}+(?:<fix.cues> ?)?{LEAD_INS} ?{_LABEL}{LINKS}\w*[0-9@]"
    ).match(lower, end):
        return True
    if pattern(_OTHERS_AFTER).match(lower, end):
        return True
    if denial := before(rf"<fix.denials> *+{_LABEL}", lower, start):
        return not before("<fix.wonders>", lower, denial.start())
    # Within a clause, "not" denies something else: "je ne trouve pas la commande 1042".
    negation = before(rf"<fix.nots> *+{_LABEL}", lower, start)
    return negation is not None and (
        starts_clause(lower, negation.start()) or bool(before(f"{_CUE}{LINKS}", lower, negation.start()))
    )


def is_corrected(lower: str, span: Span) -> bool:
    """Whether words such as "I meant" lead up to the value."""
    cue = before(rf"<fix.cues|fix.retractions>[\W_]*+{LEAD_INS} *+{_LABEL}{LINKS}", lower, span[0])
    return cue is not None and starts_clause(lower, cue.start()) and not _adds(lower, span)


def may_be_corrected(lower: str, span: Span) -> bool:
    """Whether the message is no more than "sorry, 1043" or "*1043"."""
    start, end = span
    if start > REACH_CHARS or not pattern(NOTHING_MORE).match(lower, end) or _adds(lower, span):
        return False
    lead = lower[:start]
    hinted = pattern("<fix.hints>").search(lower) or (lower.count("*") == 1)
    return bool(hinted and pattern(rf"[\W_]*+{LEAD_INS} *+{_LABEL}{LINKS}").fullmatch(lead))


def retraction(lower: str) -> Span | None:
    """Where the customer says "that's not my order" and names none."""
    found = pattern("<fix.retractions>").search(lower)
    if found and starts_clause(lower, found.start()) and pattern(CLAUSE_END).match(lower, found.end()):
        return found.span()
    return None


def _adds(lower: str, span: Span) -> bool:
    return pattern("<fix.additions>").search(lower, max(0, span[0] - REACH_CHARS), span[1] + 12) is not None
