"""Checking what a model says of the facts against the customer's own words, and storing what passes.

A customer can talk a model into saying anything, so it may do no more than their own typing could.
"""

import re
from collections.abc import Collection, Iterable, Sequence

from deskwren.memory.facts.evidence import blanked, locate, quote_around, visible
from deskwren.memory.facts.kinds import CONTACTS, KINDS, SINGULAR, key_of
from deskwren.memory.facts.ledger import current_statements, label_key, latest_statements
from deskwren.memory.facts.proposals import Proposal, tidied
from deskwren.memory.facts.rules import is_anothers
from deskwren.memory.facts.rules.codes import by_shop_pattern
from deskwren.memory.payment_cards import mask_cards, may_hold_card
from deskwren.memory.recall.exact import indexed_words, messages_holding
from deskwren_storage.records import Kind, Message, Position, Rank
from deskwren_storage.repositories.memory.fact_mentions import StoredMention, just_before
from deskwren_storage.repositories.memory.facts import Origin, Statement
from deskwren_storage.store import Transaction
from deskwren_storage.timestamps import stamp

_IDENTIFIER = re.compile(r"[\w.+-]{1,64}@[\w.-]+\w|[a-z]{0,20}\d{3}[a-z\d]*", re.ASCII | re.IGNORECASE)
# A model's mentions count up from here, so that they come before the rules' in the same message.
_FIRST_POSITION = -1000

OrderPattern = re.Pattern[str] | None


def accept(
    tx: Transaction,
    chat: str,
    proposals: Iterable[Proposal],
    order_pattern: OrderPattern = None,
    *,
    burst: Sequence[Message] = (),
    summarised: Sequence[Message] = (),
) -> None:
    """Store the proposals that have evidence. It is looked for first in the messages that the model read.

    Only a value in the `burst` can correct another, or make a value that is already known current again.
    """
    read = tx.messages.at_places(chat, [one.place for one in (*burst, *summarised)])
    read = sorted(read, key=lambda message: message.place)
    added: set[str] = set()
    for one in map(tidied, proposals):
        key = key_of(one.kind, one.value)
        if found := _first_evidence(tx, chat, one.value, read):
            mention = _mention_of(one, *found)
            key = mention.key or key
            if _is_allowed(tx, chat, mention, *found, order_pattern):
                in_burst = any(message.place == mention.place for message in burst)
                if ranked := _ranked(tx, chat, mention, one.replaces, in_burst, added):
                    add_once(tx, chat, ranked)
                    added.add(key)
        if one.remark and all(_was_written(tx, chat, value) for value in _IDENTIFIER.findall(one.remark)):
            kind = next((kind for kind in (one.kind, *KINDS) if tx.facts.has(chat, kind, key)), one.kind)
            tx.facts.remark_on(chat, kind, key, one.remark)


def retract(tx: Transaction, chat: str, values: Sequence[str], burst: Iterable[Message]) -> None:
    """Mark as mistaken the rules' mentions of these values in these messages."""
    for message in burst:
        old = mentions_at(tx, chat, message.place)
        new = [
            one.as_mistaken()
            if one.origin is Origin.RULE
            and any(key_of(one.kind, visible(value)) == one.key for value in values)
            else one
            for one in old
        ]
        if new != old:
            tx.facts.mentions.replace(chat, old, new)


def mentions_at(tx: Transaction, chat: str, place: Position) -> list[StoredMention]:
    return tx.facts.mentions.between(chat, just_before(place), place)


def add_once(tx: Transaction, chat: str, mention: StoredMention) -> None:
    """Add a model's mention after its others in that message. A turn that runs twice adds it once."""
    others = [one for one in mentions_at(tx, chat, mention.place) if one.origin is Origin.MODEL]
    if not any(_meaning(one) == _meaning(mention) and one.rank >= mention.rank for one in others):
        position = max((one.position + 1 for one in others), default=_FIRST_POSITION)
        tx.facts.mentions.add(chat, [mention._replace(position=position)])


def _meaning(mention: StoredMention) -> tuple[Kind, str | None, str]:
    return mention.kind, mention.key, label_key(mention.label)


def _mention_of(proposal: Proposal, message: Message, span: slice) -> StoredMention:
    kind, value, quote = proposal.kind, visible(message.text[span]), quote_around(span, message.text)
    return StoredMention(
        message.place,
        0,
        kind,
        key_of(kind, value),
        value,
        quote,
        Origin.MODEL,
        Rank.GUESS,
        label=proposal.label,
    )


def _is_allowed(
    tx: Transaction, chat: str, mention: StoredMention, message: Message, span: slice, pattern: OrderPattern
) -> bool:
    value = mention.value
    if not (KINDS[mention.kind].shape.fullmatch(value) and any(map(str.isalnum, value))):
        return False
    # A message that an earlier version stored may still hold a card.
    if may_hold_card(value) and not locate(value, visible(mask_cards(mention.quote, order_pattern=pattern))):
        return False
    return (
        fits_the_shop(mention, pattern)
        and not _is_anothers(mention, message, span)
        and not _was_removed(tx, chat, value, message, span)
    )


def fits_the_shop(mention: StoredMention, order_pattern: OrderPattern) -> bool:
    """With the shop's pattern, nothing else is an order."""
    if order_pattern is None or mention.kind is not Kind.ORDER:
        return True
    return any(
        key_of(Kind.ORDER, text[start:end]) == mention.key
        for text in (mention.value, mention.quote)
        for start, end in by_shop_pattern(text, order_pattern)
    )


