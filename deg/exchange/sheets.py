"""Results as tables: a row for each record and a child table for each array, or one flat table."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from deg.exchange.batch import ExportBatch, readable_pointer
from deg.exchange.errors import ExchangeError
from deg.exchange.layout import added_name, sheet_columns
from deg.exchange.money import is_money
from deg.exchange.rows import CellValue, Level, RecordCells, SheetRow
from deg.exchange.wording import distinct, dotted, encodable, some_of
from deg.schema.keywords import suggestion
from deg.schema.plan import Leaf
from deg.wording import counted

_UNFIT_IN_NAMES = re.compile(r"""[\x00-\x1f<>:"/\\|?*\[\]']""")


@dataclass(frozen=True)
class Column:
    name: str
    cell: Callable[[SheetRow], CellValue]
    leaf: Leaf | None = None


@dataclass
class ResultSheet:
    name: str
    level: Level
    columns: list[Column]
    rows: list[list[CellValue]] = field(default_factory=list)

    @property
    def header(self) -> list[str]:
        return [column.name for column in self.columns]


@dataclass(frozen=True)
class _Field:
    label: str
    leaf: Leaf
    level: Level


def tabulate(batch: ExportBatch) -> list[ResultSheet]:
    top, layout = Level.of(batch.plan.root), batch.layout
    chosen = _chosen(batch, top)
    used = {level for each in chosen if each for level in (*each.level.above, each.level)}
    levels = [each for each in top.walk() if each is top or (each in used and not layout.flat)]
    if len(levels) > 1 and not layout.bookkeeping and None not in chosen:
        chosen.insert(0, None)  # nothing else says which record a row belongs to
    titles = (dotted(each.array.path, "items") if each.array else "documents" for each in levels)
    # Excel's rules for a sheet's name, which also make a safe file name.
    safe = (_UNFIT_IN_NAMES.sub("_", encodable(title)) for title in titles)
    sheets = [
        ResultSheet(name, level, _columns(batch, level, chosen))
        for name, level in zip(distinct(safe, ("history", "review"), 31), levels, strict=True)
    ]
    tables = {level for level in used if not level.fits_one_cell}
    names: Counter[str] = Counter()
    for review in batch:
        names[review.name] += 1
        record = SheetRow(RecordCells(review, batch.source_files(review)), top)
        for sheet in sheets:
            rows = _innermost(record, tables) if layout.flat else _rows_at(record, sheet.level)
            sheet.rows += ([column.cell(row) for column in sheet.columns] for row in rows)
    repeated = [name for name, count in names.items() if count > 1]
    if repeated and len(sheets) > 1 and not layout.bookkeeping:
        why = "Only the bookkeeping columns or a flat sheet would tell apart the rows of"
        batch.summary.notes.append(f"{why} {some_of(repeated)}.")
    for sheet in sheets:
        batch.summary.notes += _check_currencies(sheet)
    return sheets


def _chosen(batch: ExportBatch, top: Level) -> list[_Field | None]:
    """In order, with None for the file's name."""
    file, *names = sheet_columns(batch.plan)
    level_of = {leaf: level for level in top.walk() for leaf in level.leaves}
    known: dict[str, _Field | None] = {file: None}
    for name, leaf in zip(names, batch.plan.leaves, strict=True):
        known[name] = _Field(name, leaf, level_of[leaf])
    if batch.layout.columns is None:
        return list(known.values())
    if not batch.layout.columns:
        raise ExchangeError("No column is chosen, so there is nothing to export.")
    for name in batch.layout.columns:
        if name not in known:
            hint = suggestion(name, known) or f"; there are {some_of(list(known))}."
            raise ExchangeError(f"There is no column “{name}”{hint}")
    return [known[name] for name in dict.fromkeys(batch.layout.columns)]


def _rows_at(record: SheetRow, level: Level) -> list[SheetRow]:
    if not level.above:
        return [record]
    return [row for outer in _rows_at(record, level.above[-1]) for row in outer.rows_in(level)]


