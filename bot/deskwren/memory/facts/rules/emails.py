"""Email addresses. They need no cue."""

import re
from collections.abc import Iterator

from deskwren.language.cues import ALNUM, words
from deskwren.memory.facts.rules.message_text import LINKS, MessageText, Span, before

_LOCAL_CHARS = 64
_DOMAIN = (
    rf"@(?:{ALNUM}(?:{ALNUM}|-){{0,62}}+\.){{1,6}}"
    # "ana@example.org.Thanks" has lost a space: an ending that is capitalised alone starts a sentence.
    rf"(?:[a-z]{{2,24}}+|рф|[A-Z]{{2,24}}+|(?:Com|Net|Org|Edu|[A-Z][a-z])(?![a-z]))(?![0-9@])"
)
_SPACED_DOMAIN = (
    r" ?@ ?[A-Za-z0-9-]{1,63}+ ?\. ?(?:com|net|org|edu|co\.uk|ru|cn)(?![A-Za-z0-9])(?:\.[a-z]{2}\b)?"
)
_DOMAIN_OR_SPACED = re.compile(f"{_DOMAIN}|{_SPACED_DOMAIN}")
# Read backwards from the @, so that a long run of letters is never scanned twice.
_REVERSED_LOCAL = re.compile(rf"(?:[._%+'-]?{ALNUM}|[_+-])+")


def find_emails(message: MessageText) -> Iterator[Span]:
    """A span may hold spaces that a keyboard put around the @ or after a dot."""
    if "@" not in message.text:
        return
    taken = 0
    for domain in _DOMAIN_OR_SPACED.finditer(message.text):
        at = domain.start()
        # "I shop @ example.com" names a site.
        if domain[0][0] == " " and not _is_expected(message, at):
            continue
        local = _REVERSED_LOCAL.match(message.text[max(taken, at - _LOCAL_CHARS - 2) : at][::-1])
        if local and local.end() <= _LOCAL_CHARS and (length := len(local[0].rstrip("+-"))):
            taken = domain.end()
            yield at - length, taken


def _is_expected(message: MessageText, at: int) -> bool:
    """Whether the word before `at` follows a label, or opens the message."""
    return before(rf"(?:\A|<email.cues>{LINKS})[\w.+-]++", message.lower, at) is not None


def is_shops_mailbox(lower: str, span: Span) -> bool:
    """Whether the address is one such as support@, and the customer does not call it theirs."""
    mailbox = lower[slice(*span)].partition("@")[0]
    return mailbox in words("email.shop_mailboxes") and not before(
        f"<talk.mine> *+<email.cues>{LINKS}", lower, span[0]
    )
