"""A view of a filled Word or Excel form, for a window that cannot draw those formats."""

from deg.api.response import Response
from deg.forms.entries import NOTHING_FOUND, record_of
from deg.forms.excel.preview import preview as excel_preview
from deg.forms.form import FormKind
from deg.forms.office.html import ColourOf
from deg.forms.office.package import damage_refused
from deg.forms.word.preview import preview as word_preview
from deg.schema.keywords import Keywords

_PREVIEWS = {FormKind.WORD: word_preview, FormKind.EXCEL: excel_preview}


def preview_html(
    kind: FormKind,
    data: bytes,
    schema: Keywords,
    response: Response | None,
    colour_of: ColourOf = lambda _: None,
) -> str:
    """HTML for Qt's text browser, in which each field's place is a link named by its pointer.

    Values that need review are shown too. Raises `FormError`.
    """
    record = record_of(schema, response or NOTHING_FOUND, 0, include_doubtful=True)
    with damage_refused("The form"):
        return _PREVIEWS[kind](data, schema, record, colour_of)
