"""The spelling in which the catalogues' cues and marker words meet a text.

Search terms have a spelling of their own, which drops more. They are stored, so the two stay apart.
"""

import re
import unicodedata

# The breve is kept, as Russian's short i is a letter of its own.
_UNREAD = re.compile("[\u0300-\u0305\u0307-\u036f\u00ad\u200b-\u200f\ufeff]+")


def bare(text: str) -> str:
    """Lower case, without accents or invisible characters. Callers bound the text's length."""
    apart = unicodedata.normalize("NFKD", text.replace("´", "'").replace("’", "'")).casefold()
    return unicodedata.normalize("NFC", _UNREAD.sub("", apart))
