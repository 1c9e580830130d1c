"""Whether the words before a name, email or phone have turned to someone other than the customer."""

from enum import Enum, auto

from deskwren.language.cues import ENGLISH, pattern
from deskwren.memory.facts.rules.dialogue import Dialogue
from deskwren.memory.facts.rules.message_text import MessageText
from deskwren.memory.facts.rules.names.boundaries import Confidence, spaced_name_end
from deskwren_storage.records import Role

_REACH_CHARS = 160

_RELATIVE = "<talk.mine> *+<talk.others>"
_ONESELF = (
    "<talk.me|name.cues|name.weak_cues|name.doubtful_cues|name.sign_offs>|"
    "<talk.mine|phone.new> *+(?:<phone.new> *+)?<phone.cues|email.cues|talk.number_words|name.nouns>"
)


class Owner(Enum):
    CUSTOMER = auto()
    UNCLEAR = auto()
    """As in "it's a gift, phone ..." or "my brother will collect it, phone ..."."""
    ANOTHER = auto()
    """As in "it's a gift, ship it to Grace Reed, phone ..."."""


def owner_of(message: MessageText, start: int, dialogue: Dialogue) -> Owner:
    """Whose the value at `start` is. The words may run on from the customer's message just before."""
    last = dialogue.earlier[-1:]
    run_on = "".join(f"{one.text[-_REACH_CHARS:]}\n" for one in last if one.role is Role.CUSTOMER)
    lead = MessageText.of((run_on + message.text[max(0, start - _REACH_CHARS) : start])[-_REACH_CHARS:])
    since = max((own.end() for own in pattern(_ONESELF).finditer(lead.lower)), default=0)
    mentioned = pattern(f"{_RELATIVE}|<talk.recipients>").search(lead.lower, since) is not None
    addressed = any(
        spaced_name_end(lead, to.end(), Confidence.DOUBTFUL, ENGLISH)
        for to in pattern("<talk.to|talk.for> ").finditer(lead.lower, since)
    )
    if mentioned and addressed:
        return Owner.ANOTHER
    asked = not since and "another" in dialogue.asked
    return Owner.UNCLEAR if mentioned or addressed or asked else Owner.CUSTOMER
