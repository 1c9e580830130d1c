"""The customer's name: where one may stand, and how sure that place is."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from deskwren.memory.facts.placeholders import CONTACT_NAME
from deskwren.memory.facts.rules import stances
from deskwren.memory.facts.rules.cues import ENGLISH, HAN, LETTER, Languages, languages_of, pattern, words
from deskwren.memory.facts.rules.dialogue import Dialogue
from deskwren.memory.facts.rules.grammar import CLAUSE_END, LEAD_INS, before, starts_clause
from deskwren.memory.facts.rules.han_names import addressees, han_name_end
from deskwren.memory.facts.rules.passage import Passage, Span
from deskwren.memory.facts.rules.spaced_names import Place, is_given_name, spaced_name_end
from deskwren_storage.records import Kind, Role

# A name with no cue stands near the start of a message, or at its very end.
_HEAD_CHARS = 400
_TAIL_CHARS = 80
# How alike a word must be to one of the old name's, for "sorry, John" to correct "Jon".
_RESPELLING = 0.75

_IS_HAN = re.compile(f"[{HAN}]").match
_CUES = "name.cues|name.labels|name.weak_cues|name.openers|name.doubtful_cues|name.nouns|name.greeted_cues"
_TITLE = r"(?P<title>(?:<name.titles>\.? {1,3}){1,2})?"
_GAP = rf"""[ :,"'“«「*—–-]{{0,4}}+(?:<name.fillers> ){{0,2}}{_TITLE}"""
_CLAUSE = (
    r"(?:^|[,;:.!?。\n\0/|(—–-]|\d |<name.asked_as> <talk.joins> .{3,20}? <talk.links> )"
    rf"[\W_]{{0,8}}?(?={LETTER}|[{HAN}])"
)
_LEAD_IN = rf"(?:<talk.lead_ins>[\W_]{{0,6}}+){{0,5}}{_TITLE}"
_ANSWER_END = (
    rf"{CLAUSE_END}| *+(?:[(/|—–-]|[a-z_]*+[0-9]|"
    r"<talk.joins|order.cues|phone.cues|email.cues|other.accounts|other.postcodes>)"
)
_SIGN_OFF = (
    r"(?:<name.sign_offs>[,.!]?\s++|<talk.closings>[,.!]? *+\n\s*+|"
    rf"[\n.!?]\s*+[-—–~]{{1,2}} ?|(?P<loose><talk.closings>[,.!] )){_TITLE}"
)
_NO_PROSE = r"[^\w\0]*+(?:\Z|[\0\d]|\w+\d|<talk.closings|talk.joins|talk.mine|order.cues|other.postcodes>)"
_IDENTITY = {"order", "account", "email", "phone", "postcode"}


def find_names(passage: Passage, dialogue: Dialogue) -> list[Span]:
    """The names that the surest kind of evidence gives."""
    return (
        [contact.span(1) for contact in CONTACT_NAME.finditer(passage.text)]
        or list(_introduced(passage, dialogue))
        or list(_corrected(passage, dialogue))
        or list(_standing_alone(passage, dialogue))
        or list(_signed(passage, dialogue))
        or list(addressees(passage.text))
    )


def _introduced(passage: Passage, dialogue: Dialogue) -> Iterator[Span]:
    lower = passage.lower
    position = 0
    introduced = False
    while cue := pattern(f"<{_CUES}>").search(lower, position):
        position = cue.end()
        gap = pattern(_GAP).match(lower, cue.end())
        place = _place_after(lower, cue)
        if gap is None or place is None or ("," in gap[0] and not _takes_comma(cue[0])):
            continue
        # "My name is Ana and I'm Vegan": the second cue says what she is.
        if introduced and place < Place.SURE:
            continue
        place = max(place, Place.LIKELY) if gap["title"] else place
        end = _name_end(passage, gap.end(), place, languages_of(_CUES, cue[0]))
        if end and (place is Place.SURE or not _is_addressed(passage, (gap.end(), end), dialogue)):
            position, introduced = end, True
            yield gap.end(), end


def _takes_comma(cue: str) -> bool:
    """A name follows in "use my name, Ana Ruiz", but "here I am, Sam" speaks to the agent."""
    return cue in words("name.cues|name.labels|name.nouns")


def _place_after(lower: str, cue: re.Match[str]) -> Place | None:
    phrase = " ".join(cue[0].split())
    if before(r"""<talk.reported>[:,]? ?["“«'](?:<name.greetings>\W{1,2})?""", lower, cue.start()):
        return None
    if phrase in words("name.greeted_cues"):
        return Place.DOUBTFUL if before(r"<name.greetings>\W{1,3}", lower, cue.start()) else None
    if phrase in words("name.cues"):
        return Place.SURE
    if phrase in words("name.weak_cues"):
        return Place.LIKELY
    # Within a clause, "name:" is a product's or a street's, and "this is" points at a thing.
    if not starts_clause(lower, cue.start()) and not pattern("<talk.mine>").match(phrase):
        greeted = before(r"<name.greetings>,? \w+ ", lower, cue.start())
        if not greeted and not (
            phrase in words("name.labels|name.nouns") and before("<talk.joins> ", lower, cue.start())
        ):
            return None
    if phrase in words("name.labels"):
        return Place.SURE
    if phrase in words("name.nouns"):
        return Place.SURE if pattern(" ?[:=-]").match(lower, cue.end()) else Place.LIKELY
    return Place.LIKELY if phrase in words("name.openers") else Place.DOUBTFUL


def _is_addressed(passage: Passage, span: Span, dialogue: Dialogue) -> bool:
    """Whether this is the agent's own name, or a guess at it: "this is Sam?"."""
    if passage.text[span[1] : span[1] + 1] == "?" and " " not in passage.text[slice(*span)]:
        return True
    name = re.escape(passage.lower[slice(*span)])
    cues = pattern(f"<{_CUES}> ")
    texts = (text.lower().replace("’", "'") for text in dialogue.texts(Role.AGENT))
    return any(re.match(rf"{name}\b", text[cue.end() :]) for text in texts for cue in cues.finditer(text))


def _corrected(passage: Passage, dialogue: Dialogue) -> Iterator[Span]:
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
        end = _name_end(passage, start, Place.SURE if denied else Place.LIKELY, ENGLISH)
        if end is None or not pattern(f"{CLAUSE_END}| <fix.nots>").match(lower, end):
            continue
        respelled = stances.may_be_corrected(lower, (start, end)) and any(
            get_close_matches(part, old, cutoff=_RESPELLING) for part in lower[start:end].split()
        )
        if denied or respelled or (just_named and stances.is_corrected(lower, (start, end))):
            yield start, end
            return


def _standing_alone(passage: Passage, dialogue: Dialogue) -> Iterator[Span]:
    """A clause that is only a name, where a question or the values beside it say that it is one."""
    lower = passage.lower
    for clause in pattern(_CLAUSE).finditer(lower, 0, _HEAD_CHARS):
        lead_in = pattern(_LEAD_IN).match(lower, clause.end())
        start = lead_in.end() if lead_in else clause.end()
        # Most clauses stop here, before the agent's messages have to be read.
        if _name_end(passage, start, Place.SURE, ENGLISH) is None:
            continue
        asked = "name" in dialogue.asked
        if not asked and not (passage.text[start : start + 1].isupper() or _may_open_name(passage, start)):
            continue
        end = _name_end(passage, start, Place.SURE, dialogue.question.languages)
        if end is None:
            continue
        span = (start, end)
        fits = _is_announced(passage, span) or (_is_answer if asked else _is_offered)(passage, span, dialogue)
        if fits and not _is_addressed(passage, span, dialogue):
            yield span
            return


def _may_open_name(passage: Passage, start: int) -> bool:
    word = pattern(rf"{LETTER}+").match(passage.lower, start)
    return "\0" in passage.lower or (word is not None and is_given_name(word[0]))


def _is_announced(passage: Passage, span: Span) -> bool:
    """As in "Maria Chen here" and "Maria Chen is my name"."""
    parts = passage.text[slice(*span)].split()
    named = is_given_name(parts[0]) or (len(parts) > 1 and all(part.istitle() for part in parts))
    return (
        named
        and pattern(
            f" <name.cues_after>(?:{CLAUSE_END}| <talk.joins|talk.mine|order.cues|name.followed_by>)"
        ).match(passage.lower, span[1])
        is not None
    )


def _is_answer(passage: Passage, span: Span, dialogue: Dialogue) -> bool:
    value = passage.text[slice(*span)]
    parts = value.split()
    full = len(parts) > 1 and parts[0][0].isupper() and parts[-1][0].isupper()
    known = is_given_name(parts[0])
    if not (full or (known and len(parts) > 1)) and not pattern(_ANSWER_END).match(passage.lower, span[1]):
        return False
    if (_is_greeted(passage, span) and not full) or _is_street(passage, span):
        return False
    if dialogue.was_just_asked("name"):
        if full or known or _IS_HAN(value):
            return True
        if len(parts) == 1 and "account" in dialogue.asked and not value.istitle():
            return False
        # Almost any word could be a name, so an unknown one must open the message, and no prose may follow.
        if len(parts) == 1 and not pattern(_NO_PROSE).match(passage.lower, span[1]):
            return False
        return pattern(rf"[\W\d_]*+{LEAD_INS}\W*+{_TITLE}").fullmatch(passage.lower, 0, span[0]) is not None
    return (full or known or bool(_IS_HAN(value)) or _is_whole(passage, span, words=2)) and not dialogue.said(
        Kind.NAME
    )


def _is_offered(passage: Passage, span: Span, dialogue: Dialogue) -> bool:
    """Whether a name that nobody asked for is the customer's."""
    value = passage.text[slice(*span)]
    if not pattern(_ANSWER_END).match(passage.lower, span[1]) or _is_greeted(passage, span):
        return False
    beside_value = "\0" in passage.lower[max(0, span[0] - 3) : span[1] + 24]
    if _IS_HAN(value):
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


def _is_whole(passage: Passage, span: Span, *, words: int) -> bool:
    return len(passage.text.strip(" .!")) == span[1] - span[0] and len(passage.text.split()) >= words


def _is_street(passage: Passage, span: Span) -> bool:
    numbered = before(r"(?<![0-9])[0-9]{1,5} ", passage.lower, span[0])
    return bool(numbered and pattern("<other.streets>").search(passage.lower, *span))


def _is_greeted(passage: Passage, span: Span) -> bool:
    return before("<name.greetings> |<talk.closings>,? ", passage.lower, span[0]) is not None


def _is_echoed(passage: Passage, parts: list[str]) -> bool:
    """Whether an email in the message is made from this name."""
    mailboxes = re.findall(r"[\w.-]{1,64}(?=@)", passage.original[: 2 * _HEAD_CHARS].lower())
    first, last = parts[0].lower(), parts[-1].lower()
    return any(last in mailbox and mailbox.startswith(first[0]) for mailbox in mailboxes)


def _signed(passage: Passage, dialogue: Dialogue) -> Iterator[Span]:
    lower = passage.lower
    for sign_off in pattern(_SIGN_OFF).finditer(lower, max(0, len(lower) - _TAIL_CHARS)):
        start = sign_off.end()
        end = _name_end(passage, start, Place.DOUBTFUL if sign_off["loose"] else Place.LIKELY, ENGLISH)
        if end is None or not pattern(r"[\W_]*+\Z").match(lower, end):
            continue
        # "Thanks, Sam" thanks the agent.
        if sign_off["loose"] and (
            " " not in lower[start:end] or not is_given_name(lower[start:end].split()[0])
        ):
            continue
        if not _is_addressed(passage, (start, end), dialogue):
            yield start, end
            return


def _name_end(passage: Passage, start: int, place: Place, languages: Languages) -> int | None:
    if _IS_HAN(passage.text, start):
        return han_name_end(passage.text, start, sure=place is Place.SURE)
    return spaced_name_end(passage, start, place, languages)
