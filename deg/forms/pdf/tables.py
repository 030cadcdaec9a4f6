"""Controls that stand in rows and columns."""

import re
from collections.abc import Iterator
from dataclasses import replace
from os.path import commonprefix

from deg.forms.labels import Label, name_of, subject_of, words_of
from deg.forms.pdf.captions import PrintedPage
from deg.forms.pdf.controls import ControlKind
from deg.forms.pdf.questions import Question, blank_question, rows_of
from deg.forms.value_types import type_from_label

Grid = list[list[Question]]

_ROW_NUMBER = re.compile(r"(?i)\s*\b(?:(?:row|line|item|no\.?) ?)?#?\d+\b|(?<=[a-z])\d+\b")
_WIDEST_GAP = 16.0


def join_tables(questions: list[Question], pages: dict[int, PrintedPage]) -> list[Question]:
    """Rows that repeat become an array. Where each row has a title, it joins the cells' labels."""
    replaced: dict[Question, list[Question]] = {}
    for grid in _grids(rows_of(questions)):
        if page := pages.get(grid[0][0].rect.page):
            _apply_headers(grid, page)
        if _repeats(grid):
            replaced |= {cell: [] for row in grid for cell in row} | {grid[0][0]: [_array(grid)]}
    return [each for question in questions for each in replaced.get(question, [question])]


def _grids(rows: Grid) -> Iterator[Grid]:
    grid: Grid = []
    for row in (*rows, []):
        if grid and _is_next_row(grid[-1], row):
            grid.append(row)
            continue
        if len(grid) > 1:
            yield grid
        grid = [row] if len(row) > 1 else []


def _is_next_row(above: list[Question], row: list[Question]) -> bool:
    return len(above) == len(row) and all(
        a.rect.page == b.rect.page
        and b.rect.top - a.rect.bottom < _WIDEST_GAP
        and max(abs(a.rect.left - b.rect.left), abs(a.rect.right - b.rect.right)) < 4
        and a.controls[0].kind is b.controls[0].kind
        for a, b in zip(above, row, strict=True)
    )


def _apply_headers(grid: Grid, page: PrintedPage) -> None:
    """Gives the cells without a tool tip the words that are printed at their column and row."""
    if any(cell.controls[0].caption for row in grid[1:] for cell in row[1:] if _is_blank(cell)):
        return  # each cell has a label of its own
    headers = [page.header_of(cell.rect) for cell in grid[0]]
    titles = [page.title_of(row[0].rect) for row in grid]
    has_titles = len(set(filter(None, titles))) > len(grid) / 2
    for title, row in zip(titles, grid, strict=True):
        for header, cell in zip(headers, row, strict=True):
            control = cell.controls[0]
            if header and not control.tool_tip and len(cell.controls) == 1:
                control.caption = f"{title.rstrip(':')} {header}" if has_titles else header
                if _is_blank(cell):
                    named = blank_question(control)
                    cell.label, cell.keywords = named.label, named.keywords
                else:
                    cell.label = Label(control.caption)


def _is_blank(cell: Question) -> bool:
    return cell.controls[0].kind is not ControlKind.TICK


def _unnumbered(text: str) -> str:
    return " ".join(_ROW_NUMBER.sub(" ", text).split()).strip(" ,.:")


def _repeats(grid: Grid) -> bool:
    names = [[words_of(_unnumbered(cell.label.title)) for cell in row] for row in grid]
    sections = {_unnumbered(row[0].label.section) for row in grid[1:]}
    return (
        len({tuple(name) for name in names[0]}) > 1
        and len(sections) == 1
        and all(name in (top, []) for row in names for top, name in zip(names[0], row, strict=True))
    )


def _array(grid: Grid) -> Question:
    titles = [_unnumbered(cell.label.title).split() for cell in grid[0]]
    shared = commonprefix(titles)  # noqa: RUF071
    shared = shared if name_of(" ".join(shared)) and shared[-1].lower() != "of" else []
    columns = []
    for at, (top, words) in enumerate(zip(grid[0], titles, strict=True)):
        title = " ".join(words[len(shared) :] or words)
        is_bare = words_of(top.label.description) == words_of(top.label.title)
        description = "" if is_bare or shared else _unnumbered(top.label.description)
        label = Label(title[:1].upper() + title[1:], description)
        keywords = top.keywords
        if keywords == {"type": "string"}:
            keywords = type_from_label(title)
        rows = {"rows": [row[at].link for row in grid]}
        columns.append(replace(top, label=label, keywords=keywords, link=rows))
    first = grid[0][0]
    section = _unnumbered(first.label.section) or first.controls[0].heading
    title = " ".join(shared) or subject_of(section) or "Rows"
    controls = [control for row in grid for cell in row for control in cell.controls]
    return Question(controls, Label(title[:1].upper() + title[1:]), {"type": "array"}, {}, columns)
