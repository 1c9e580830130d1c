"""On PostgreSQL, a repository's method locks the chat that it reads or changes."""

import inspect
import re
from unittest import mock

import pytest

from deskwren_storage.maintenance.copy import shop_tables
from deskwren_storage.repositories.base import STAFF_SIDE, Repository, locks_chat
from deskwren_storage.store import Transaction

# Methods that change a chat's rows without being given the chat, and why each needs no lock of its own.
UNLOCKED_WRITES = {
    "Articles.teach": "One statement, which adds to a number of the shop's.",
    "CallbackTokens.drop_expired": "Nothing reads an expired token.",
    "CallbackTokens.revise": "`get` locked the token's chat.",
    "CallbackTokens.withdraw": "`get` locked the token's chat.",
    "Cases.rate": "One statement, on a column that no other method writes.",
    "Cases.save": "The chat was locked when the case was read.",
    "Imports.add_to_part": "One statement, which adds to the stored number.",
    "Imports.move_part": "`unfinished_parts` locked the part's chat.",
    "Messages.rewrite": "The chat was locked when the message was read.",
    "Misses.drop_old": "No write depends on old questions.",
    "Misses.mark_taught": "One statement, on a column that no other method writes.",
    "Traces.drop_old": "No write depends on a trace.",
    "Promises.mark_raised": "`newly_due` took the exclusive lock.",
    "Orders.secret": "One statement, on a row of the shop's that never changes.",
    "Promises.delete": "The chat was locked when the promise was read.",
    "Requests.move": "The chat was locked when the request was read.",
    "Watches.mark_orders_due": "One statement, and `take_due` takes the exclusive lock.",
}


def methods_of(owner):
    """The public methods of every repository that can be reached from a transaction."""
    for _, repository in inspect.getmembers(owner):
        if isinstance(repository, Repository):
            for name, method in inspect.getmembers(repository, inspect.ismethod):
                if not name.startswith("_"):
                    yield method
            yield from methods_of(repository)


def takes_chat(method):
    return "chat" in inspect.signature(method).parameters


class Locked(Exception):
    pass


def test_every_method_that_is_given_a_chat_locks_it_before_any_statement(clock):
    sql = mock.Mock(spec=["lock"], **{"lock.side_effect": Locked})
    methods = list(filter(takes_chat, methods_of(Transaction(sql, clock()))))
    assert len(methods) > 80
    for method in methods:
        with pytest.raises(Locked):
            method(chat=method.__qualname__)
        sql.lock.assert_called_with(method.__qualname__)


def test_any_other_method_that_changes_a_chats_rows_locks_or_has_a_reason(clock):
    # Row locks guard the claims, and a claim guards its chat's queues.
    tables = {table.name for table in shop_tables() if "chat" in table.columns} - {
        "claims",
        "inbox",
        "outbox",
    }
    writes = re.compile(rf"(?:INSERT INTO|UPDATE|DELETE FROM) (?:{'|'.join(tables)})\b")
    unlocked = {
        method.__qualname__
        for method in methods_of(Transaction(None, clock()))
        if writes.search(source := inspect.getsource(method))
        and not (takes_chat(method) or "lock_exclusive()" in source)
    }
    assert unlocked == UNLOCKED_WRITES.keys()


def test_the_named_chat_is_locked_before_the_method_runs():
    @locks_chat
    def locks_so_far(self, limit, chat):
        return [call.args[0] for call in sql.lock.call_args_list]

    sql = mock.Mock()
    assert locks_so_far(Repository(sql, 0), 9, "ana") == ["ana"]
    assert locks_so_far(Repository(sql, 0), 9, chat=STAFF_SIDE + "ben") == ["ana", "ben"]


def test_a_method_without_a_chat_parameter_is_refused():
    with pytest.raises(TypeError, match="a parameter called chat"):
        locks_chat(lambda self, chat_id: None)