def _innermost(row: SheetRow, tables: set[Level]) -> list[SheetRow]:
    """Two tables of one record follow one another. A record with no rows keeps a line."""
    inner = (each for level in row.level.below if level in tables for each in row.rows_in(level))
    return [last for each in inner for last in _innermost(each, tables)] or [row]


def _columns(batch: ExportBatch, level: Level, chosen: list[_Field | None]) -> list[Column]:
    layout, depth = batch.layout, len(level.above)
    own = [each for each in chosen if each is None or layout.flat or each.level is level]
    above = level.array.item.path if level.array else ""
    fields = list(filter(None, own))
    names = distinct(dotted(f.leaf.path.removeprefix(above)) if above else f.label for f in fields)
    named = dict(zip(fields, names, strict=True))

    def added(name: str, value: Callable[[SheetRow], object]) -> Column:
        return Column(added_name(name, names), lambda row: CellValue(value(row)))

    def sources(row: SheetRow) -> str:
        answers, cell = row.record.review.answers, row.record.cell
        return "; ".join(
            dict.fromkeys(
                f"{name}: {answers[at].source}"
                for each, name in named.items()
                for at in row.pointers_to(each.leaf, each.level)
                if answers[at].source and cell(at).value is not None
            )
        )

    def unreviewed(row: SheetRow) -> str:
        review = row.record.review
        if depth:
            return ", ".join(n for f, n in named.items() if row.cell(f.leaf, f.level).needs_review)
        return ", ".join(readable_pointer(review, at) for at in review.pending if review.is_filled)

    columns: list[Column] = []
    for each in own:
        if each is None:
            columns.append(added("file", lambda row: row.record.review.name))
        else:
            columns += _field_columns(each, named[each], names, layout.flat)
    if layout.links:
        columns.append(Column(added_name("link", names), _link))
    if batch.has_groups and (layout.bookkeeping or layout.links):
        columns.append(added("sources", sources))
    if not layout.bookkeeping:
        return columns
    places = [added(f"parent_row_{n}", partial(_row_number, n - 1)) for n in range(1, depth)]
    if depth or (layout.flat and any(each.level.array for each in fields)):
        places.append(added("row", partial(_row_number, -1)))
    after_file = int(own[:1] == [None])
    columns[after_file:after_file] = places
    status = [] if depth else [added("status", lambda row: row.record.review.status.value)]
    document = added("document", lambda row: row.record.review.document)
    return [document, *columns, *status, added("unreviewed", unreviewed)]


def _field_columns(each: _Field, name: str, taken: list[str], is_flat: bool) -> Iterator[Column]:
    cell = partial(SheetRow.cell, leaf=each.leaf, level=each.level)
    yield Column(name, cell, each.leaf)
    if is_money(each.leaf) and not (is_flat and each.level.fits_one_cell):
        (beside,) = distinct([f"{name} currency"], taken)
        yield Column(beside, lambda row: _currency(cell(row)))


def _currency(amount: CellValue) -> CellValue:
    return CellValue(amount.currency, amount.needs_review)


def _row_number(index: int, row: SheetRow) -> int | None:
    return row.numbers[index] if row.numbers else None


def _link(row: SheetRow) -> CellValue:
    """A group has several files, so there each value leads to its own."""
    files = list(dict.fromkeys(row.record.links.values()))
    return CellValue("; ".join(map(str, files)) or None, link=files[0] if len(files) == 1 else None)


def _check_currencies(sheet: ResultSheet) -> Iterator[str]:
    """A plain number keeps its currency only where its column has several."""
    for index, column in enumerate(sheet.columns):
        if column.leaf is None:
            continue
        amounts = [row[index] for row in sheet.rows if isinstance(row[index].value, int | float)]
        found = sorted({cell.currency for cell in amounts if cell.currency})
        if len(found) > 1:
            advice = "" if is_money(column.leaf) else "; make it a Money field to export which"
            yield f"“{column.name}” mixes {some_of(found)}{advice}."
        elif found and not is_money(column.leaf):
            for row in sheet.rows:
                row[index] = replace(row[index], currency=None)
        if is_money(column.leaf) and (count := sum(not cell.currency for cell in amounts)):
            yield f"No currency was found for {counted(count, 'amount')} in “{column.name}”."
