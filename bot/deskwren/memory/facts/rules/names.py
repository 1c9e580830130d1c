"""The customer's name: where one may stand, and how sure that place is."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice

from deskwren.language.cues import ENGLISH, HAN, LETTER, languages_of, pattern, words
from deskwren.memory.facts.placeholders import CONTACT_NAME
from deskwren.memory.facts.rules import stances
from deskwren.memory.facts.rules.dialogue import Dialogue
from deskwren.memory.facts.rules.grammar import CLAUSE_END, LEAD_INS, before
from deskwren.memory.facts.rules.han_names import addressees, han_name_end
from deskwren.memory.facts.rules.introductions import introductions, rank_by_shape
from deskwren.memory.facts.rules.message_text import MessageText, Span
from deskwren.memory.facts.rules.name_places import IS_HAN, TITLE, Name, is_addressed, name_end
from deskwren.memory.facts.rules.signatures import signatures
from deskwren.memory.facts.rules.spaced_names import Confidence, is_given_name, is_ordinary
from deskwren_storage.records import Kind, Rank

# A name with no cue and no sign-off stands near the start of a message.
_HEAD_CHARS = 400
# How alike a word must be to one of the old name's, for "sorry, John" to correct "Jon".
_RESPELLING = 0.75

_CLAUSE = (
    r"(?:^|[,;:.!?。\n\0/|(—–-]|\d |<name.asked_as> <talk.joins> .{3,20}? <talk.links> )"
    rf"[\W_]{{0,8}}?(?={LETTER}|[{HAN}])"
)
_LEAD_IN = rf"(?:<talk.lead_ins>[\W_]{{0,6}}+){{0,5}}{TITLE}"
_ANSWER_END = (
    rf"{CLAUSE_END}| *+(?:[(/|—–-]|[a-z_]*+[0-9]|"
    r"<talk.joins|order.cues|phone.cues|email.cues|other.accounts|other.postcodes>)"
)
_NO_PROSE = r"[^\w\0]*+(?:\Z|[\0\d]|\w+\d|<talk.closings|talk.joins|talk.mine|order.cues|other.postcodes>)"
_IDENTITY = {"order", "account", "email", "phone", "postcode"}


def find_names(passage: MessageText, dialogue: Dialogue) -> list[Name]:
    """The names that the surest kind of evidence gives."""
    return (
        [Name(contact.span(1), Rank.STATED) for contact in CONTACT_NAME.finditer(passage.text)]
        or list(introductions(passage, dialogue))
        or [Name(span, Rank.STATED) for span in _corrected(passage, dialogue)]
        or list(_standing_alone(passage, dialogue))
        or [Name(span, Rank.GUESS) for span in islice(signatures(passage, dialogue), 1)]
        or [Name(span, Rank.GUESS) for span in addressees(passage.text)]
    )


def _corrected(passage: MessageText, dialogue: Dialogue) -> Iterator[Span]:
    """The right name in "it's Anna, not Ana", "my name isn't Ana, it's Anna" or "sorry, I meant Anna"."""
    lower = passage.lower
    signs = r"<fix.nots|fix.denials|fix.cues|fix.hints|name.denials>|\*"
    if len(lower) > _HEAD_CHARS or not pattern(signs).search(lower):
        return
    denied = pattern("<name.denials>").search(lower) is not None
    if not denied and not dialogue.said(Kind.NAME):
        return
    old = {part for name in dialogue.said(Kind.NAME) for part in name.lower().split()}
    for negation in pattern(r"<fix.nots|fix.denials> ?(\w+)").finditer(lower):
        denied = denied or negation[1] in old
    just_named = any(mention.kind is Kind.NAME for mention in dialogue.found[-1]) if dialogue.found else False
    for cue in pattern(
        r"(?:^\*?|[,;.!] *+|<fix.cues|fix.buts> *+)(?:<talk.lead_ins|fix.cues|fix.buts>[\W_]{0,6}+){0,5}"
    ).finditer(lower):
        start = cue.end()
        place = Confidence.SURE if denied else Confidence.LIKELY
        end = name_end(passage, start, place, dialogue.vocabularies_for(passage.text))
        if end is None or not pattern(f"{CLAUSE_END}| <fix.nots>").match(lower, end):
            continue
        respelled = stances.may_be_corrected(lower, (start, end)) and any(
            get_close_matches(part, old, cutoff=_RESPELLING) for part in lower[start:end].split()
        )
        if denied or respelled or (just_named and stances.is_corrected(lower, (start, end))):
            yield start, end
            return


def _standing_alone(passage: MessageText, dialogue: Dialogue) -> Iterator[Name]:
    """A clause that is only a name, where a question or the values beside it say that it is one."""
    lower = passage.lower
    for clause in pattern(_CLAUSE).finditer(lower, 0, _HEAD_CHARS):
        lead_in = pattern(_LEAD_IN).match(lower, clause.end())
        start = lead_in.end() if lead_in else clause.end()
        # Most clauses stop here, before the agent's messages have to be read.
        if name_end(passage, start, Confidence.SURE, ENGLISH) is None:
            continue
        asked = "name" in dialogue.asked
        if not asked and not (passage.text[start : start + 1].isupper() or _may_open_name(passage, start)):
            continue
        end = name_end(passage, start, Confidence.SURE, dialogue.vocabularies_for(passage.text))
        if end is None:
            continue
        span = (start, end)
        rank = _announced_rank(passage, span, dialogue)
        if not rank and asked and _is_answer(passage, span, dialogue):
            rank = _answer_rank(passage, span, dialogue)
        elif not rank and not asked and _is_offered(passage, span, dialogue):
            rank = Rank.ANSWER if dialogue.was_asked_earlier("name") else Rank.GUESS
        if rank and not is_addressed(passage, span, dialogue):
            yield Name(span, rank)
            return


def _may_open_name(passage: MessageText, start: int) -> bool:
    word = pattern(rf"{LETTER}+").match(passage.lower, start)
    return "\0" in passage.lower or (word is not None and is_given_name(word[0]))


def _announced_rank(passage: MessageText, span: Span, dialogue: Dialogue) -> Rank | None:
    """As in "Maria Chen here" and "Maria Chen is my name"."""
    ends = f"{CLAUSE_END}| <talk.joins|talk.mine|order.cues|name.followed_by>"
    cue = pattern(f" (<name.cues_after>)(?:{ends})").match(passage.lower, span[1])
    value = passage.text[slice(*span)]
    parts = value.split()
    if not cue or not (is_given_name(parts[0]) or (len(parts) > 1 and all(map(str.istitle, parts)))):
        return None
    if pattern("<name.nouns>").search(cue[1]):
        return Rank.STATED
    own = languages_of("name.cues_after", cue[1]) & dialogue.languages_for(passage.text)
    everyday = not is_given_name(parts[0]) and any(is_ordinary(part, own) for part in parts)
    return rank_by_shape(value) if own and not everyday else None


def _answer_rank(passage: MessageText, span: Span, dialogue: Dialogue) -> Rank | None:
    """An answer that is asked for or given as a correction is a statement."""
    value, asked = passage.text[slice(*span)], dialogue.asked
    corrects = "replacement" in asked or pattern("<fix.cues|fix.hints>").search(passage.lower, 0, span[0])
    first, *rest = value.split()
    full = bool(rest) and first[0].isupper() and rest[-1][0].isupper()
    if not (full or is_given_name(first) or IS_HAN(value)):
        # Any words fit here, such as the last of "Yes, captain".
        if passage.text[span[1] : span[1] + 1] == "?":
            return None
        led_in = bool(passage.lower[: span[0]].strip())
        if not corrects and (led_in or not rest) and dialogue.said(Kind.NAME, Rank.ANSWER):
            return None
        if not corrects and led_in:
            return None if "confirmation" in asked else Rank.GUESS
    denies = "confirmation" in asked and pattern(r"<fix.noes>\W").match(passage.lower)
    return Rank.STATED if corrects or denies else Rank.ANSWER


def _is_answer(passage: MessageText, span: Span, dialogue: Dialogue) -> bool:
    value = passage.text[slice(*span)]
    parts = value.split()
    full = len(parts) > 1 and parts[0][0].isupper() and parts[-1][0].isupper()
    known = is_given_name(parts[0])
    # "Der Akku ist leer" starts as a surname with a particle does.
    may_run_on = len(parts) > 1 and (known or (full and parts[0].lower() not in words("name.particles")))
    if not may_run_on and not pattern(_ANSWER_END).match(passage.lower, span[1]):
        return False
    if (_is_greeted(passage, span) and not full) or _is_in_address(passage, span):
        return False
    if dialogue.was_just_asked("name"):
        if full or known or IS_HAN(value):
            return True
        if len(parts) == 1 and "account" in dialogue.asked and not value.istitle():
            return False
        # Almost any word could be a name, so an unknown one must open the message, and no prose may follow.
        if len(parts) == 1 and not pattern(_NO_PROSE).match(passage.lower, span[1]):
            return False
        return pattern(rf"[\W\d_]*+{LEAD_INS}\W*+{TITLE}").fullmatch(passage.lower, 0, span[0]) is not None
    return (full or known or bool(IS_HAN(value)) or _is_whole(passage, span, words=2)) and not dialogue.said(
        Kind.NAME, Rank.ANSWER
    )


def _is_offered(passage: MessageText, span: Span, dialogue: Dialogue) -> bool:
    """Whether a name that nobody asked for is the customer's."""
    value = passage.text[slice(*span)]
    if not pattern(_ANSWER_END).match(passage.lower, span[1]) or _is_greeted(passage, span):
        return False
    beside_value = "\0" in passage.lower[max(0, span[0] - 3) : span[1] + 24]
    if IS_HAN(value):
        return (
            beside_value
            and len(passage.text) < 40
            and han_name_end(passage.text, span[0], sure=False) is not None
        )
    parts = value.split()
    if len(parts) < 2 or any(part.lower() in words("name.places|other.streets") for part in parts):
        return False
    if any(part.lower() in words("name.non_names") - words("name.also_surnames") for part in parts):
        return False
    if _is_echoed(passage, parts):
        return True
    full = value != value.upper() and parts[0][0].isupper() and parts[-1][0].isupper()
    known = is_given_name(parts[0])
    opens = pattern(rf"(?:\W|\d++[,;\n])*+{LEAD_INS}\W*+").fullmatch(passage.lower, 0, span[0]) is not None
    if not opens or not (full or (known and beside_value)):
        return False
    wanted = dialogue.was_asked_earlier("name") or bool(
        dialogue.asked & (_IDENTITY if known else {"account"})
    )
    beside_code = beside_value or pattern(r"\W{1,3}[a-z]*+[0-9]").match(passage.lower, span[1]) is not None
    likely = wanted or (
        known and (beside_code or (_is_whole(passage, span, words=2) and _is_unprompted(dialogue)))
    )
    return likely and not dialogue.said(Kind.NAME)


