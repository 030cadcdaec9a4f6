"""The jobs that read a blank form and draw it with a record's values."""

import importlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from deg.api.response import Response, Usage
from deg.documents import Box, Document, DocumentError, FileKind, Page
from deg.documents.files import read_file
from deg.forms import Form, FormKind, Remark, is_blank_form, read_form, write_form
from deg.forms.entries import Entry, record_of
from deg.project import Review, StoredForm
from deg.schema.keywords import Keywords
from deg.schema.source import check_source

_FORM_SUFFIXES = (".pdf", ".docx", ".dotx", ".docm", ".xlsx", ".xltx", ".xlsm")
_MOST_CHECKED = 20
"""Files that are dropped together. More than this are a batch of sources, and no form."""
_NO_VALUES = Response("", "", None, {}, {}, (), (), Usage(0, 0.0, ""))
_EMPTY, _FILLED, _TO_REVIEW = "#eef1f6", "#d9efe3", "#ffe3a3"


@dataclass(frozen=True)
class PagePreview:
    """A PDF form as it would be saved, with the values that need review included."""

    pages: Document
    boxes: Mapping[str, Sequence[Box]]
    """By the field's pointer."""
    misfits: Sequence[Remark]
    schema: Keywords
    written: Sequence[Entry]


@dataclass(frozen=True)
class HtmlPreview:
    """The same for a Word or Excel form. Each field's place is a link to its pointer."""

    html: str


def may_be_forms(paths: Sequence[Path]) -> list[Path]:
    found = [path for path in paths if path.suffix.lower() in _FORM_SUFFIXES]
    return found if len(found) <= _MOST_CHECKED else []


def first_blank_form(paths: Sequence[Path]) -> Path | None:
    """A file that cannot be read is left for the import to report."""
    for path in paths:
        with suppress(DocumentError):
            if is_blank_form(read_file(path), path.name):
                return path
    return None


def read(path: Path) -> Form:
    form = read_form(read_file(path), path.name)
    check_source(form.source)  # It is cached, which spares the interface thread.
    return form


def import_ahead() -> None:
    importlib.import_module("deg.forms.pdf")


def preview(
    form: StoredForm,
    schema: Keywords,
    review: Review | None,
    before: PagePreview | HtmlPreview | None,
) -> PagePreview | HtmlPreview:
    """`before` is this form's last preview. It is reused if no value has changed."""
    response = review.response if review and review.plan else _NO_VALUES
    if form.kind is not FormKind.PDF:
        return HtmlPreview(_html(form, schema, response, review))
    from deg.forms import pdf  # It is slow to import.

    same = before if isinstance(before, PagePreview) and before.schema == schema else None
    written = record_of(schema, response, 0, include_doubtful=True).entries
    if same and same.written == written:
        return same
    filled = write_form(form.data, schema, [response], include_doubtful=True)
    if same:
        pages = replace(same.pages, source=filled.data)
        return replace(same, pages=pages, misfits=filled.misfits, written=written)
    sizes = enumerate(pdf.page_sizes(form.data), 1)
    paper = tuple(Page(number, width, height, (0, 0)) for number, (width, height) in sizes)
    document = Document(form.name, "", kind=FileKind.PDF, pages=paper, source=filled.data)
    return PagePreview(
        document, pdf.field_boxes(form.data, schema), filled.misfits, schema, written
    )


def _html(form: StoredForm, schema: Keywords, response: Response, review: Review | None) -> str:
    from deg.forms.preview import preview_html

    def colour_of(pointer: str) -> str:
        field = review.fields.get(pointer) if review else None
        if field and field.suggestion and field.needs_review:
            return _TO_REVIEW
        return _FILLED if field and field.answer.value is not None else _EMPTY

    return preview_html(form.kind, form.data, schema, response, colour_of=colour_of)


def new_blank(form: StoredForm, schema: Keywords, box: Box, is_tick: bool) -> dict[str, Keywords]:
    """The field for a blank that the user has drawn, by its name."""
    from deg.forms import pdf

    extended, _ = pdf.add_blank(form.data, schema, box, tick=is_tick)
    known = schema.get("properties", {})
    return {name: each for name, each in extended["properties"].items() if name not in known}
