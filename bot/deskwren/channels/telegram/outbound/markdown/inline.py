"""Emphasis, code and links within a line, by markdown-it with stricter rules for what is markup.

A stray asterisk costs a reader nothing, while `2*3*4` shown as 234 misleads: in doubt, a sign stays.
"""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline.state_inline import Delimiter, StateInline
from markdown_it.token import Token

from deskwren.channels.telegram.outbound.markdown.styled import Styled
from deskwren.text.splitting import pieces

_KINDS = {"strong": "bold", "em": "italic", "s": "strikethrough", "a": "text_link"}
# The parser is slower than linear on some lines, so it gets a bounded part at a time.
_LONGEST_PARSED = 16_384
# A longer address stays in the text, where it can be split: a link's fallback must fit one message.
_LONGEST_ADDRESS = 2000
_ADDRESS = re.compile(r"https?://[^\s/?#]|mailto:\S|tg:\S", re.IGNORECASE)

_SIGNS = re.compile(r"[*_~`\[\\]")
_PATH = re.compile(r"[:¯]\\|\\(?:\\|[^\W_]|\*\.)")
_ESCAPE = re.compile(r"\\([*_~`\[\]()#>|.!$+-])")
_MARKS = re.compile(r"(?P<name>__[^\W_]\w{0,80}__)|\*+|_+|~+")
_SPACELESS = "\u2e80-\u9fff\uff00-\uffef"
_IN_WORD = rf"[^\W_{_SPACELESS}]"
# What must stand before and after a run of marks, for it to open and to close.
_PAIRED_OPENS = re.compile(rf"(?<!{_IN_WORD})(?<!\\)(?:\*\*|~~)(?![\s*]|/\*|$)")
_PAIRED_CLOSES = re.compile(r"(?<=[^\s\\])(?:\*\*|~~)(?![*@])")
_OPENS = re.compile(r"""(?<![^\s(\["'“‘«¿¡—*_~，。：（])(?:\*++|_++)(?![\s.,/)@]|$)""")
_CLOSES = re.compile(r"""(?<=[^\s\\/])(?:\*++|_++)(?=[.,:;!?…)"'”’»*_~]{0,8}(?:[\s\]—，。：！？）]|$))""")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return len(url) <= _LONGEST_ADDRESS and _ADDRESS.match(url) is not None


@cache
def _parser() -> MarkdownIt:
    parser = _Parser("zero").enable(["escape", "backticks", "emphasis", "strikethrough", "link", "image"])
    parser.inline.ruler.at("escape", _escape)
    parser.inline.ruler.at("emphasis", _marks)
    # Only the scanning is ours. The library's second pass still pairs the marks.
    parser.inline.ruler.disable("strikethrough")
    return parser


def _escape(state: StateInline, silent: bool) -> bool:
    escape = _ESCAPE.match(state.src, state.pos, state.posMax)
    if escape is None or state.env["has_path"]:
        return False
    if not silent:
        state.pending += escape[1]
    state.pos = escape.end()
    return True


def _marks(state: StateInline, silent: bool) -> bool:
    run = _MARKS.match(state.src, state.pos, state.posMax)
    if silent or run is None:
        return False
    marks, state.pos = run[0], run.end()
    if run["name"] or len(marks) > 3 or marks in ("~", "~~~"):
        state.pending += marks
        return True
    rules = (_PAIRED_OPENS, _PAIRED_CLOSES) if marks in ("**", "~~") else (_OPENS, _CLOSES)
    opens, closes = (rule.match(state.src, run.start()) is not None for rule in rules)
    for mark in [marks] if marks == "~~" else list(marks):
        state.push("text", "", 0).content = mark
        state.delimiters.append(Delimiter(ord(mark[0]), len(marks), len(state.tokens) - 1, -1, opens, closes))
    return True


def write_inline(styled: Styled, line: str, *, bold: bool = False) -> None:
    start = styled.end
    if _SIGNS.search(line):
        for part in pieces(line, _LONGEST_PARSED):
            [parsed] = _parser().parseInline(part, {"has_path": _PATH.search(part) is not None})
            _write_tokens(styled, parsed.children or [], ["strong"] if bold else [])
    else:
        styled.write(line)
    if bold:
        styled.style_from(start, "bold")


def _write_tokens(styled: Styled, tokens: list[Token], tags: list[str]) -> None:
    """`tags` are those that are open. Telegram nests no style in itself, and no code in a link."""
    opened: list[tuple[Token, int]] = []
    for token in tokens:
        start = styled.end
        if token.nesting > 0:
            opened.append((token, start))
            tags.append(token.tag)
        elif token.nesting < 0:
            opening, start = opened.pop()
            tag = tags.pop()
            if tag == "a":
                _end_link(styled, start, opening, nested=False)
            elif tag not in tags:
                styled.style_from(start, _KINDS[tag])
        else:
            styled.write(token.content)
            if token.type == "image":
                _end_link(styled, start, token, nested="a" in tags)
            elif token.type == "code_inline" and "a" not in tags:
                styled.style_from(start, "code")


def _end_link(styled: Styled, start: int, link: Token, *, nested: bool) -> None:
    url = str(link.attrs.get("href") or link.attrs.get("src") or "")
    if url and (nested or not styled.shows_since(start)):
        styled.write(f" ({url})" if nested else url)
    elif url:
        styled.style_from(start, "text_link", url=url)
    if title := link.attrs.get("title"):
        styled.write(f" ({title})")
