"""Whether a message states a value, asks about it, corrects it, disowns it or gives it as another's."""

from deskwren.language.cues import pattern
from deskwren.memory.facts.rules.message_text import (
    CLAUSE_END,
    GAP,
    LEAD_INS,
    LINKS,
    NOTHING_MORE,
    REACH_CHARS,
    Span,
    before,
    starts_clause,
)

_CUE = "<order.cues|phone.cues|email.cues|talk.number_words>"
# "Order number", or the other way round, "número de pedido".
_NOUN = rf"(?:<talk.number_words> (?:<talk.of> )?)?{_CUE}"
_LABEL = rf"(?:<talk.mine|talk.articles> *+)?(?:{_NOUN}{LINKS})?[ #:]*+"
_PERSON = r"(?:<talk.mine|talk.articles> *+){0,2}<talk.others>"
_OF_PERSON = rf"(?:<talk.of> *+)?{_PERSON}"

_OTHERS_LABEL = (
    rf"(?:<talk.others>(?:<talk.possessives>|(?<![a-zа-я]))|<talk.theirs>) *+(?:\w+ )?{_CUE}{LINKS}"
)
_LABEL_OF_OTHER = rf"{_CUE} ++{_OF_PERSON}{LINKS}"
_CONTACTED = (
    rf"<talk.contacted>(?:{GAP}*+{_LABEL}| <talk.others>, )|<talk.mine> <talk.others> (?:<talk.at> )?"
)
_IS_OF = rf" *+(?:[,(] ?)?(?:<talk.is> *+){{1,2}}(?:<talk.articles> )?(?:{_CUE} )?"
_OTHERS_AFTER = rf"{_IS_OF}{_OF_PERSON}<talk.possessives>?(?: ?{_CUE})?{CLAUSE_END}"


def is_anothers(lower: str, span: Span, *, contact: bool) -> bool:
    """As in "my sister's order 1042", or for a `contact`, "I wrote to help@example.com"."""
    start = span[0]
    owner = before(_OTHERS_LABEL, lower, start)
    # 给我妈的订单 is an order for the mother, and so the customer's own.
    if owner and not before("<talk.for> *+(?:<talk.mine> *+)?", lower, owner.start()):
        return True
    return bool(before(_LABEL_OF_OTHER, lower, start) or (contact and before(_CONTACTED, lower, start)))


def is_asked_about(lower: str, span: Span, *, contact: bool) -> bool:
    """Whether the customer asks if the value is theirs, or whose it is, and so does not state it."""
    start, end = span
    if pattern(f"{GAP}{{0,3}}<ask.owners_after>").match(lower, end):
        return True
    label = f" *+(?:<talk.is> )?(?:<name.nouns>{LINKS}|{_LABEL})"
    if not pattern(" *+(?:<ask.tags> *+){0,2}(?:[?]|<ask.particles>)").match(lower, end):
        # With no question mark, only a message that is nothing but the question counts.
        return (
            end == len(lower) and before(rf"\A<ask.owners|ask.inversions>{label}", lower, start) is not None
        )
    if before(f"<ask.owners>{label}", lower, start):
        return True
    question = before(f"<ask.inversions|ask.checks>{label}", lower, start)
    # "Do you have order 1042?" and "my order 1042?" ask for news of an order that is the customer's.
    if contact and not question:
        own = f"<talk.mine> *+{_NOUN}{LINKS}"
        question = before(f"<ask.holds>{label}|{own}", lower, start)
    return question is not None and starts_clause(lower, question.start())


def is_former(lower: str, span: Span) -> bool:
    """As in "my old number is ...", "... no longer works" or "I changed my email from ..."."""
    return bool(
        before(f"<fix.formers> *+{_LABEL}{LINKS}", lower, span[0])
        or pattern(f"{GAP}{{0,3}}<fix.formers_after>").match(lower, span[1])
    )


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
    return cue is not None and starts_clause(lower, cue.start()) and not adds(lower, span)


def may_be_corrected(lower: str, span: Span, *, rejected: bool = False) -> bool:
    """Whether the message is no more than "sorry, 1043" or "*1043".

    Once the last value has been `rejected`, by the agent or with a "no", a bare "1043" is enough.
    """
    start, end = span
    if start > REACH_CHARS or not pattern(NOTHING_MORE).match(lower, end) or adds(lower, span):
        return False
    if not pattern(rf"[\W_]*+{LEAD_INS} *+{_LABEL}{LINKS}").fullmatch(lower, 0, start):
        return False
    if pattern("<fix.hints>").search(lower) or lower.count("*") == 1:
        return True
    if not rejected and not pattern(r"<fix.noes>\W").match(lower):
        return False
    # "Order 1043" and "and 1043" may well turn to a second order, unlike "it's 1043".
    turns = pattern("<talk.joins|order.cues>").search(lower, 0, start)
    return not turns or pattern("<talk.is>").search(lower, 0, start) is not None


def retraction(lower: str) -> Span | None:
    """Where the customer says "that's not my order" and names none."""
    found = pattern("<fix.retractions>").search(lower)
    if found and starts_clause(lower, found.start()) and pattern(CLAUSE_END).match(lower, found.end()):
        return found.span()
    return None


def adds(lower: str, span: Span) -> bool:
    return pattern("<fix.additions>").search(lower, max(0, span[0] - REACH_CHARS), span[1] + 12) is not None
