"""Names with no cue before them: an answer to the agent, or a name beside an email or an order."""

import re
from collections.abc import Iterator

from deskwren.language.cues import ENGLISH, HAN, LETTER, languages_of, pattern, words
from deskwren.memory.facts.rules.dialogue import Dialogue
from deskwren.memory.facts.rules.message_text import (
    CLAUSE_END,
    LEAD_INS,
    MessageText,
    Span,
    before,
    clause_before,
)
from deskwren.memory.facts.rules.names.boundaries import (
    IS_HAN,
    Confidence,
    is_given_name,
    is_ordinary,
    name_end,
)
from deskwren.memory.facts.rules.names.cued import TITLE, Name, is_agents_name, rank_by_shape
from deskwren.memory.facts.rules.names.han import han_name_end
from deskwren_storage.records import Kind, Rank

# A name with no cue and no sign-off stands near the start of a message.
_HEAD_CHARS = 400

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


def bare_names(message: MessageText, dialogue: Dialogue) -> Iterator[Name]:
    """A clause that is only a name. The agent's question or a value beside it must show that it is one."""
    lower = message.lower
    for clause in pattern(_CLAUSE).finditer(lower, 0, _HEAD_CHARS):
        lead_in = pattern(_LEAD_IN).match(lower, clause.end())
        start = lead_in.end() if lead_in else clause.end()
        # Most clauses stop here, before the agent's messages have to be read.
        if name_end(message, start, Confidence.SURE, ENGLISH) is None:
            continue
        asked = "name" in dialogue.asked
        if not asked and not (message.text[start : start + 1].isupper() or _may_open_name(message, start)):
            continue
        end = name_end(message, start, Confidence.SURE, dialogue.vocabularies_for(message.text))
        if end is None:
            continue
        span = (start, end)
        rank = _announced_rank(message, span, dialogue)
        if not rank and asked and _is_answer(message, span, dialogue):
            rank = _answer_rank(message, span, dialogue)
        elif not rank and not asked and _is_volunteered(message, span, dialogue):
            rank = Rank.ANSWER if dialogue.was_asked_earlier("name") else Rank.GUESS
        if rank and not is_agents_name(message, span, dialogue):
            yield Name(span, rank)
            return


def names_in_answer(message: MessageText, dialogue: Dialogue) -> Iterator[Name]:
    """A known given name and a surname that end a clause of the answer: "it should be under Ana Ruiz"."""
    lower = message.lower
    for word in pattern(rf"(?<= ){LETTER}++(?=[ -])").finditer(lower, 0, _HEAD_CHARS):
        start = word.start()
        if not (message.text[start].isupper() and is_given_name(word[0]) and dialogue.was_just_asked("name")):
            continue
        end = name_end(message, start, Confidence.DOUBTFUL, dialogue.vocabularies_for(message.text))
        if end is None or not pattern(rf"(?!\?){CLAUSE_END}").match(lower, end):
            continue
        span, parts = (start, end), message.text[start:end].split()
        disowned = pattern("<talk.others|fix.nots|fix.denials>").search(clause_before(lower, start))
        if (
            len(parts) > 1
            and parts[-1].istitle()
            and not disowned
            and not is_agents_name(message, span, dialogue)
        ):
            yield Name(span, Rank.GUESS)
            return


def _may_open_name(message: MessageText, start: int) -> bool:
    word = pattern(rf"{LETTER}+").match(message.lower, start)
    return "\0" in message.lower or (word is not None and is_given_name(word[0]))


def _announced_rank(message: MessageText, span: Span, dialogue: Dialogue) -> Rank | None:
    """As in "Maria Chen here" and "Maria Chen is my name"."""
    ends = rf"{CLAUSE_END}| [^\w ]| <talk.joins|talk.mine|order.cues|name.followed_by>"
    cue = pattern(f" (<name.cues_after>)(?:{ends})").match(message.lower, span[1])
    value = message.text[slice(*span)]
    parts = value.split()
    if not cue or not (is_given_name(parts[0]) or all(map(str.istitle, parts))):
        return None
    # A surname alone looks like any capitalised word: "Weber is my name" is a name, but "Newbie here" is not.
    lone_word = len(parts) == 1 and not is_given_name(value)
    says_name = pattern("<name.nouns>").search(cue[1]) is not None
    if says_name and not lone_word:
        return Rank.STATED
    if lone_word and (not says_name or message.text.startswith("?", cue.end(1))):
        return None
    own = languages_of("name.cues_after", cue[1]) & dialogue.languages_for(message.text)
    everyday = not is_given_name(parts[0]) and any(is_ordinary(part, own) for part in parts)
    return rank_by_shape(value) if own and not everyday else None


