"""The columns of a transcript that comes as a table, by their usual names or as the operator names them."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from deskwren.parsing.tables import NoHeader, Table, TableError, header_key, read_table
from deskwren.transcripts.errors import TranscriptError, Unclear
from deskwren.transcripts.files.source import Source


def _keys(words: str) -> frozenset[str]:
    return frozenset(map(header_key, words.split()))


_KINDS = (
    "messagetype parttype commenttype notetype entrytype eventtype msgtype type kind visibility privacy"
    " commentvisibility messagevisibility direction typ art tipo тип"
    " 类型 消息类型 方向 sichtbarkeit richtung visibilidad visibilidade"
)
_USUAL = {
    "text": "text messagetext messagebody messagecontent body plainbody content message utterance msg comment"
    " commentbody nachricht inhalt kommentar mensaje texto contenido mensagem conteudo texte contenu"
    " messaggio testo bericht tekst сообщение текст 消息内容 聊天内容 内容 消息"
    " 文本 訊息 內容 メッセージ 本文",
    "chat": "conversationid conversation convid chatid chat ticketid ticket ticketnumber ticketno threadid"
    " thread sessionid session dialogid dialogueid dialog dialogue caseid case customerid contactid"
    " konversation unterhaltung gesprach vorgang conversacion conversa conversazione gesprek диалог чат"
    " 会话id 会话 会话编号 对话id 对话 工单号 工单 客户id 會話 對話 conversationnumber conversationuuid"
    " casenumber roomid room chatname chattitle chatsession",
    "speaker": "speaker speakername sender sendername from fromname author authorname name username who"
    " participant user authorid senderid absender von autor sprecher remitente remetente de nombre nome"
    " expediteur auteur nom mittente autore afzender naam отправитель автор имя 发送者 发送人 发送方 发言人"
    " 说话人 姓名 昵称 發送者 送信者",
    # Either the customer on every row of their conversation, or whoever wrote the row.
    "person": "clientid visitorid userid requesterid customeremail contactemail requesteremail visitoremail"
    " useremail customerphone contactphone email emailaddress phone phonenumber mobile customername"
    " contactname visitorname customer contact client requester kunde cliente клиент 用户id 客户 手机号",
    "recipient": "to recipient receiver an empfanger para destinatario получатель 接收者 接收人 接收方",
    "role": "role speakerrole senderrole authorrole sendertype authortype speakertype usertype side party"
    " rolle rol papel ruolo роль 角色 身份",
    "time": "timestamp datetime createdat sentat created sent at date messagedate createddate createdtime"
    " sentdate datesent"
    " timestamputc dateutc createdatutc datetimeutc time ts zeitstempel datum zeit fechayhora fecha datahora"
    " data horodatage дата время 发送时间 日期 时间 時間 日時",
    "clock": "time uhrzeit zeit hora heure ora tijd время 时间 時間",
    "inbound": "inbound incoming isinbound isincoming iscustomer fromcustomer",
    "outbound": "outbound outgoing isoutbound isoutgoing isagent fromagent fromme isfromme isstaff",
    "private": "private isprivate internal isinternal privatenote internalnote isnote privat intern privado"
    " interno prive interne 私密 内部 是否内部 isprivatenote isinternalnote privatecomment internalcomment"
    " privatemessage internalonly staffonly agentonly hidden ishidden confidential 内部备注 是否私密",
    "public": "public ispublic commentpublic publiccomment offentlich publico 公开 是否公开"
    " visibletocustomer isvisibletocustomer customervisible iscustomervisible visibletoclient visible"
    " isvisible publicreply ispublished 客户可见",
    # A table may have several, such as a direction and a type.
    "kind": _KINDS,
    "second kind": _KINDS,
    "third kind": _KINDS,
    "input": "input question prompt customerquestion customermessage customerquery usermessage query inquiry"
    " enquiry ticketdescription issuedescription problemdescription description request issue problem"
    " complaint frage anfrage beschreibung pregunta consulta descripcion pergunta descricao demande domanda"
    " vraag вопрос обращение 问题 问题描述 問題 質問",
    "output": "output answer response completion reply agentresponse agentreply agentanswer agentmessage"
    " supportresponse supportreply botresponse resolution resolutionnotes solution antwort losung respuesta"
    " solucion resposta solucao reponse risposta antwoord ответ решение 回答 回复 解决方案 回覆",
    "tweet": "tweetid",
    "parent": "inresponsetotweetid",
}
_WRAPPED_ID = re.compile(r"""="(\d+)"|'(\d+)|(\d+)\.0""")
NAMEABLE = ("text", "speaker", "role", "chat", "time", "private", "public", "input", "output")
_SIDES = ("speaker", "role", "inbound", "outbound", "kind")
_YES = _keys("true t yes y 1 1.0 x wahr ja vrai oui si sim verdadero verdadeiro vero да истина 是")
_NO = _keys("false f no n 0 0.0 falsch nein faux non nao falso nee нет ложь 否")


def truth(cell: str) -> bool | None:
    word = header_key(cell)
    return True if word in _YES else False if word in _NO else None


def plain_id(cell: str) -> str:
    """Without what a spreadsheet or a data frame wraps it in: `="0041"`, `'0041`, `41.0`."""
    wrapped = _WRAPPED_ID.fullmatch(cell)
    return "".join(wrapped.groups("")) if wrapped else cell


@contextmanager
def opened_table(source: Source, named: Mapping[str, str], *, paired: bool) -> Iterator[Table]:
    """A `paired` table has a question and its answer in each row, and any other has a message."""
    if unknown := [column for column in named if column not in NAMEABLE]:
        cause = f"--columns has no column called {unknown[0]}: use {', '.join(NAMEABLE)}."
        raise Unclear(source.name, cause, "columns")
    usual = {column: headers.split() for column, headers in _USUAL.items()}
    if paired:
        named = {"input" if column == "text" else column: header for column, header in named.items()}
        # A ticket's question may be called its body, but a column that is called a question comes first.
        usual["input"] += usual.pop("text")
    else:
        del usual["input"], usual["output"]
    names = {column: [header] for column, header in named.items()}
    names |= {column: headers for column, headers in usual.items() if column not in named}

    def enough(found: Collection[str]) -> bool:
        messages = "text" in found and any(column in found for column in _SIDES)
        return all(column in found for column in named) and (messages or {"input", "output"} <= set(found))

    try:
        with source.text() as stream:
            yield read_table(stream, names, enough)
    except NoHeader as error:
        headers = [header[:40] for header in error.headers[:30]]
        known = set(map(header_key, error.headers))
        absent = [header for header in named.values() if header_key(header) not in known]
        cause = f"there is no column {absent[0]}" if absent else "the columns of text and speaker are unclear"
        remedy = (
            "name them with --columns text=HEADER,speaker=HEADER (also role, chat, time, private, public), "
            "or input=HEADER,output=HEADER if a row has a question and its answer"
        )
        cause = f"{cause}: {remedy}. The headers are {', '.join(headers)}."
        raise Unclear(source.name, cause, "columns", headers) from None
    except TableError as error:
        raise TranscriptError(source.name, error.cause, error.place) from None
