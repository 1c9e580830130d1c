"""`/why` and `deskwren why`: what a reply was made from."""

import json

from deskwren.worker.cleanup import delete_expired
from tests.desk.staff import hears
from tests.harness import deskwren

ANA = "I'm Ana Silva, order 0071042, ana@example.org. Can I return a lamp?"
DRAFTS = [
    "A label costs $9.99.",
    'A label costs $6.50. <desk>{"staff": "needed", "about": "a return"}</desk>',
]


def test_staff_see_the_sources_the_stopped_draft_the_metadata_and_the_cost(shop, model, staff):
    staff.open().stock()
    ana = shop.customer()
    model.reply = lambda call: DRAFTS[call.number - 1]
    heard = hears(shop, ana, ANA)
    staff.say(ana, "/why")
    for part in (
        "Bot: A label costs $6.50.",
        "• Returns (returns.md, passage 1)",
        "Orders:\n• 0071042",
        "• Name: Ana Silva",
        "• “A label costs $9.99.”",
        "no source: $9.99",
        '{"staff": "needed", "about": "a return"}',
        "Model: reply-model. Calls: 2.",
    ):
        assert part in staff.notices(ana)
    assert ana.received == [heard]
    found = json.loads(deskwren("why", ana.chat, "--json").stdout)
    assert (found["asked"], found["stable"], found["calls"]) == ([ANA], ["returns.md"], 2)


def test_an_admin_asks_about_one_of_their_own_replies_or_about_a_chat(shop, model, admins):
    admins.open(strategy="window", window_turns=0)
    ana, owner = shop.customer(), admins.owner
    model.reply = lambda call: ["**Noted**, a brass lamp.", "Hello.", "It was the brass one."][
        call.number - 1
    ]
    admins.command("my brass lamp hums")
    first = owner.last
    admins.command("hi")
    assert "Bot: Hello." in admins.command("/why")
    assert "Customer: my brass lamp hums" in admins.command("/why", reply_to_message=first)
    admins.command("what did I say about the brass lamp?")
    assert "recalled:\n• my brass lamp hums" in admins.command("/why")
    assert "no chat" in admins.command(f"/why {ana.chat}")
    assert "admins" in hears(shop, ana, "/why")


def test_a_trace_holds_no_prompt_and_goes_with_a_removal_with_age_and_with_erasure(shop, admins):
    admins.open().stock()
    ana, ben = shop.customer(), shop.customer()

    def traces(customer):
        with shop.store.reading() as tx:
            return list(tx.traces.latest(customer.chat).values())

    hears(shop, ana, ANA)
    hears(shop, ben, "hello")
    assert "No model wrote this answer." in admins.command(f"/why {ana.chat}")
    assert not any(text in str(traces(ana)) for text in ("Silva", "example.org", "30 days"))
    assert json.loads(deskwren("export", ana.chat).stdout)["reply_traces"] == traces(ana)
    hears(shop, ana, "/memory")
    ana.presses("Remove Ana Silva")
    assert traces(ana) == []

    hears(shop, ana, "hello")
    deskwren("forget", ana.chat, "--yes")
    assert (len(traces(ana)), len(traces(ben))) == (0, 1)
    shop.clock.advance(days=15)
    assert "no record" in admins.command(f"/why {ben.chat}")
    with shop.store.writing() as tx:
        delete_expired(tx)
    shop.clock.advance(days=-15)
    assert traces(ben) == []


def test_a_fact_that_staff_remove_takes_the_traces_with_it(shop, model, staff):
    staff.open().stock()
    ana = shop.customer()
    model.reply = DRAFTS[1]
    hears(shop, ana, ANA)
    assert "a return" in deskwren("why", ana.chat).stdout
    staff.say(ana, "/fact remove Ana Silva")
    assert "no record" in deskwren("why", ana.chat, fails=True).stderr


def test_an_older_answer_is_explained_after_a_restart_and_never_by_another_ones_record(shop, model, admins):
    admins.open()
    model.reply = lambda call: ["It is brass.", "It is brass, and it is heavy.", ""][call.number - 1]
    admins.command("what is the wren made of")
    expired = admins.owner.last
    shop.clock.advance(days=15)
    admins.command("and the heron")
    older = admins.owner.last
    admins.command("and the finch")
    shop.restart()
    assert "Customer: and the heron" in admins.command("/why", reply_to_message=older)
    assert "no record" in admins.command("/why", reply_to_message=expired)
    assert admins.command("/why").endswith("No model wrote this answer.")


def test_a_value_that_is_edited_away_goes_from_the_models_notes(shop, model, admins):
    admins.open()
    model.reply = 'Noted. <desk>{"facts": [{"kind": "email", "value": "ana@example.org"}]}</desk>'
    ana = shop.customer()
    message = ana.writes("write to ana@example.org")
    shop.settle()
    assert "ana@example.org" in deskwren("export", ana.chat).stdout.partition("reply_traces")[2]
    shop.telegram.edit(message, "write to me here")
    shop.settle()
    assert "ana@example.org" not in admins.command(f"/why {ana.chat}")
