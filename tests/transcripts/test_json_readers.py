from datetime import datetime

import pytest

from deskwren.memory.facts.proposals import Proposal
from deskwren.transcripts.errors import TranscriptError, Unclear
from deskwren_storage.records import Kind, Mark
from deskwren_storage.repositories.memory.facts import Removal
from tests.transcripts.record_samples import ISO, chat, comment, left_out, lines, part, read, said, woot

AT = datetime.fromisoformat(ISO)


def test_an_export_carries_what_its_messages_cannot_give_back():
    messages = [
        {"role": "agent", "text": " "},
        {"role": "customer", "text": "Hi", "marks": ["forwarded", "new"]},
    ]
    *_, message, carried = read(
        {
            "chat": "7",
            "summary": "Greeted.",
            "summary_covers": 2,
            "facts": [{"kind": "order", "value": "1042"}, {"kind": "detail", "value": "size M"}],
            "model_facts": [{"kind": "name", "value": "Ana", "note": "buyer"}],
            "removed": [{"kind": "email", "value": "a@example.org", "at": ISO}],
            "messages": messages,
        }
    )
    assert (message.at, message.marks) == (None, {Mark.FORWARDED})
    assert (carried.summary, carried.summary_covers) == ("Greeted.", 1)
    assert carried.model_facts == [Proposal(Kind.NAME, "Ana", "buyer"), Proposal(Kind.DETAIL, "size M")]
    assert carried.removed == [Removal(Kind.EMAIL, "a@example.org", AT)]


def test_a_faulty_message_of_an_export_is_named():
    with pytest.raises(TranscriptError, match='line 2, messages 1: "role" is neither'):
        read(lines({"chat": "1", "messages": []}, {"chat": "2", "messages": [{"role": "x", "text": "Hi"}]}))


def test_a_later_line_settles_the_order_of_day_and_month():
    first, later = ({"chat": "1", "role": "user", "text": "Hi", "at": at} for at in ("3/2/2025", "3/20/2025"))
    assert said(lines(first, later))[0].at.month == 3
    with pytest.raises(Unclear, match="--date-order"):
        read(first)


def test_nameless_conversations_are_named_by_their_content():
    one, two, three = (chat(("user", text)) for text in ("One", "Two", "Three"))
    first = [message.conversation.chat for message in said(lines(one, two, one))]
    second = [message.conversation.chat for message in said(lines(three, two))]
    assert first[1] == second[1]
    assert len({*first, *second}) == 4
    assert all(name.startswith("openai:") for name in first)


def test_tool_traffic_within_a_message_stays_out():
    sample = chat(("user", [{"type": "tool_result", "text": "secret"}]), ("assistant", "Done"))
    assert left_out(sample) == ["tool traffic"]
    assert [(one.text, one.marks) for one in said(sample)] == [("Done", {Mark.AUTOMATIC})]


def test_pairs_that_name_their_session_are_kept_apart():
    sample = lines(*({"session_id": name, "input": "Hi", "output": None} for name in "ab"))
    assert [one.conversation.chat for one in said(sample)] == ["pairs:a", "pairs:b"]
    assert left_out(sample) == ["no text", "no text"]


def test_a_requesters_tickets_share_a_chat_whoever_opened_them():
    tickets = [{"id": n, "requester": {"id": 7}, "comments": [comment(n, 6 + n, "Hi")]} for n in (2, 1)]
    found = [(one.conversation.key, one.conversation.chat, one.role, one.at) for one in said(lines(*tickets))]
    assert found == [("2", "zendesk:7", "agent", AT), ("1", "zendesk:7", "customer", AT)]


def test_bare_comments_leave_the_side_and_the_chat_open():
    (one,) = said({"comments": [comment(1, 7, "", html_body="<p>A &amp; B</p>")]})
    assert (one.speaker, one.role, one.conversation.chat, one.text) == ("id 7", None, None, "A & B")


def test_someone_in_copy_does_not_speak_for_the_requester():
    ticket = {"id": 1, "requester_id": 7, "comments": [comment(1, 9, "I am Bo")]}
    assert said({"ticket": ticket, "users": [{"id": 9, "role": "end-user"}]})[0].marks == {Mark.FORWARDED}


@pytest.mark.parametrize(("ending", "cut"), [("", True), ("\nYes, that one.", False)])
def test_a_quoted_email_is_cut_unless_it_is_answered_below(ending, cut):
    body = f"Thanks.\n\nOn Monday, Sam wrote:\n> Is it order 1042?{ending}"
    assert said({"comments": [comment(1, 7, body)]})[0].text == ("Thanks." if cut else body)


def test_a_description_stands_in_only_if_the_customer_wrote_it():
    tickets = [{"id": n, "requester_id": 7, "submitter_id": n, "description": f"By {n}"} for n in (7, 8)]
    assert [one.text for one in said({"tickets": tickets})] == ["By 7"]


def test_intercom_bots_are_marked_and_redacted_parts_stay_out():
    parts = [part(1, "bot", "Hello"), part(2, "user", "This message was deleted", redacted=True)]
    sample = {"conversations": [{"id": 1, "source": part(1, "user", "Hi"), "conversation_parts": parts}]}
    assert [(one.id, one.marks) for one in said(sample)] == [("source-1", set()), ("1", {Mark.AUTOMATIC})]
    assert left_out(sample) == ["deleted"]


def test_chatwoot_webhooks_are_read_once_and_under_their_contact():
    messages = [
        woot(1, "outgoing", "Hello", sender={"id": 2, "type": "agent_bot"}),
        woot(2, "incoming", "Hi", sender={"id": 7}),
    ]
    hooks = [
        one | {"event": "message_created", "conversation": {"id": 5, "messages": [one]}} for one in messages
    ]
    found = [(one.conversation.chat, one.text, one.marks) for one in said(lines(*hooks))]
    assert found == [("chatwoot:7", "Hello", {Mark.AUTOMATIC}), ("chatwoot:7", "Hi", set())]


def test_an_id_written_as_a_decimal_is_the_same_id():
    (one,) = said({"id": 1, "requester_id": 7.0, "comments": [comment(1, 7, "Hi")]})
    assert (one.conversation.chat, one.role) == ("zendesk:7", "customer")
