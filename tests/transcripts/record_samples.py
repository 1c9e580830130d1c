"""Small files of invented people, and a way to read one."""

import io
import json

from deskwren.transcripts.entries import FileMessage, LeftOut, ReadOptions
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.formats import read_file

ISO, UNIX = "2025-02-13T14:30:00Z", 1739457000
ASKED, ANSWERED, SECRET = "Où est ma théière, 1042?", "It left today.", "Never tell the customer"


def source(content, encoding=None):
    if isinstance(content, dict | list):
        content = json.dumps(content, ensure_ascii=False)
    data = content.encode() if isinstance(content, str) else content
    return InputFile("sample", len(data), lambda: io.BytesIO(data), encoding)


def read(content, encoding=None, **options):
    return list(read_file(source(content, encoding), ReadOptions(**options)))


def said(content, **options):
    return [entry for entry in read(content, **options) if isinstance(entry, FileMessage)]


def left_out(content):
    return [entry.reason for entry in read(content) if isinstance(entry, LeftOut)]


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def comment(number, author, body, **more):
    return {"id": number, "author_id": author, "body": body, "public": True, "created_at": ISO} | more


def part(number, author, body, **more):
    return {"id": number, "author": {"type": author, "id": author}, "body": body, "created_at": UNIX} | more


def woot(number, kind, content, **more):
    fields = {"id": number, "message_type": kind, "content": content, "created_at": UNIX}
    return fields | {"conversation_id": 5, "private": False} | more


def chat(*turns):
    return {"messages": [{"role": role, "content": content} for role, content in turns]}


# Each holds the same exchange, with one entry that must stay out. Beside it is the chat that it belongs to.
JSON_SAMPLES = {
    "export": (
        "555001",
        {
            "chat": 555001,
            "messages": [
                {"role": "customer", "text": ASKED, "at": ISO, "intent": "status"},
                {"role": "system", "text": SECRET},
                {"role": "agent", "text": ANSWERED, "at": None},
            ],
        },
    ),
    "openai": (None, chat(("developer", SECRET), ("user", ASKED), ("assistant", ANSWERED))),
    "openai list": (None, chat(("user", ASKED), ("tool", SECRET), ("assistant", ANSWERED))["messages"]),
    "langchain": (
        None,
        [
            {"type": "human", "data": {"content": [{"type": "text", "text": ASKED}, {"type": "image_url"}]}},
            {"type": "chat", "data": {"content": SECRET, "role": "system"}},
            {"type": "AIMessageChunk", "data": {"content": ANSWERED}},
        ],
    ),
    "pairs": (None, [{"instruction": SECRET, "Input": ASKED, "Output": {"output": ANSWERED}}]),
    "zendesk": (
        "zendesk:7",
        {
            "id": 1,
            "requester_id": 7,
            "description": ASKED,
            "comments": [comment(1, 7, ASKED), comment(2, 8, SECRET, public=False), comment(3, 8, ANSWERED)],
        },
    ),
    "zendesk audits": (
        "zendesk:7",
        {
            "audits": [
                {"ticket_id": 1, "author_id": 7, "created_at": ISO, "events": [{"id": 1, "body": ASKED}]},
                {
                    "ticket_id": 1,
                    "events": [{"type": "Notification", "body": SECRET}, comment(3, 8, ANSWERED)],
                },
            ],
            "users": [{"id": 7, "role": "end-user"}, {"id": 8, "role": "admin"}],
        },
    ),
    "intercom": (
        "intercom:c7",
        {
            "id": "1",
            "created_at": UNIX,
            "source": part(1, "lead", f"<p>{ASKED}</p>"),
            "contacts": {"contacts": [{"id": "c7"}]},
            "conversation_parts": {
                "conversation_parts": [
                    part(1, "admin", SECRET, part_type="note_and_reopen"),
                    part(2, "admin", ANSWERED, part_type="close"),
                ]
            },
        },
    ),
    "chatwoot": (
        "chatwoot:7",
        {
            "meta": {"contact": {"id": 7}},
            "payload": [
                woot(1, 0, ASKED),
                woot(2, 1, SECRET, private=True),
                woot(3, 1, ANSWERED, sender={"id": 7, "type": "user"}),
            ],
        },
    ),
}
TABLE = (
    "Ticket,Date,Name,Role,Public,Message\n"
    f'0041,{ISO},Ana,Customer,true,"{ASKED}"\n'
    f"0041,{ISO},Sam,Agent,false,{SECRET}\n"
    f"0041,{ISO},Sam,Agent,true,{ANSWERED}\n"
)
