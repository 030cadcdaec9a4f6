"""Annotations that were made in another tool."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from deg.api.pins import Row
from deg.project.annotations import Annotation, confidence_of
from deg.project.changes import Change, RecordChanges, annotate, joined
from deg.project.errors import Refused
from deg.project.project import Project
from deg.project.review import Review, ReviewedArray, ReviewedField
from deg.project.rows import match_rows
from deg.schema.values import identity
from deg.spans import Span


@dataclass(frozen=True)
class ImportedValue:
    """A leaf's value or, with `items`, an array's rows. Spans count into today's text."""

    field: str
    rows: tuple[Row, ...] = ()
    value: Any = None
    span: Span | None = None
    doubt: str | None = None
    others: tuple[Any, ...] = ()
    support: tuple[Span, ...] = ()
    items: tuple[Row, ...] | None = None


def import_annotations(
    project: Project, document: int, imported: Sequence[ImportedValue]
) -> Change:
    """All are kept: one of an unknown field as an orphan, and one that does not fit as flagged."""
    with project.transaction():
        review, schema = project.review(document), project.store.config.schema
        if schema is None:
            raise Refused("The project needs a schema first.")
        annotations = [
            Annotation(
                field=item.field,
                rows=item.rows,
                value=item.value,
                span=item.span,
                quote=item.span and review.text[item.span[0] : item.span[1]],
                support=item.support,
                items=item.items,
                corrects=True,
                doubt=item.doubt,
                others=item.others,
                revision=review.revision,
                schema=schema,
            )
            for item in _in_known_rows(review, imported)
        ]
        placed: RecordChanges = {(document, each.key): each for each in annotations}
        first = annotate(project.store, "", document, placed)
        # Only now is it known which of the model's answers each one replaces.
        judged: RecordChanges = {
            (document, each.key): _judged(each)
            for each in project.review(document).entries.values()
            if each.suggestion and (document, each.key) in placed
        }
        return joined("Import Annotations", [first, annotate(project.store, "", document, judged)])


def _in_known_rows(review: Review, imported: Sequence[ImportedValue]) -> list[ImportedValue]:
    """A row that the document already has keeps its id, and does not come twice."""
    for entry in review.arrays.values():
        if entry.parents:
            continue
        path = entry.array.path
        inside = [f for f in imported if f.rows and f.field.startswith(f"{path}/*")]
        listed = [row for f in imported if f.field == path for row in f.items or ()]
        theirs = list(dict.fromkeys([*listed, *(item.rows[0] for item in inside)]))
        is_plain = (f"{path}/*") in (item.field for item in inside)
        same = match_rows(theirs, entry.rows, None if is_plain else review.text)
        renamed = []
        for item in imported:
            if item.rows and item.field.startswith(f"{path}/*"):
                first, *rest = item.rows
                item = replace(item, rows=(same.get(first.id, first), *rest))
            elif item.field == path and item.items is not None:
                item = replace(item, items=tuple(same.get(r.id, r) for r in item.items))
            renamed.append(item)
        imported = renamed
    return list(imported)


def _judged(entry: ReviewedField | ReviewedArray) -> Annotation | None:
    assert entry.annotation and entry.suggestion
    confidence = confidence_of(entry.suggestion)
    if isinstance(entry, ReviewedArray):
        corrects = bool(entry.offers) or len(entry.rows) != len(entry.suggestion.rows)
        return replace(
            entry.annotation, corrects=corrects, confidence=confidence, struck=entry.offers
        )
    corrects = identity(entry.suggestion.value) != identity(entry.annotation.value)
    return replace(entry.annotation, corrects=corrects, confidence=confidence)
