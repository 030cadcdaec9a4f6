"""Filling an array's rows again from a table, once the user has said which column is which."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from deg.api.pins import Row
from deg.layout.structure import Table, TableCell, TableRow
from deg.layout.table_rows import data_rows
from deg.layout.words import agreement, split_name
from deg.parsers.parsed_value import Conventions, Form
from deg.project import values
from deg.project.changes import Change, RecordChanges, annotate, joined
from deg.project.errors import AmbiguousDate, Refused
from deg.project.operations.fields import field_annotation
from deg.project.operations.lists import array_at, check_length, fix_rows, new_row, place_in
from deg.project.project import Project
from deg.project.review import Review, ReviewedArray
from deg.project.rows import match_rows
from deg.project.values import Selected
from deg.schema.plan import Kind, Leaf
from deg.spans import Span, overlap

_SAMPLED_ROWS = 20
_WORD = re.compile(r"[^\W\d_][a-zà-ÿ]{2}")
"""Not a currency, such as USD or kr."""


def column_fields(project: Project, entry: ReviewedArray) -> dict[str, Leaf]:
    """By path, the fields that a column can fill: a row's own, and not those of a list in it."""
    config, path = project.store.config, entry.array.path
    return {
        leaf.path: leaf
        for leaf in config.nodes.values()
        if isinstance(leaf, Leaf) and config.arrays_over(leaf.path)[-1:] == [path]
    }


def propose_columns(
    project: Project, document: int, pointer: str, table: Table, *, source: int | None = None
) -> dict[int, str]:
    """For each column that seems to be a field, the field's path.

    Headers count most. Then comes where the model found that field, and whether the cells parse.
    """
    review, pointer = _place(project, document, pointer, source)
    text, conventions = review.text, project.conventions(review.document)
    leaves = column_fields(project, review.arrays[pointer])
    table = _headed(table, text, leaves.values())
    rows = data_rows(table, text)[:_SAMPLED_ROWS]
    found = [answer for answer in review.answers.values() if answer.span and answer.field in leaves]
    scores = []
    for column in range(len(table.grid[0])):
        cells, header = [cell for row in rows if (cell := row[column])], table.header(column, text)
        votes = Counter(a.field for a in found for c in cells if a.span and overlap(a.span, c.span))
        for order, leaf in enumerate(leaves.values()):
            named = _likeness(header, leaf)
            read = [_read(leaf, [cell], text, conventions) for cell in cells]
            fit = sum(each.value is not None for each in read) / max(len(cells), 1)
            # The type alone is enough only without a header, or where no other field has it.
            is_typed = not header or sum(each.forms == leaf.forms for each in leaves.values()) == 1
            is_typed &= not _is_text(leaf) or any(map(str.isalpha, _words(cells, text)))
            if named > 0.5 or (fit >= 0.5 and (named or votes[leaf.path] or is_typed)):
                score = 4 * named + votes[leaf.path] / max(len(cells), 1) + fit - _is_text(leaf) / 2
                scores.append((-score, column, order, leaf.path))
    columns: dict[int, str] = {}
    for _, column, _, path in sorted(scores):
        if column not in columns and path not in columns.values():
            columns[column] = path
    return dict(sorted(columns.items()))


def repair_table(
    project: Project,
    document: int,
    pointer: str,
    table: Table,
    columns: Mapping[int, str],
    *,
    source: int | None = None,
    keep_other_rows: bool = False,
    ask_date_order: bool = False,
) -> Change:
    """The array at `pointer` gets a row for each of the table's, but for totals and headings.

    `columns` gives a field's path for each column to read; other fields stay as they are. An empty
    cell is null, and one that cannot be read is flagged. With `ask_date_order`, a date whose order
    is open raises `AmbiguousDate` instead. `keep_other_rows` spares the rows outside the table.
    """
    with project.transaction():
        review, own_pointer = _place(project, document, pointer, source)
        holder, text, entry = review.document, review.text, review.arrays[own_pointer]
        leaves = column_fields(project, entry)
        if not columns or not set(columns) <= set(range(len(table.grid[0]))):
            raise Refused("Say which of the table's columns is which field.")
        if unknown := set(columns.values()) - leaves.keys():
            raise Refused(f"{min(unknown)} is not a field of this list's rows.")
        table = _headed(table, text, leaves.values())
        cells = [(row, _by_field(row, columns)) for row in data_rows(table, text)]
        cells = [(row, found) for row, found in cells if any(found.values())]
        if not cells:
            raise Refused("Those columns have no rows to read.")
        rows = _rows_for([row for row, _ in cells], entry)
        by_row = {row.id: found for row, (_, found) in zip(rows, cells, strict=True)}
        if keep_other_rows:
            rows = _among(rows, entry.rows, table.span)
        check_length(entry, len(rows))
        listed = fix_rows(project, review, own_pointer, [{holder: row} for row in rows])
        first = annotate(project.store, "", document, listed, pointer)
        review, conventions = project.review(holder), project.conventions(holder)
        changes: RecordChanges = {}
        for field in review.fields.values():
            key = field.key
            is_mapped = key.field in columns.values() and key.row_ids[:-1] == entry.key.row_ids
            if is_mapped and (found := by_row.get(key.row_ids[-1])):
                chosen = _read(field.leaf, found[key.field], text, conventions, ask_date_order)
                changes[holder, key] = field_annotation(project, review, field, chosen)
        return joined("Repair Table", [first, annotate(project.store, "", document, changes)])