def _answer_rank(message: MessageText, span: Span, dialogue: Dialogue) -> Rank | None:
    """An answer ranks as a statement if it corrects an earlier name."""
    value, asked = message.text[slice(*span)], dialogue.asked
    corrects = "replacement" in asked or pattern("<fix.cues|fix.hints>").search(message.lower, 0, span[0])
    first, *rest = value.split()
    full = bool(rest) and first[0].isupper() and rest[-1][0].isupper()
    if not (full or is_given_name(first) or IS_HAN(value)):
        # Any words fit here, such as the last of "Yes, captain".
        if message.text[span[1] : span[1] + 1] == "?":
            return None
        led_in = bool(message.lower[: span[0]].strip())
        if not corrects and (led_in or not rest) and dialogue.stated(Kind.NAME, Rank.ANSWER):
            return None
        if not corrects and led_in:
            return None if "confirmation" in asked else Rank.GUESS
    denies = "confirmation" in asked and pattern(r"<fix.noes>\W").match(message.lower)
    return Rank.STATED if corrects or denies else Rank.ANSWER


def _is_answer(message: MessageText, span: Span, dialogue: Dialogue) -> bool:
    value = message.text[slice(*span)]
    parts = value.split()
    full = len(parts) > 1 and parts[0][0].isupper() and parts[-1][0].isupper()
    known = is_given_name(parts[0])
    # "Der Akku ist leer" starts as a surname with a particle does.
    may_run_on = len(parts) > 1 and (known or (full and parts[0].lower() not in words("name.particles")))
    if not may_run_on and not pattern(_ANSWER_END).match(message.lower, span[1]):
        return False
    if (_is_greeted(message, span) and not full) or _is_in_address(message, span):
        return False
    if dialogue.was_just_asked("name"):
        if full or known or IS_HAN(value):
            return True
        if len(parts) == 1 and "account" in dialogue.asked and not value.istitle():
            return False
        # Almost any word could be a name, so an unknown one must open the message, and no prose may follow.
        if len(parts) == 1 and not pattern(_NO_PROSE).match(message.lower, span[1]):
            return False
        return pattern(rf"[\W\d_]*+{LEAD_INS}\W*+{TITLE}").fullmatch(message.lower, 0, span[0]) is not None
    return (
        full or known or bool(IS_HAN(value)) or _is_whole(message, span, words=2)
    ) and not dialogue.stated(Kind.NAME, Rank.ANSWER)


def _is_volunteered(message: MessageText, span: Span, dialogue: Dialogue) -> bool:
    """Whether a name that nobody asked for is the customer's."""
    value = message.text[slice(*span)]
    if not pattern(_ANSWER_END).match(message.lower, span[1]) or _is_greeted(message, span):
        return False
    beside_value = "\0" in message.lower[max(0, span[0] - 3) : span[1] + 24]
    if IS_HAN(value):
        return (
            beside_value
            and len(message.text) < 40
            and han_name_end(message.text, span[0], sure=False) is not None
        )
    parts = value.split()
    if len(parts) < 2 or any(part.lower() in words("name.places|other.streets") for part in parts):
        return False
    if any(part.lower() in words("name.non_names") - words("name.also_surnames") for part in parts):
        return False
    if _is_in_email(message, parts):
        return True
    full = value != value.upper() and parts[0][0].isupper() and parts[-1][0].isupper()
    known = is_given_name(parts[0])
    opens = pattern(rf"(?:\W|\d++[,;\n])*+{LEAD_INS}\W*+").fullmatch(message.lower, 0, span[0]) is not None
    if not opens or not (full or (known and beside_value)):
        return False
    wanted = dialogue.was_asked_earlier("name") or bool(
        dialogue.asked & (_IDENTITY if known else {"account"})
    )
    beside_code = beside_value or pattern(r"\W{1,3}[a-z]*+[0-9]").match(message.lower, span[1]) is not None
    likely = wanted or (
        known and (beside_code or (_is_whole(message, span, words=2) and _is_unprompted(dialogue)))
    )
    return likely and not dialogue.stated(Kind.NAME)


def _is_unprompted(dialogue: Dialogue) -> bool:
    """Whether nothing in the last messages calls for the name of a brand or a product."""
    last = " ".join(one.text[-_HEAD_CHARS:] for one in dialogue.earlier[-2:]).lower()
    return not dialogue.asked and not pattern("<name.of_things>").search(last)


def _is_whole(message: MessageText, span: Span, *, words: int) -> bool:
    return len(message.text.strip(" .!")) == span[1] - span[0] and len(message.text.split()) >= words


def _is_in_address(message: MessageText, span: Span) -> bool:
    """Whether this is a street with its number, or the town that follows one."""
    lower = message.lower
    if before(r"(?<![0-9])[0-9]{1,5} ", lower, span[0]) and pattern("<other.streets>").search(lower, *span):
        return True
    endings = "|".join(sorted(words("other.street_endings")))
    street = pattern(rf"(?:{endings})\.? ?[0-9]").search(lower, 0, span[1] + 3)
    return street is not None and (
        street.end() > span[1] or not is_given_name(lower[slice(*span)].split()[0])
    )


def _is_greeted(message: MessageText, span: Span) -> bool:
    return before(f"(?:<name.greetings> |<talk.closings>,? ){TITLE}", message.lower, span[0]) is not None


def _is_in_email(message: MessageText, parts: list[str]) -> bool:
    """Whether an email in the message is made from this name."""
    mailboxes = re.findall(r"[\w.-]{1,64}(?=@)", message.original[: 2 * _HEAD_CHARS].lower())
    first, last = parts[0].lower(), parts[-1].lower()
    return any(last in mailbox and mailbox.startswith(first[0]) for mailbox in mailboxes)
