"""Code blocks, quotes, headings, tables and bullets.

Lines keep their breaks, indents and numbers. CommonMark would join them, renumber lists, and drop link
definitions and a table's spare cells.
"""

import re
from collections import deque

from deskwren.channels.telegram.outbound.markdown.inline import write_inline
from deskwren.channels.telegram.outbound.markdown.styled import Styled

_FENCE = re.compile(r"( *+)(`{3,}+(?!.*`)|~{3,}+(?!.*~))(.*)")
_LANGUAGE = re.compile(r"[a-z][a-z0-9+#-]{0,19}")
# "> 5 kg" is a comparison; "# 1042" and "# of items" speak of numbers.
_QUOTE = re.compile(r" {0,3}>(?: (?![$€£¥]?\d)|$)")
_HEADING = re.compile(r" {0,3}(?:#{2,6}|#(?! \d+(?![\d.])| of )) +(?=\S)")
_BULLET = re.compile(r"^( *+)(?:\*(?! \*)|-(?! [-$€£¥]| [\d.,]+ ?[%€]?$)) (?=.*\w)")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[ |:-]+")


def read_blocks(source: str) -> Styled:
    styled = Styled()
    lines = deque(source.split("\n"))
    while lines:
        if fence := _FENCE.match(lines[0]):
            _write_code(styled, lines, fence)
        elif _QUOTE.match(lines[0]):
            _write_quote(styled, lines)
        elif "|" in lines[0] and len(lines) > 1 and _TABLE_RULE.fullmatch(lines[1]):
            _write_table(styled, lines)
        else:
            _write_line(styled, lines.popleft())
        if lines:
            styled.write("\n")
    return styled


def _write_line(styled: Styled, line: str) -> None:
    if heading := _HEADING.match(line):
        write_inline(styled, line[heading.end() :], bold=True)
    else:
        write_inline(styled, _BULLET.sub(r"\1• ", line))


def _write_code(styled: Styled, lines: deque[str], fence: re.Match[str]) -> None:
    """A fence that is never closed runs to the end."""
    indent, marks, label = fence[1], fence[2], fence[3].strip()
    lines.popleft()
    code = []
    while lines:
        line = lines.popleft()
        if marks in line and not line.strip().strip(marks[0]):
            break
        code.append(line.removeprefix(indent))
    start = styled.end
    if any(map(str.strip, code)) and _LANGUAGE.fullmatch(label):
        styled.write("\n".join(code))
        styled.style_from(start, "pre", language=label)
    else:
        styled.write("\n".join([label, *code] if label else code))
        styled.style_from(start, "pre")


def _write_quote(styled: Styled, lines: deque[str]) -> None:
    start, separator = styled.end, ""
    while lines and (quote := _QUOTE.match(lines[0])):
        styled.write(separator)
        _write_line(styled, lines.popleft()[quote.end() :])
        separator = "\n"
    styled.style_from(start, "blockquote")


def _write_table(styled: Styled, lines: deque[str]) -> None:
    """Telegram has no tables, and aligned columns wrap badly on a phone: each row becomes a line."""
    write_inline(styled, _row(lines.popleft()), bold=True)
    lines.popleft()
    while lines and "|" in lines[0]:
        styled.write("\n")
        write_inline(styled, _row(lines.popleft()))


def _row(line: str) -> str:
    return line.strip().removeprefix("|").removesuffix("|").strip()
