"""What Enter, Tab and a closing brace do in JSON."""

import re

from deg.project.revisions import TextEdit
from deg.spans import Span

INDENT = "  "

_STRING_OR_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[^\s"\[\]{}:,]+|\S')


def line_break(text: str, span: Span, ending: str) -> tuple[TextEdit, int]:
    """A new line at the right depth, and where the caret goes. `{}` opens onto three lines."""
    start, end = span
    before = text[_line_start(text, start) : start]
    margin = before[: len(before) - len(before.lstrip(" \t"))]
    opens = before.rstrip().endswith(("{", "["))
    new = ending + margin + (INDENT if opens else "")
    closing = ending + margin if opens and text[end : end + 1] in ("}", "]") else ""
    return TextEdit(start, text[start:end], new + closing), start + len(new)


def closing_brace(text: str, span: Span, brace: str) -> TextEdit:
    """A brace that starts its line steps back out."""
    start, end = span
    before = text[_line_start(text, start) : start]
    if before.isspace() and before.endswith(INDENT):
        start -= len(INDENT)
    return TextEdit(start, text[start:end], brace)


def shift_lines(text: str, span: Span, *, outwards: bool) -> TextEdit:
    start = _line_start(text, span[0])
    end = max(span[1], start + len(text[start:]) - len(text[start:].lstrip(" \t")))
    old = text[start:end]
    if outwards:
        return TextEdit(start, old, re.sub(r"(?m)^(?: {1,2}|\t)", "", old))
    return TextEdit(start, old, re.sub(r"(?m)^(?=[^\r\n])", INDENT, old))


def reindented(text: str, ending: str) -> str:
    """Well-formed JSON, laid out afresh. Only white space changes: 1.50 and \\u00e9 stay."""
    tokens = _STRING_OR_TOKEN.findall(text)
    pieces, depth = [], 0
    for previous, token in zip(["", *tokens], tokens, strict=False):
        opened, closes = previous in ("{", "["), token in ("}", "]")
        depth += opened - closes
        if opened != closes or previous == ",":
            pieces.append(ending + INDENT * depth)
        pieces.append(": " if token == ":" else token)
    return "".join(pieces) + ending


def _line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1
