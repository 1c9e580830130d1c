"""The decorator through which a repository's method locks its chat."""

from unittest import mock

import pytest

from deskwren_storage.repositories.base import STAFF_SIDE, Repository, locks_chat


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
