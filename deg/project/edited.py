"""What a file's format knew about its text, carried over the user's edits."""

from dataclasses import replace

from deg.documents import Document
from deg.documents.layout.moving import moved
from deg.layout.structure import Table
from deg.project.revisions import SpanMap
from deg.spans import Span

_REACH = 500
"""How far along a very long line an edit still breaks a block."""


def after_edits(original: Document, text: str, span_map: SpanMap) -> Document:
    """A block is kept only if its lines are unchanged, since words may have been typed in a blank.

    The engine looks in the text for those that are dropped.
    """
    if not span_map:
        return original
    old = original.text

    def move(span: Span, lines_below: int = 0) -> Span | None:
        new = span_map.span(span)
        is_same = new and _around(old, span, lines_below) == _around(text, new, lines_below)
        return new if is_same else None

    def is_whole(table: Table) -> bool:
        return move(table.span, lines_below=1) is not None  # A row may have been added under it.

    tables = tuple(filter(is_whole, original.structure.tables))
    cells = ((span_map.span(at, old[at[0] : at[1]]), value) for at, value in original.typed_values)
    return replace(
        original,
        text=text,
        typed_values=tuple((span, value) for span, value in cells if span),
        structure=moved(replace(original.structure, tables=tables), move),
    )


def _around(text: str, span: Span, lines_below: int) -> tuple[str, str]:
    before = text[max(span[0] - _REACH, 0) : span[0]].rpartition("\n")[2]
    after = text[span[1] : span[1] + _REACH].split("\n")[: lines_below + 1]
    return before, "\n".join(after).rstrip()
