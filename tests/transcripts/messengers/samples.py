"""Small exports of an invented shop, and ways to read them."""

import io
import json

from deskwren.transcripts.entries import FileMessage, LeftOut, Opened, ReadOptions
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.formats import read_file

ANDROID = """\
21/03/2025, 09:14 - Messages and calls are end-to-end encrypted.
21/03/2025, 09:14 - Zoë Brandt: The café table, order 2023ABCD, wobbles.
Reach me: zoe@example.org
21/03/2025, 09:15 - Zoë Brandt: <Media omitted>
02/04/2025, 16:40 - Oak & Co: A new leg is on its way.
"""
IOS = """\
[3/21/25, 12:07:01\u202fAM] Zoë Brandt: \u200eYour security code changed.
[3/21/25, 12:07:02\u202fAM] Zoë Brandt: It wobbles.
\u200e[3/21/25, 12:08:00\u202fAM] Zoë Brandt: \u200e<attached: 00000003-notes.txt>
[3/21/25, 1:30:00\u202fPM] Oak & Co: Sorry! \u200e<This message was edited>
"""
PLAIN = "Zoë: The café table wobbles.\nOrder number: 2023ABCD\nSam: Which leg?\nZoë: The left one.\n"
CHINESE = "客户：你好，我的桌子坏了\n订单号：2023ABCD\n客服：好的，马上为您处理\n客户：谢谢\n"


def message(id, sender, text, **more):
    names = {501: "Zoë Brandt", 900: "Oak & Co"}
    fields = {"id": id, "type": "message", "date_unixtime": str(1_742_548_440 + id)}
    return fields | {"from": names.get(sender), "from_id": f"user{sender}", "text": text} | more


def chat(*messages, type="personal_chat", id=501):
    return {"name": "Zoë Brandt", "type": type, "id": id, "messages": list(messages)}


def account(*chats):
    return {"personal_information": {"user_id": 900}, "chats": {"about": "", "list": list(chats)}}


def bubble(id, text, name=None, at="21.03.2025 09:14:00 UTC+01:00", forwarded=False):
    body = f'<div class="text">\n{text}\n  </div>'
    if forwarded:
        body = f'<div class="forwarded body"><div class="from_name">Courier</div>{body}</div>'
    sender = f'<div class="from_name">\n{name}\n</div>' if name else ""
    return (
        f'<div class="message default clearfix" id="message{id}"><div class="body">\n'
        f'<div class="pull_right date details" title="{at}">09:14</div>{sender}{body}</div></div>\n'
    )


def page(*bubbles, title="Zoë Brandt"):
    return (
        f'<!DOCTYPE html>\n<html><body><div class="page_header"><div class="text bold">{title}</div></div>\n'
        f'<div class="page_body chat_page">{"".join(bubbles)}</div></body></html>\n'
    )


TELEGRAM = json.dumps(
    account(
        chat(message(1, 501, ["Café table: ", {"type": "code", "text": "2023ABCD"}]), message(2, 900, "Oh!"))
    ),
    indent=1,
    ensure_ascii=False,
)
HTML = page(bubble(1, "The café table<br>wobbles", "Zoë Brandt"), bubble(2, "Oh!", "Oak &amp; Co"))
ALL = {"android": ANDROID, "ios": IOS, "plain": PLAIN, "chinese": CHINESE, "json": TELEGRAM, "html": HTML}


def source(content):
    text = json.dumps(content) if isinstance(content, dict) else content
    data = text.encode() if isinstance(text, str) else text
    return InputFile("export", len(data), lambda: io.BytesIO(data))


def entries(content, **options):
    return list(read_file(source(content), ReadOptions(**options)))


def said(content, **options):
    return [entry for entry in entries(content, **options) if isinstance(entry, FileMessage)]


def spoken(content):
    return [(one.speaker, one.text) for one in said(content)]


def left_out(content):
    return [entry.reason for entry in entries(content) if isinstance(entry, LeftOut)]


def conversations(content):
    return [entry.conversation for entry in entries(content) if isinstance(entry, Opened)]