def _is_unprompted(dialogue: Dialogue) -> bool:
    """Whether nothing in the last messages calls for the name of a brand or a product."""
    last = " ".join(message.text[-_HEAD_CHARS:] for message in dialogue.earlier[-2:]).lower()
    return not dialogue.asked and not pattern("<name.of_things>").search(last)


def _is_whole(passage: MessageText, span: Span, *, words: int) -> bool:
    return len(passage.text.strip(" .!")) == span[1] - span[0] and len(passage.text.split()) >= words


def _is_in_address(passage: MessageText, span: Span) -> bool:
    """Whether this is a street with its number, or the town that follows one."""
    lower = passage.lower
    if before(r"(?<![0-9])[0-9]{1,5} ", lower, span[0]) and pattern("<other.streets>").search(lower, *span):
        return True
    endings = "|".join(sorted(words("other.street_endings")))
    street = pattern(rf"(?:{endings})\.? ?[0-9]").search(lower, 0, span[1] + 3)
    return street is not None and (
        street.end() > span[1] or not is_given_name(lower[slice(*span)].split()[0])
    )


def _is_greeted(passage: MessageText, span: Span) -> bool:
    return before(f"(?:<name.greetings> |<talk.closings>,? ){TITLE}", passage.lower, span[0]) is not None


def _is_echoed(passage: MessageText, parts: list[str]) -> bool:
    """Whether an email in the message is made from this name."""
    mailboxes = re.findall(r"[\w.-]{1,64}(?=@)", passage.original[: 2 * _HEAD_CHARS].lower())
    first, last = parts[0].lower(), parts[-1].lower()
    return any(last in mailbox and mailbox.startswith(first[0]) for mailbox in mailboxes)
