import pytest


def test_start_and_help_answer_without_a_model_call(shop, model):
    ana = shop.open().customer()
    assert "/help" in ana.says("/start")
    assert "/memory" in ana.says("/HELP@shop_bot")
    assert "/help" in ana.says("/nonsense")
    assert model.calls == []
    assert ana.transcript == []


def test_memory_shows_customers_their_own_facts_and_nobody_elses(shop, model):
    ana, stranger = shop.open().customer(), shop.customer()
    ana.says("I'm Ana Ruiz, order 1042, ana@example.org")
    shown = ana.says("/memory")
    assert all(value in shown for value in ("Ana Ruiz", "1042", "ana@example.org"))
    assert stranger.says(f"/memory {ana.chat}") == "I know nothing about you yet."


def test_fixed_messages_follow_what_the_customer_writes_then_their_app(shop):
    li = shop.open().customer(language_code="zh-hans")
    assert "您好" in li.says("/start")
    li.says("Where is my parcel please")
    assert li.says("/start").startswith("Welcome back")


def test_a_command_for_another_bot_is_ignored(shop):
    ana = shop.open().customer()
    ana.writes("/start@other_bot")
    shop.settle()
    assert ana.received == []


def test_the_menu_lists_the_commands(shop):
    shop.open().wait_until(lambda: shop.telegram.calls("setMyCommands"))
    menu = shop.telegram.calls("setMyCommands")[0]["commands"]
    assert {"start", "help", "memory"} <= {item["command"] for item in menu}


@pytest.mark.parametrize("kind", ["group", "supergroup"])
def test_nothing_is_kept_of_a_group(shop, kind):
    shop.open().customer().writes("I'm Ana Ruiz", chat={"id": -100123, "type": kind})
    shop.settle()
    with shop.store.reading() as tx:
        assert tx.chats.ids() == []


def test_a_message_with_nothing_to_read_gets_a_polite_answer(shop, model):
    ana = shop.open().customer()
    assert "in words" in ana.says(None, story={"id": 3})
    assert model.calls == []
