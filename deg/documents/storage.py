"""A document as JSON, for keeping on disk."""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping
from typing import Any

from deg.documents.document import Attachment, Document
from deg.documents.errors import DocumentError
from deg.documents.formats import FileKind
from deg.documents.geometry import Box, Page, Word
from deg.layout.structure import Choice, Pair, Structure, Table, TableCell
from deg.spans import Span

VERSION = 1


def encode(document: Document, with_bytes: bool) -> dict[str, Any]:
    source = document.source if with_bytes else None
    return {
        "version": VERSION,
        "name": document.name,
        "text": document.text,
        "notes": list(document.notes),
        "kind": document.kind.name.lower(),
        # Rows, not objects: a long PDF has hundreds of thousands of words.
        "pages": [[*page.span, page.width, page.height, page.scanned] for page in document.pages],
        "words": [_row(word) for word in document.words],
        "typed_values": [[*span, value] for span, value in document.typed_values],
        "structure": _encode_structure(document.structure),
        "attachments": [
            {"name": each.name, "data": b64encode(each.data).decode()}
            for each in (document.attachments if with_bytes else ())
        ],
        "source": None if source is None else b64encode(source).decode(),
    }


def decode(data: Mapping[str, Any], source: bytes | None) -> Document:
    name = "A stored document"
    try:
        name = data["name"]
        if data["version"] > VERSION:
            raise DocumentError(f"{name} was stored by a newer version of DEG Desk.")
        if source is None and data["source"] is not None:
            source = b64decode(data["source"])
        return Document(
            name,
            data["text"],
            tuple(data["notes"]),
            FileKind[data["kind"].upper()],
            tuple(
                Page(number, width, height, (start, end), scanned)
                for number, (start, end, width, height, scanned) in enumerate(data["pages"], 1)
            ),
            tuple(Word((row[0], row[1]), Box(*row[2:7]), *row[7:]) for row in data["words"]),
            tuple(
                Attachment(each["name"], b64decode(each["data"])) for each in data["attachments"]
            ),
            source,
            typed_values=tuple(((a, b), value) for a, b, value in data.get("typed_values", ())),
            structure=_decode_structure(data.get("structure")),
        )
    except DocumentError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError):
        raise DocumentError(f"{name} is damaged where it was stored.") from None


def _row(word: Word) -> list[float | None]:
    box = word.box
    place = (box.page, box.left, box.top, box.right, box.bottom)
    return [*word.span, *place, word.confidence, word.turn]


def _encode_structure(structure: Structure) -> dict[str, Any]:
    def row(cell: TableCell) -> list[object]:
        return [
            *cell.span,
            cell.row,
            cell.column,
            cell.rows,
            cell.columns,
            *map(list, cell.wrapped),
        ]

    return {
        "tables": [
            {"cells": list(map(row, table.cells)), "header_rows": table.header_rows}
            for table in structure.tables
        ],
        "pairs": [[*pair.label, *pair.value] for pair in structure.pairs],
        "choices": [[*each.question, *each.option, each.is_ticked] for each in structure.choices],
        "headings": list(map(list, structure.headings)),
        "furniture": list(map(list, structure.furniture)),
        "superseded": list(map(list, structure.superseded)),
    }


def _decode_structure(data: Mapping[str, Any] | None) -> Structure:
    if data is None:
        return Structure()

    def spans(rows: Iterable[list[int]]) -> tuple[Span, ...]:
        return tuple((start, end) for start, end in rows)

    def cell(stored: list[Any]) -> TableCell:
        start, end, row, column, rows, columns, *wrapped = stored
        return TableCell((start, end), row, column, rows, columns, spans(wrapped))

    return Structure(
        tuple(Table(tuple(map(cell, t["cells"])), t["header_rows"]) for t in data["tables"]),
        tuple(Pair((a, b), (c, d)) for a, b, c, d in data["pairs"]),
        tuple(Choice((a, b), (c, d), is_ticked) for a, b, c, d, is_ticked in data["choices"]),
        spans(data["headings"]),
        spans(data["furniture"]),
        spans(data["superseded"]),
    )
