"""The words that call a number a card, or something else, in all seven languages. They match lower case."""

import re
from functools import cache

from deskwren.language.cues import LETTER, pattern

_CARD = (
    r"cards?|cc|credit|debit|visa|master ?card|amex|american express|discover|jcb|union ?pay|diners"
    r"|maestro|mir|order(?:ed)? (?:with|using)(?! (?:the )?(?:n[uor]|id))"
    r"|(?:pay|paid|paying|payment)(?: for)?(?: \w+){0,2}? (?:with|by|using|via|from)|charged?|bill"
    r"|tarjetas?|pag\w+ (?:con|com)|cart(?:ão|ao|ões|oes)|cr[eé]dito|d[eé]bito"
    r"|cartes?|cb|(?:pay|r[eé]gl)\w+ (?:avec|par)|\w{0,12}karten?(?:nummer|nr)?|(?:be)?zahl\w* (?:mit|per)"
    r"|карт(?:[аыеу]|ой|очк\w+)|виз[аы]|мастеркард|оплат\w+ с|оплачен\w* с"
)
_CARD_HAN = "卡[号號]?(?![住了在顿])|[银銀][联聯]"
_OTHER = (
    r"track(?:ing)?|parcel|package|shipment|waybill|awb|consignment|ups|usps|fedex|dhl|dpd"
    r"|imei|serial|barcode|ean|sku|invoice|iban"
    r"|seguimiento|rastre(?:o|io|amento)|gu[ií]a|env[ií]o|paquete|pacote|fac?tura|suivi|colis|facture"
    r"|sendung\w*|paket\w*|tracking\w+|rechnung\w*|seriennummer"
    r"|трек\w*|отслеживани\w+|отправлени\w+|накладн\w+|посылк\w+|штрих-?код\w*"
)
_OTHER_HAN = "快[递遞]|物流|[运運][单單]|包裹|身份[证證]|[条條]形?[码碼]|序列[号號]|流水[号號]|[发發]票"
_SECURITY = (
    r"cv[vcn]2?|exp|expir\w+|valid (?:thru|until)|security code|vence|vencimiento|caduc\w+|validade"
    r"|cryptogramme|gültig bis|prüfnummer|срок действия"
)
_PAYING = r"pay|paid|refund|pag[ouaá]\w*|reembols\w+|pay[eé]\w*|rembours\w+|(?:be)?zahl\w+|оплат\w+|верн\w+"


def _whole(words: str, han: str) -> str:
    return f"(?:(?<!{LETTER})(?:{words})(?!{LETTER})|{han})"


_TEMPLATES = {
    "card": _whole(_CARD, _CARD_HAN),
    "other": _whole(_OTHER, _OTHER_HAN),
    "paying": _whole(_PAYING, "付款|支付|退款"),
    "security": _whole(_SECURITY, "有效期|安全[码碼]"),
}


@cache
def cue(template: str) -> re.Pattern[str]:
    """Like the facts' `pattern`, with `<card>`, `<other>`, `<paying>` and `<security>` as well."""
    return pattern(
        re.sub(r"(?<!\?P)<(card|other|paying|security)>", lambda name: _TEMPLATES[name[1]], template)
    )
