"""What a label such as "customer", "bot" or "internal note" says of a message."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from deskwren.parsing.tables import header_key
from deskwren.transcripts.readers.common.entries import Conversation, LeftOut, Said
from deskwren_storage.records import Mark, Role


@dataclass(frozen=True, slots=True)
class Label:
    role: Role | None = None
    marks: frozenset[Mark] = frozenset()
    left_out: str = ""

    def entry(
        self,
        conversation: Conversation,
        speaker: str,
        text: str,
        at: datetime | None = None,
        speaker_id: str = "",
        message_id: str = "",
    ) -> Said | LeftOut:
        if self.left_out or not text.strip():
            return LeftOut(conversation, self.left_out or "no text")
        return Said(
            conversation, speaker, text, at, self.role, speaker_id or None, message_id or None, self.marks
        )


UNKNOWN = Label()
CUSTOMER = Label(Role.CUSTOMER)
AGENT = Label(Role.AGENT)
BOT = Label(Role.AGENT, frozenset({Mark.AUTOMATIC}))
NOTE = Label(left_out="private note")
SYSTEM = Label(left_out="system")
TOOL = Label(left_out="tool traffic")
DELETED = Label(left_out="deleted")

_WORDS = {
    CUSTOMER: "customer user enduser human client contact lead visitor buyer guest requester shopper inbound"
    " incoming in received kunde kundin eingehend cliente usuario utente utilisateur klant entrante"
    " клиент покупатель пользователь входящее 客户 顾客 用户 买家 访客 客戶 顧客 用戶 買家 訪客 お客様",
    AGENT: "agent admin staff support operator seller shop store merchant teammate team rep representative"
    " supportagent customerservice customersupport outbound outgoing out sent mitarbeiter mitarbeiterin"
    " outboundapi outboundreply"
    " kundenservice ausgehend agente soporte suporte atendente vendedor operatore conseiller saliente"
    " medewerker оператор агент менеджер поддержка исходящее 客服 人工客服 商家 卖家 賣家 店家 坐席 店员",
    BOT: "bot assistant ai chatbot agentbot model gpt automation autoreply бот 机器人 機器人 智能客服 助手",
    NOTE: "note notes private internal privatenote internalnote privatecomment internalcomment agentnote"
    " staffnote staffonly whisper notiz internenotiz intern privat nota notainterna notaprivada interno"
    " interna privado noteinterne noteprivee interne prive заметка 备注 内部备注 内部 私密 備註 內部備註",
    SYSTEM: "system systemprompt systemmessage developer activity event sistema systeme система"
    " systeminstruction systeminstructions 系统 系统消息 系统提示 系统提示词 系统通知 系統 系統提示",
    TOOL: "tool function toolcall toolresult tooluse functioncall functionresult action ipython 工具"
    " toolresponse tooloutput functionresponse observation 工具调用 工具结果",
    DELETED: "deleted",
}
_LABELS = {header_key(word): label for label, words in _WORDS.items() for word in words.split()}
_NOTE_PHRASE = re.compile(
    r"(?<![a-z])(?:(?:internal|private|staff|agent|admin|team)[\s_-]*(?:notes?|only|memo)"
    r"|(?:internal|private)[\s_-]*(?:comment|message|remark|reply)|^note\s(?:from|by|to))(?![a-z])"
    r"|(?:内部|內部|私密|客服|坐席|商家|卖家)(?:备注|備註|笔记)",
    re.IGNORECASE,
)
_BARE_NOTES = ("note", "notes", "notiz", "nota", "заметка", "备注", "備註")
_REMARK = re.compile(r"[(（\[【]([^()（）\[\]【】]{1,40})[)）\]】]")
_NUMBER_OR_NAME = re.compile(r"[\s_#-]*\d+$|\s*[(（].*|(?<=^客服).+")


@lru_cache(maxsize=1024)
def label_of(word: str) -> Label:
    """A label may carry a number or a name, as in "Customer 2" and "Agent (Sam)"."""
    word = word[:100].strip()
    if _NOTE_PHRASE.search(word):
        return NOTE
    remarks = (_LABELS.get(header_key(remark), UNKNOWN) for remark in _REMARK.findall(word))
    hidden = next((remark for remark in remarks if remark.left_out), None)
    return hidden or _LABELS.get(header_key(_NUMBER_OR_NAME.sub("", word)), UNKNOWN)


def opens_as_a_note(text: str) -> bool:
    """Where a format has no field for it, staff write "[internal]" or the like before their words."""
    remark = _REMARK.match(text.lstrip())
    # A bare "(Note)" or "【备注】" is as often meant for the customer.
    return bool(remark and label_of(remark[1]) is NOTE and header_key(remark[1]) not in _BARE_NOTES)