def _is_anothers(mention: StoredMention, message: Message, span: slice) -> bool:
    # Calling someone else's email or phone a detail does not make it the customer's.
    if mention.kind is Kind.DETAIL and not any(
        KINDS[kind].shape.fullmatch(mention.value) for kind in CONTACTS
    ):
        return False
    return is_anothers(message.text, span, contact=mention.kind is not Kind.ORDER)


def _was_removed(tx: Transaction, chat: str, value: str, message: Message, span: slice) -> bool:
    """Whether the customer has since removed these words, or some of them, as a fact of any kind."""
    for removal in tx.facts.removals(chat):
        if stamp(removal.at) >= message.place.at:
            found = locate(removal.key, message.text)
            overlaps = found and found.start < span.stop and span.start < found.stop
            if overlaps or key_of(removal.kind, value) == removal.key:
                return True
    return False


def _ranked(
    tx: Transaction, chat: str, mention: StoredMention, replaces: str, in_burst: bool, new: Collection[str]
) -> StoredMention | None:
    """The mention as it should be stored, or None if it adds nothing. `new` are this answer's other keys."""
    known = [one for kind in Kind for one in tx.facts.with_key(chat, kind, key_of(kind, mention.value))]
    same = [one for one in known if one.kind is mention.kind]
    if not same and any(_rules_out(one, mention) for one in known):
        return None
    latest = [one for one in latest_statements(tx, chat) if one.kind is mention.kind]
    current = current_statements(latest)
    if in_burst and (old := _replaced(mention, replaces, current)):
        taken_back = any(one.disowned and one.place == mention.place for one in same)
        return None if taken_back else mention._replace(rank=Rank.STATED, disowns=old.key)
    if mention.kind is Kind.DETAIL:
        return _detail(mention, same, in_burst or mention.key in new)
    if same and not (in_burst and all(one.removed for one in same)):
        return None
    if mention.kind in SINGULAR and current:
        return mention._replace(rank=Rank.DOUBTED)
    if mention.kind in SINGULAR and in_burst and any(one.removed for one in latest):
        return mention._replace(rank=Rank.ANSWER)
    return mention


def _rules_out(known: Statement, mention: StoredMention) -> bool:
    """Whether the value is already a fact of another kind."""
    return not known.mistaken and known.kind is not Kind.DETAIL and known.kind is not mention.kind


def _detail(mention: StoredMention, same: Sequence[Statement], is_fresh: bool) -> StoredMention | None:
    """An old value that is proposed again stays where it is, and gains a label only if it has none."""
    labels = [one.label for one in same if one.label]
    if not same or (is_fresh and (mention.label or not labels)):
        return mention._replace(rank=max((one.rank for one in same), default=mention.rank))
    if mention.label and not labels:
        return mention._replace(place=same[0].place, quote=same[0].quote, rank=same[0].rank)
    return None


def _replaced(mention: StoredMention, replaces: str, current: Sequence[Statement]) -> Statement | None:
    label, key = label_key(mention.label), key_of(mention.kind, replaces)
    if not replaces or (label and any(label_key(one.label) == label for one in current)):
        return None
    named = [one for one in current if one.key == key or (one.kind is Kind.NAME and locate(key, one.key))]
    return named[0] if len(named) == 1 and named[0].key != mention.key else None


def with_evidence(tx: Transaction, chat: str, proposed: Iterable[StoredMention]) -> list[StoredMention]:
    """Leave out the mentions whose value the customer did not write, or gave as someone else's.

    A mention whose own message lacks its value moves to the first message that has it, and corrects nothing
    there. A later one could revive a value that the customer has taken back.
    """
    kept = []
    for one in proposed:
        found = _first_evidence(tx, chat, one.value, tx.messages.at_places(chat, [one.place]))
        if found and not _is_anothers(one, *found):
            message, span = found
            if message.place != one.place:
                one = one._replace(place=message.place, rank=min(one.rank, Rank.GUESS), disowns=None)
            kept.append(
                one._replace(value=visible(message.text[span]), quote=quote_around(span, message.text))
            )
    return kept


def _first_evidence(
    tx: Transaction, chat: str, value: str, preferred: Iterable[Message]
) -> tuple[Message, slice] | None:
    if not value:
        return None
    if found := _evidence(value, preferred):
        return found
    # A name such as Will is a stop word, which the index cannot find.
    if not indexed_words(value):
        return _evidence(value, tx.messages.oldest_first(chat))
    return _evidence(value, reversed(list(messages_holding(tx, chat, value))))


def drop_unfounded_remarks(tx: Transaction, chat: str, lost: Iterable[Message] | None = None) -> None:
    """Drop each remark with a number or email that the customer's messages no longer have.

    `lost` is the old text of edited or deleted messages. If it is given, only values in it are checked.
    """
    wording = None if lost is None else "\n".join(message.text for message in lost)
    if wording is not None and not any(character.isdigit() or character in "@＠" for character in wording):
        return
    for kind, key, remark in tx.facts.remarks(chat):
        doubtful = (one for one in _IDENTIFIER.findall(remark) if wording is None or locate(one, wording))
        if not all(_was_written(tx, chat, one) for one in doubtful):
            tx.facts.remark_on(chat, kind, key, "")


def _was_written(tx: Transaction, chat: str, identifier: str) -> bool:
    return _evidence(identifier, messages_holding(tx, chat, identifier)) is not None


def _evidence(value: str, messages: Iterable[Message]) -> tuple[Message, slice] | None:
    for message in messages:
        if message.by_customer and (span := locate(value, blanked(message.text))):
            return message, span
    return None
