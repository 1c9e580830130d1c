"""What the desk's figures count, and what they leave out."""

import json

from deskwren.desk.stats import commonest_subjects
from tests.desk.staff import hears
from tests.harness import deskwren


def figures(**variables):
    return json.loads(deskwren("stats", "--json", **variables).stdout)


def test_a_chat_that_got_no_answer_is_not_settled(shop, model, admins):
    admins.open(chat_messages_per_hour=2)
    answered, flooding, in_outage = shop.customer(), shop.customer(), shop.customer()
    hears(shop, answered, "hi")
    for _ in range(3):
        hears(shop, flooding, "hi")
    model.fail(401, times=None)
    hears(shop, in_outage, "do you engrave?")
    found = figures()
    assert (found["chats"], found["cases"], found["settled_without_staff"]) == (3, 0, 1)


def test_a_terminal_chat_counts_only_towards_tokens_and_their_cost(store, model):
    deskwren("chat", stdin="do you engrave?\n/human\n")
    found = figures()
    assert [found[name] for name in ("chats", "cases", "questions_without_article", "cost")] == [
        0,
        0,
        [],
        None,
    ]
    prices = {"DESKWREN_PRICE_IN": "1000", "DESKWREN_PRICE_OUT": "5000"}
    cost = (found["prompt_tokens"] + 5 * found["completion_tokens"]) / 1000
    assert figures(**prices)["cost"] == cost > 0.1
    assert f"Cost at your prices: {cost:.2f}" in deskwren("stats", **prices).stdout


def test_questions_are_grouped_by_subject():
    asked = [
        "Do you ship to Canada?",
        "do you engrave?",
        "can u engrave my lamp",
        "ENGRAVING??",
        "ship to Norway?",
    ]
    assert commonest_subjects(asked) == [
        ("ENGRAVING??", 3),
        ("Do you ship to Canada?", 1),
        ("ship to Norway?", 1),
    ]


def test_what_the_model_could_not_answer_is_listed_with_a_way_to_teach_it(shop, model, admins):
    admins.open()
    model.reply = "Bilmiyorum. [STAFF]"
    hears(shop, shop.customer(), "kazıma yapıyor musunuz")
    assert "1× kazıma yapıyor musunuz\nTo answer one for good, send /teach" in admins.command("/stats")