def _place(project: Project, document: int, pointer: str, source: int | None) -> tuple[Review, str]:
    array_at(review := project.review(document), pointer)
    return place_in(review, pointer, source)


def _likeness(header: str, leaf: Leaf) -> float:
    names = split_name(leaf.name), leaf.title, leaf.description
    return max(agreement(header, name) for name in names)


def _headed(table: Table, text: str, leaves: Collection[Leaf]) -> Table:
    """A first row that mostly names the fields is a header, though its looks did not say so."""
    first = [cell.words(text) for cell in table.grid[0] if cell]
    naming = sum(any(_likeness(words, leaf) > 0.5 for leaf in leaves) for words in first)
    is_header = not table.header_rows and 2 * naming > len(first)
    return replace(table, header_rows=1) if is_header else table


def _by_field(row: TableRow, columns: Mapping[int, str]) -> dict[str, list[TableCell]]:
    """Several columns may go to one field. A cell that is merged across columns is read once."""
    found: dict[str, list[TableCell]] = {path: [] for path in columns.values()}
    for cell in filter(None, dict.fromkeys(row)):
        covered = range(cell.column, cell.column + cell.columns)
        if path := next((columns[column] for column in covered if column in columns), None):
            found[path].append(cell)
    return found


def _rows_for(table_rows: Sequence[TableRow], entry: ReviewedArray) -> list[Row]:
    """A row that the array has already stays itself, and so keeps its other fields."""
    new, extents = [], []
    for row in table_rows:
        cells = [cell for cell in row if cell]
        number = max(cell.row for cell in cells)
        spans = [cell.span for cell in cells if cell.row == number]
        new.append(new_row(min(spans)))
        extents.append(Row(new[-1].id, (min(spans)[0], max(spans)[1])))
    same = match_rows(extents, entry.rows, None)
    return [same.get(row.id, row) for row in new]


def _among(rows: list[Row], others: Sequence[Row], table: Span) -> list[Row]:
    outside = [row for row in others if not (row.anchor and overlap(row.anchor, table))]
    above = [row for row in outside if row.anchor and row.anchor < table]
    return [*above, *rows, *(row for row in outside if row not in above)]


def _is_text(leaf: Leaf) -> bool:
    return leaf.kind is not Kind.DECIDE and leaf.forms == (Form.STRING,)


def _words(cells: Sequence[TableCell], text: str) -> str:
    return " ".join(word for cell in cells for word in cell.words(text).split())


def _read(
    leaf: Leaf, cells: Sequence[TableCell], text: str, conventions: Conventions, ask: bool = False
) -> Selected:
    words = _words(cells, text)
    if not words.strip("-–— "):
        return Selected(None, None)
    span, *rest = (span for cell in cells for span in (cell.span, *cell.wrapped))
    try:
        if _is_text(leaf):
            return Selected(values.checked(leaf, words), span, support=tuple(rest))
        if not rest:
            read = values.read_span(leaf, text, span, conventions)
            if read.span and _WORD.search(text, span[0], read.span[0]):  # as in "see note 3"
                return read._replace(doubt=read.doubt or f"The whole cell says “{words}”.")
            return read
        alone = values.read_span(
            leaf, words, (0, len(words)), replace(conventions, typed_values=())
        )
        return alone._replace(span=span, support=tuple(rest))
    except Refused as refusal:
        if ask and isinstance(refusal, AmbiguousDate):
            raise
        readings = refusal.readings.values() if isinstance(refusal, AmbiguousDate) else ()
        return Selected(None, span, str(refusal), tuple(readings), tuple(rest))
