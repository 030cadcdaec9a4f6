"""Word templates as forms.

A field's link is `{"blank": name}`, with the name that reading the template gives the blank, and
also `"rows": name` in a row that repeats. Names outlive edits to the rest of the template.
"""

from collections.abc import Sequence

from deg.forms.entries import Record
from deg.forms.form import FilledForm, Form, FormError, FormKind
from deg.forms.office.package import damage_refused
from deg.forms.word.filling import Filling
from deg.forms.word.runs import text_of
from deg.forms.word.template import Template
from deg.schema.keywords import Keywords

_FEWEST_INFERRED = 3
_MOST_TEXT_FOR_EACH = 400
"""Characters. A contract with a few lines at its end is a source."""


def read(data: bytes, name: str) -> Form:
    with damage_refused(name):
        template = Template(data, name)
    if not template.fields:
        raise FormError(
            f"{name} has no blanks to fill. Add content controls, or write {{{{a name}}}} "
            "where each value goes."
        )
    return Form(name, FormKind.WORD, data, template.schema, template.notes)


def is_blank(data: bytes, name: str) -> bool:
    with damage_refused(name):
        template = Template(data, name)
    blanks = template.blanks
    if explicit := [blank for blank in blanks if blank.is_explicit and not blank.is_box]:
        return 2 * sum(blank.is_filled for blank in explicit) < len(explicit)
    count = sum(not blank.is_box for blank in blanks)
    return count >= _FEWEST_INFERRED and len(text_of(template.body)) < count * _MOST_TEXT_FOR_EACH


def write(data: bytes, schema: Keywords, records: Sequence[Record], flatten: bool) -> FilledForm:
    with damage_refused("The form"):
        filling = Filling(Template(data, "The form"), flatten)
        filling.write(schema, records[0])
        package = filling.template.package
        suffix = ".docm" if package.has_macros else ".docx"
        return FilledForm(package.save(), suffix, misfits=tuple(filling.misfits))
