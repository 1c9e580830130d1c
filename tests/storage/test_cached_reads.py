"""A read that is asked once in a transaction still sees every change."""

from deskwren_storage.repositories.desk.cases import Reason


def test_a_transaction_sees_its_own_changes(store):
    with store.writing() as tx:

        def seen():
            return tx.state.get("ana", "thread"), bool(tx.cases.current("ana"))

        assert seen() == (None, False)
        tx.state.set("ana", "thread", "7")
        tx.cases.open("ana", Reason.ASKED)
        assert seen() == ("7", True)
        tx.chats.erase("ana")
        assert seen() == (None, False)
        version = tx.articles.version()
        tx.articles.mark_changed()
        assert tx.articles.version() != version


def test_the_next_transaction_reads_afresh(store):
    for value in ("7", "8"):
        with store.writing() as tx:
            tx.state.set("ana", "thread", value)
        with store.reading() as tx:
            assert tx.state.get("ana", "thread") == value
