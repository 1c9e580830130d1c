"""What must not reach a customer's memory: the shop's backstage, and other customers."""

import json

import pytest

from deskwren.memory.recorder import Recorder
from deskwren.transcripts.errors import Unclear
from deskwren.transcripts.link import link_chats
from tests.transcripts.importing import Desk, whatsapp


@pytest.fixture
def desk(store, tmp_path):
    return Desk(store, tmp_path)


def model_chat(*more):
    return json.dumps({"messages": [{"role": "user", "content": "Hi"}, *more]})


def texts_by_chat(desk):
    return sorted(desk.texts(chat) for chat in desk.chats())


@pytest.mark.parametrize(
    "line",
    [
        "[Internal note] Sam: Secret",
        "[Internal note] Secret",
        "Private note from Sam: Secret",
        "Sam [private]: Secret",
        "Agent: (internal) Secret",
        "客服备注：Secret",
        "系统提示：Secret",
    ],
)
def test_a_note_in_plain_text_is_counted_and_left_out(desk, line):
    report = desk.imports(f"Customer: Hi\nAgent: [Note] Hello\n{line}\nCustomer: Bye\n", chat="42")
    assert (desk.texts(), report.left_out.total()) == (["Hi", "[Note] Hello", "Bye"], 1)


@pytest.mark.parametrize(
    "content",
    [
        "role,is_private_note,text\ncustomer,false,Hi\nagent,true,Secret\n",
        "role,Visible to customer,text\ncustomer,yes,Hi\nagent,no,Secret\n",
        "role,Note Type,text\ncustomer,,Hi\nagent,Internal only,Secret\n",
        "role,type,text\ncustomer,,Hi\nagent,admin_note,Secret\n",
        "role,text\ncustomer,Hi\nagent,[INTERNAL] Secret\n",
        model_chat({"role": "assistant", "content": "Secret", "private": True}),
        model_chat({"role": "observation", "content": "Secret"}),
        model_chat({"role": "user", "content": "<tool_response>Secret</tool_response>"}),
        '{"chat": 1, "messages": [{"role": "customer", "text": "Hi"},'
        ' {"role": "agent", "text": "Secret", "private": true}]}',
    ],
)
def test_a_marked_entry_is_counted_and_left_out(desk, content):
    report = desk.imports(content, chat="42")
    assert (desk.texts(), report.left_out.total()) == (["Hi"], 1)


def test_a_models_reasoning_is_cut_from_its_reply(desk):
    desk.imports(model_chat({"role": "assistant", "content": "<think>Secret</think>\nHello"}), chat="42")
    assert desk.texts() == ["Hi", "Hello"]


@pytest.mark.parametrize(
    "content",
    [
        "Customer email,role,text\na@x.org,customer,A\nb@x.org,customer,B\na@x.org,agent,To A\n",
        "From,To,Direction,Body\n+41,+9,inbound,A\n+42,+9,inbound,B\n+9,+41,outbound-api,To A\n",
        "From,To,Body\nAna,Shop,A\nBen,Shop,B\nShop,Ana,To A\n",
        "Room ID,role,text\n1,visitor,A\n2,visitor,B\n1,agent,To A\n",
        "user_id,input,output\n1,A,To A\n2,B,\n",
        '[{"sessionId": 1, "input": "A", "output": "To A"}, {"sessionId": 2, "input": "B", "output": ""}]',
        '[{"user_id": 1, "role": "user", "content": "A"}, {"role": "assistant", "content": "To A"},'
        ' {"user_id": 2, "role": "user", "content": "B"}]',
        "Conversation 1\nCustomer: A\nAgent: To A\n\n-----\n=== Conversation 2 ===\nCustomer: B\n",
    ],
)
def test_the_customers_of_one_file_stay_apart(desk, content):
    desk.imports(content, agents=["Shop"])
    assert texts_by_chat(desk) == [["A", "To A"], ["B"]]


def test_a_ticket_number_within_a_message_starts_no_conversation(desk):
    desk.imports("Customer: It is\nTicket 12\nAgent: Thanks\n")
    assert texts_by_chat(desk) == [["It is\nTicket 12", "Thanks"]]


def test_customers_who_cannot_be_parted_are_warned_of(desk):
    report = desk.imports("user_id,role,text\n1,customer,A\n2,customer,B\n9,agent,Hello\n", dry_run=True)
    assert 'become one customer: "1", "2"' in report.warnings[0]


def test_a_namesake_is_warned_of_but_a_later_export_is_not(desk):
    shop = {"agents": ["Tea Shop"]}
    assert desk.imports(whatsapp("A", "> Hi"), whatsapp("A", "> Hi", "More"), **shop).warnings == []
    assert "by name alone" in desk.imports(whatsapp("B", "> Hello"), **shop).warnings[0]


def test_a_namesake_of_a_linked_customer_is_warned_of(desk, store):
    shop = {"agents": ["Tea Shop"]}
    [imported] = desk.imports(whatsapp("A", "> Hi"), **shop).chats
    with store.writing() as tx:
        link_chats(tx, Recorder(), imported, "42")
    assert desk.imports(whatsapp("A", "> Hi", "More"), **shop).warnings == []
    [warning] = desk.imports(whatsapp("B", "> Hello"), dry_run=True, **shop).warnings
    assert "joins 42 by name alone" in warning


def test_a_customer_who_got_no_answer_is_imported(desk):
    with pytest.raises(Unclear):
        desk.imports(whatsapp("Anyone there?"))
    assert (
        'only "Lena Vogt" speaks' in desk.imports(whatsapp("Anyone there?"), agents=["Tea Shop"]).warnings[0]
    )
    assert desk.texts("whatsapp:Lena Vogt") == ["Anyone there?"]
