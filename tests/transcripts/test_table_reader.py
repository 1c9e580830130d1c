import pytest

from deskwren.transcripts.entries import DateOrder
from deskwren.transcripts.errors import TranscriptError, Unclear
from deskwren_storage.records import Mark
from tests.transcripts.record_samples import TABLE, left_out, read, said


def sides(text, **options):
    return [(one.role, one.text) for one in said(text, **options)]


@pytest.mark.parametrize(
    "text",
    [
        "Speaker,Text\nCustomer 1,Hi\nAgent (Sam),Hello\n",
        "Chats of May\n\nABSENDER;ROLLE;NACHRICHT\nAna;Kundin;Hi\n;;\nSam;Mitarbeiter;Hello\n",
        "发送者\t消息内容\n客户\tHi\n客服小王\tHello\n".encode("gbk"),
        "from,direction,body\nAna,inbound,Hi\nSam,outbound,Hello\n",
        "is_from_me,text\n0,Hi\n1,Hello\n",
        "sender_type,content\nContact,Hi\nUser,Hello\n",
        "input,output\nHi,Hello\n",
    ],
)
def test_usual_columns_say_who_is_who(text):
    assert sides(text) == [("customer", "Hi"), ("agent", "Hello")]


def test_names_alone_settle_neither_side_nor_chat():
    (one,) = said("name,message\nAna,=1+1\n")
    assert (one.speaker, one.role, one.conversation.chat, one.text) == ("Ana", None, None, "=1+1")


def test_a_body_in_html_becomes_text_and_a_typed_tag_stays():
    text = "role,body\ncustomer,<p>Tea &amp; cups</p>\ncustomer,Is <p> allowed?\n"
    assert [one.text for one in said(text)] == ["Tea & cups", "Is <p> allowed?"]


def test_a_bot_on_the_shops_side_is_marked():
    assert said("role,name,text\nagent,Bot,Hi\n")[0].marks == {Mark.AUTOMATIC}


@pytest.mark.parametrize(
    ("header", "shown", "hidden"),
    [
        ("Private", "", "WAHR"),
        ("is_internal", "no", "perhaps"),
        ("Public", "1", ""),
        ("Type", "reply", "Internal note"),
        ("Visibility", "public", "private"),
        ("Role", "agent", "system"),
        ("Role", "agent", "Agent (private)"),
        ("角色", "客服", "内部备注"),
    ],
)
def test_notes_stay_out_however_they_are_marked(header, shown, hidden):
    text = f"name,direction,{header},text\nSam,out,{shown},Hello\nSam,out,{hidden},Secret\n"
    assert sides(text) == [("agent", "Hello")]
    assert len(left_out(text)) == 1


def test_other_headers_are_listed_and_can_be_named():
    text = "Ref;Person;Words;Text\n1;customer;Hi;x\n"
    with pytest.raises(Unclear, match=r"--columns .* Ref, Person, Words"):
        read(text)
    with pytest.raises(Unclear, match="no column Wrds"):
        read(text, columns={"text": "Wrds", "speaker": "Person"})
    (one,) = said(text, columns={"text": "words", "speaker": "Person", "chat": "Ref"})
    assert (one.conversation.chat, one.text) == ("csv:1", "Hi")


def test_the_order_of_day_and_month_is_asked_for_only_when_open():
    text = "Date,Time,Name,Text\n03/02/2025,2:30 PM,Ana,Hi\n"
    with pytest.raises(Unclear, match=r"row 2: .*--date-order dmy") as caught:
        read(text)
    assert (caught.value.option, caught.value.choices) == ("date_order", ["dmy", "mdy"])
    assert said(text, date_order=DateOrder.MONTH_FIRST)[0].at.isoformat() == "2025-03-02T14:30:00+00:00"
    assert said(text + "13/02/2025,,Ana,Hi\n")[0].at.month == 2


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",,Ana,Customer,true,Hi", "no conversation"),
        ("1,soon,Ana,,true,Hi", "date"),
        ("1,,,,true,Hi", "no speaker"),
    ],
)
def test_a_faulty_row_is_named(row, cause):
    with pytest.raises(TranscriptError, match=f"row 5: .*{cause}"):
        read(TABLE + row)


def test_tweets_go_to_the_customer_whom_they_answer():
    text = (
        "tweet_id,author_id,inbound,text,in_response_to_tweet_id\n"
        "4,Shop,False,@71 Yes,2.0\n1,Shop,False,Sale today,\n2,71,True,@Shop Tea &amp; cups?,1\n"
        "3,72,True,@Shop Open?,1\n5,73,True,Loop,6\n6,Shop,False,Back,5\n"
    )
    assert [(one.conversation.chat, one.text) for one in said(text)] == [
        ("twitter:71", "Yes"),
        (None, "Sale today"),
        ("twitter:71", "Tea & cups?"),
        ("twitter:72", "Open?"),
        ("twitter:73", "Loop"),
        ("twitter:73", "Back"),
    ]


@pytest.mark.parametrize("cell", ["41", "41.0", '="41"', "'41"])
def test_an_id_is_the_same_after_a_spreadsheet(cell):
    assert said(f"ticket,name,text\n{cell},Ana,Hi\n")[0].conversation.chat == "csv:41"


@pytest.mark.parametrize(
    ("headers", "columns"),
    [
        ("Ticket ID,Customer Name,Ticket Description,Resolution", {}),
        ("Case,Name,Message,Reply", {}),
        ("Vorgang,Kunde,Anfrage,Lösung", {}),
        ("Ticket,Name,Wrote,Got", {"input": "Wrote", "output": "Got"}),
        ("Ticket,Name,Wrote,Resolution", {"text": "Wrote", "speaker": "Name"}),
    ],
)
def test_a_row_with_a_question_and_its_answer_is_two_messages(headers, columns):
    found = said(f"{headers}\n7,Ana,It leaks,A new one is coming\n8,Bo,Too small,\n", columns=columns)
    assert [(one.conversation.chat, one.role, one.text) for one in found] == [
        ("csv:7", "customer", "It leaks"),
        ("csv:7", "agent", "A new one is coming"),
        ("csv:8", "customer", "Too small"),
    ]


def test_a_status_beside_each_message_is_no_answer():
    text = "ticket,name,message,resolution\n7,Ana,Hi,Not fixed\n7,Sam,Hello,Not fixed\n"
    assert [one.text for one in said(text)] == ["Hi", "Hello"]
