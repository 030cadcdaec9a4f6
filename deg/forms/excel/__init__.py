"""Workbooks as forms.

A field's link is `{"column": name}`, with the name that its header gives, or else the `sheet`,
`cell` and `label` of a labelled cell. The root's link is `{"many_records": true}` where each record
is one row.
"""

from collections.abc import Sequence

from deg.forms.entries import Record
from deg.forms.excel.filling import Filling
from deg.forms.excel.template import Template
from deg.forms.form import FilledForm, Form, FormError, FormKind
from deg.forms.office.package import damage_refused
from deg.schema.keywords import Keywords

_FEWEST_LABELLED = 3
_LARGEST_BLANK = 2 * 2**20
"""Bytes. A larger workbook is taken for a source without being looked into."""


def read(data: bytes, name: str) -> Form:
    with damage_refused(name):
        template = Template(data, name)
    if template.list is None and not template.cells:
        if template.is_protected:
            raise FormError(
                f"{name} is locked, with no cell that can be typed in; unprotect its sheet, "
                "or use an unlocked copy."
            )
        raise FormError(f"{name} has neither a header row nor empty cells beside labels.")
    notes = []
    if template.list is not None and template.is_register and template.sheet_count > 1:
        notes.append(
            f"Rows are added to the sheet “{template.list.grid.title}”. "
            "To use another, save the workbook with that sheet showing."
        )
    return Form(name, FormKind.EXCEL, data, template.schema, tuple(notes))


def is_blank(data: bytes, name: str) -> bool:
    if len(data) > _LARGEST_BLANK:
        return False
    with damage_refused(name):
        template = Template(data, name)
    if template.list is not None:
        return not template.list.has_rows
    cells = template.cells.values()
    texts = sum(len(grid.values) for grid in {cell.grid for cell in cells})
    return len(cells) >= _FEWEST_LABELLED and texts < 2 * len(cells) + _FEWEST_LABELLED


def write(data: bytes, schema: Keywords, records: Sequence[Record], flatten: bool) -> FilledForm:
    """A workbook has no fields to flatten."""
    with damage_refused("The form"):
        filling = Filling(data)
        filling.write(schema, records)
        suffix = ".xlsm" if filling.package.has_macros else ".xlsx"
        return FilledForm(filling.package.save(), suffix, misfits=tuple(filling.misfits))
