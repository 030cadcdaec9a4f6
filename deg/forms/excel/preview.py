"""A filled workbook as HTML: the sheets that take values, and of a long list only its last rows."""

from collections.abc import Iterator, Mapping

from openpyxl.utils.cell import get_column_letter

from deg.forms.entries import Record
from deg.forms.excel.filling import Filling
from deg.forms.excel.grid import Grid, Position
from deg.forms.excel.shown import shown_text
from deg.forms.excel.template import load_book
from deg.forms.office.html import ColourOf, page_html, place_html, table_html, text_html
from deg.forms.office.package import Package
from deg.schema.keywords import Keywords

_EARLIER_ROWS = 8
_MOST_ROWS, _MOST_COLUMNS = 300, 60
"""Of those that hold no field."""
_MARGIN = '<td bgcolor="#ececec" align="center" style="color: #666666">{}</td>'


def preview(data: bytes, schema: Keywords, record: Record, colour_of: ColourOf) -> str:
    filling = Filling(data)
    filling.write(schema, [record], as_new=True)
    template, sections = filling.template, []
    saved = Package(filling.package.save(), "The form")
    book, rows = load_book(saved), template.list
    used = [*(cell.grid for cell in template.cells.values()), *([rows.grid] if rows else [])]
    for blank in dict.fromkeys(used):
        grid = Grid(book[blank.title], blank.part, saved.read(blank.part))
        places = {
            at: pointer for (title, at), pointer in filling.places.items() if title == grid.title
        }
        skipped = range(0)
        if rows and rows.grid is blank:
            skipped = range(rows.header_row + 1, rows.last_used + 1 - _EARLIER_ROWS)
        table = table_html(_rows(grid, places, skipped, colour_of))
        sections.append(f"<h3>{text_html(grid.title)}</h3>{table}")
    return page_html("".join(sections))


def _rows(
    grid: Grid, places: Mapping[Position, str], skipped: range, colour_of: ColourOf
) -> Iterator[str]:
    content = [at for at in (*grid.values, *grid.formulas) if at[0] not in skipped]
    width = min(max((column for _, column in content), default=1), _MOST_COLUMNS)
    columns = range(1, max([width, *(column for _, column in places)]) + 1)
    shown = [row for row in range(1, grid.last_row + 1) if row not in skipped][:_MOST_ROWS]
    yield "".join(_MARGIN.format(name) for name in ("", *map(get_column_letter, columns)))
    for row in sorted({*shown, *(row for row, _ in places)}):
        cells = (_cell(grid, (row, column), places, colour_of) for column in columns)
        yield _MARGIN.format(row) + "".join(cells)


def _cell(
    grid: Grid, position: Position, places: Mapping[Position, str], colour_of: ColourOf
) -> str:
    area, style, value = grid.area_at(position), grid.style(position), grid.values.get(position)
    if position[1] != area.columns[0]:
        return ""
    text = shown_text(value, style.number_format)
    if position in places:
        html = place_html(places[position], text, colour_of)
    elif position in grid.formulas:
        html = '<i style="color: #666666">formula</i>'
    else:
        html = f"<b>{text_html(text)}</b>" if style.font.b else text_html(text)
    align = "left" if isinstance(value, str | None) else "right"
    return f'<td colspan="{len(area.columns)}" align="{align}">{html}</td>'
