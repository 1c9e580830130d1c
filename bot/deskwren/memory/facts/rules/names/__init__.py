"""The customer's name in a message, found by the surest rule that applies."""

from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice

from deskwren.language.cues import pattern
from deskwren.memory.facts.evidence import CONTACT_NAME
from deskwren.memory.facts.rules import stances
from deskwren.memory.facts.rules.dialogue import Dialogue
from deskwren.memory.facts.rules.message_text import CLAUSE_END, MessageText, Span
from deskwren.memory.facts.rules.names.bare import bare_names, names_in_answer
from deskwren.memory.facts.rules.names.boundaries import Confidence, name_end
from deskwren.memory.facts.rules.names.cued import Name, introductions, signatures
from deskwren.memory.facts.rules.names.han import addressee_names
from deskwren_storage.records import Kind, Rank

_LONGEST_CORRECTION = 400
# How alike a word must be to one of the old name's, for "sorry, John" to correct "Jon".
_RESPELLING = 0.75


def find_names(message: MessageText, dialogue: Dialogue) -> list[Name]:
    """The names that the surest kind of evidence gives."""
    return (
        [Name(contact.span(1), Rank.STATED) for contact in CONTACT_NAME.finditer(message.text)]
        or list(introductions(message, dialogue))
        or [Name(span, Rank.STATED) for span in _corrected(message, dialogue)]
        or list(bare_names(message, dialogue))
        or list(names_in_answer(message, dialogue))
        or [Name(span, Rank.GUESS) for span in islice(signatures(message, dialogue), 1)]
        or [Name(span, Rank.GUESS) for span in addressee_names(message.text)]
    )


def _corrected(message: MessageText, dialogue: Dialogue) -> Iterator[Span]:
    """The right name in "it's Anna, not Ana", "my name isn't Ana, it's Anna" or "sorry, I meant Anna"."""
    lower = message.lower
    signs = r"<fix.nots|fix.denials|fix.cues|fix.hints|name.denials>|\*"
    if len(lower) > _LONGEST_CORRECTION or not pattern(signs).search(lower):
        return
    denied = pattern("<name.denials>").search(lower) is not None
    if not denied and not dialogue.stated(Kind.NAME):
        return
    old = {part for name in dialogue.stated(Kind.NAME) for part in name.lower().split()}
    for negation in pattern(r"<fix.nots|fix.denials> ?(\w+)").finditer(lower):
        denied = denied or negation[1] in old
    just_named = any(mention.kind is Kind.NAME for mention in dialogue.found[-1]) if dialogue.found else False
    for cue in pattern(
        r"(?:^\*?|[,;.!] *+|<fix.cues|fix.buts> *+)(?:<talk.lead_ins|fix.cues|fix.buts>[\W_]{0,6}+){0,5}"
    ).finditer(lower):
        start = cue.end()
        confidence = Confidence.SURE if denied else Confidence.LIKELY
        end = name_end(message, start, confidence, dialogue.vocabularies_for(message.text))
        if end is None or not pattern(f"{CLAUSE_END}| <fix.nots>").match(lower, end):
            continue
        respelled = stances.may_be_corrected(lower, (start, end)) and any(
            get_close_matches(part, old, cutoff=_RESPELLING) for part in lower[start:end].split()
        )
        if denied or respelled or (just_named and stances.is_corrected(lower, (start, end))):
            yield start, end
            return
