"""Which orders a chat may see: those that it opened with a pair, and all those of a proven contact."""

from collections.abc import Iterable
from dataclasses import replace

from deskwren.knowledge.orders.buyers import buyer_hashes
from deskwren.knowledge.orders.order import Order, Proof
from deskwren.knowledge.orders.pairs import order_key
from deskwren.memory.facts.kinds import CONTACTS
from deskwren_storage.records import Kind
from deskwren_storage.repositories.knowledge.order_checks import ProvenContact, Verification
from deskwren_storage.repositories.knowledge.orders import OrderRecord
from deskwren_storage.store import Transaction

MOST_SHOWN = 5
ORDERS_LOOKED_AT = 100
_NAMED_BEFORE_BOUGHT = 3


def verified_orders(tx: Transaction, chat: str, most: int = MOST_SHOWN) -> list[Order]:
    """The latest named first, then the latest placed, without any that the customer took back."""
    verified, bought = tx.order_checks.verified(chat), bought_orders(tx, chat)
    named: list[Order] = []
    for stated in tx.facts.latest(chat, {Kind.ORDER: ORDERS_LOOKED_AT}) if verified or bought else ():
        own = bought.get(stated.key)
        if stated.disowned or stated.removed:
            bought = {key: order for key, order in bought.items() if order is not own}
        elif len(named) < most:
            named += filter(None, [_opened(tx, stated.key, verified.get(stated.key), own)])
    # However many old orders were named, one that was placed yesterday has room.
    first, rest = named[:_NAMED_BEFORE_BOUGHT], named[_NAMED_BEFORE_BOUGHT:]
    shown: dict[str, Order] = {}
    for order in (*first, *bought.values(), *rest):
        shown.setdefault(order.number, order)
    return list(shown.values())[:most]


def verified_order(tx: Transaction, chat: str, key: str) -> Order | None:
    """By the key of any of its numbers, even if it is not among the few that the model is shown."""
    orders = verified_orders(tx, chat, ORDERS_LOOKED_AT)
    known_as = (order for order in orders if key in map(order_key, order.other_numbers))
    return next((order for order in orders if order.key == key), None) or next(known_as, None)


def _opened(tx: Transaction, key: str, verification: Verification | None, own: Order | None) -> Order | None:
    record = verification and newest_record(verification, loaded_order(tx, key, [verification.pair]))
    if verification and record:
        return Order.of(record, own.proof if own else Proof(verification.proof))
    return own


def loaded_order(tx: Transaction, key: str, pairs: Iterable[str]) -> OrderRecord | None:
    """The stored order with this number that one of the pairs opens."""
    wanted = set(pairs)
    return next((one for one in tx.orders.known_as(key) if wanted & one.pairs), None)


def newest_record(verification: Verification, loaded: OrderRecord | None) -> OrderRecord | None:
    """Only a record that the verified pair still opens: with another contact it may be someone else's."""
    records = [one for one in (verification.fetched, loaded) if one and verification.pair in one.pairs]
    return max(records, key=lambda record: record.at, default=None)


def bought_orders(tx: Transaction, chat: str) -> dict[str, Order]:
    """The orders of the chat's proven contacts, the latest placed first, each under all its numbers' keys."""
    found = [
        (record, Proof(one.proof))
        for one in proven_contacts(tx, chat)
        for record in tx.orders.bought_by([one.contact], ORDERS_LOOKED_AT)
    ]
    found.sort(key=lambda one: one[0].placed_at.timestamp() if one[0].placed_at else 0, reverse=True)
    orders: dict[str, Order] = {}
    for record, proof in found:
        order = Order.of(record, proof)
        for key in (record.key, *map(order_key, order.other_numbers)):
            orders.setdefault(key, order)
    return orders


def proven_contacts(tx: Transaction, chat: str) -> list[ProvenContact]:
    """Removing an email or a phone from the chat's memory ends the proofs that came before."""
    proven = tx.order_checks.proven(chat)
    removals = [one.at for one in tx.facts.removals(chat) if one.kind in CONTACTS] if proven else []
    return [one for one in proven if all(at < one.at for at in removals)]


def prove_contacts(tx: Transaction, chat: str, contacts: Iterable[str], proof: Proof) -> list[str]:
    """Open all orders of these emails and phones to the chat.

    Return the contacts that were proven, which leaves out a phone with no country code.
    """
    secret = tx.orders.secret()
    hashes = {contact: found for contact in contacts if (found := buyer_hashes(secret, contact))}
    # Staff's word must not replace Telegram's, or `/verify off` would take both away.
    own = {one.contact for one in proven_contacts(tx, chat) if one.proof == Proof.OWN_PHONE}
    proven = [ProvenContact(one, proof, tx.now) for found in hashes.values() for one in found - own]
    tx.order_checks.add_proven(chat, proven)
    return list(hashes)


def carry_proofs(tx: Transaction, old: str, new: str) -> None:
    """For a link. The new chat is another account, so it holds them on the word of the staff who linked."""
    standing = {one.contact for one in proven_contacts(tx, new)}
    carried = (one for one in proven_contacts(tx, old) if one.contact not in standing)
    tx.order_checks.add_proven(new, [replace(one, proof=Proof.STAFF) for one in carried])


def prove_own_phone(tx: Transaction, chat: str, phone: str) -> None:
    """An account has one phone. The one that it had before may be someone else's by now."""
    tx.order_checks.withdraw_proof(chat, Proof.OWN_PHONE)
    prove_contacts(tx, chat, [phone], Proof.OWN_PHONE)


def own_phone_may_help(tx: Transaction, chat: str) -> bool:
    """Whether it is worth asking for. That says nothing of whether this customer has an order."""
    return tx.orders.has_phones() and all(one.proof != Proof.OWN_PHONE for one in proven_contacts(tx, chat))
