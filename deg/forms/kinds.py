"""Telling the kind of a form, and handing it to the package for that kind."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import Protocol, cast

from deg import limits
from deg.api.response import Response
from deg.documents.context import ReadContext
from deg.documents.errors import DocumentError
from deg.documents.formats import FileKind
from deg.documents.kinds import format_of
from deg.forms.entries import Record, record_of
from deg.forms.form import FilledForm, Form, FormError, FormKind
from deg.forms.keywords import holds_many_records
from deg.schema.keywords import Keywords

_KINDS = {
    FileKind.PDF: FormKind.PDF,
    FileKind.IMAGE: FormKind.PDF,
    FileKind.DOCX: FormKind.WORD,
    FileKind.XLSX: FormKind.EXCEL,
}


class Backend(Protocol):
    """The package `deg.forms.<kind>`. Its functions raise `FormError`."""

    def read(self, data: bytes, name: str) -> Form: ...

    def is_blank(self, data: bytes, name: str) -> bool: ...

    def write(
        self, data: bytes, schema: Keywords, records: Sequence[Record], flatten: bool
    ) -> FilledForm:
        """The caller adds the records' own remarks to the result."""


def read_form(data: bytes, name: str) -> Form:
    """Raises `FormError`, also for a form that could be read but not written."""
    return _backend(_kind_of(data, name)).read(data, name)


def is_blank_form(data: bytes, name: str) -> bool:
    """Whether the file looks like a form to fill rather than a source. Any file may be given."""
    try:
        return _backend(_kind_of(data, name)).is_blank(data, name)
    except FormError:
        return False


def write_form(
    data: bytes,
    schema: Keywords,
    responses: Sequence[Response],
    *,
    include_doubtful: bool = False,
    flatten: bool = False,
) -> FilledForm:
    """The blank form `data` with the responses' values. Only a workbook takes several responses."""
    kind = _kind_of(data, "The form")
    if len(responses) != 1 and not holds_many_records(schema):
        raise FormError(f"This form holds one record, and {len(responses)} were given.")
    records = [
        record_of(schema, response, index, include_doubtful)
        for index, response in enumerate(responses)
    ]
    filled = _backend(kind).write(data, schema, records, flatten)
    left_blank = [remark for record in records for remark in record.left_blank]
    misfits = [remark for record in records for remark in record.misfits]
    return replace(
        filled, left_blank=(*left_blank, *filled.left_blank), misfits=(*misfits, *filled.misfits)
    )


def _kind_of(data: bytes, name: str) -> FormKind:
    if len(data) > limits.MAX_FILE_BYTES:
        raise FormError(f"{name} is larger than the limit of {limits.MAX_FILE_BYTES >> 20} MB.")
    try:
        kind = _KINDS.get(format_of(data, ReadContext(name)))
    except DocumentError as error:
        raise FormError(str(error)) from None
    if kind is None:
        raise FormError(f"{name} is not a PDF, a picture, a .docx file or an .xlsx workbook.")
    return kind


def _backend(kind: FormKind) -> Backend:
    return cast(Backend, import_module(f"deg.forms.{kind.value}"))
