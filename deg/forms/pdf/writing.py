"""Writing a record into a copy of a PDF form."""

import io
import re
import secrets
from collections.abc import Sequence

from pypdf import PdfReader, PdfWriter

from deg.forms.entries import Record
from deg.forms.form import FilledForm, Remark
from deg.forms.keywords import switched_on
from deg.forms.pdf.appearance import DoesNotFit
from deg.forms.pdf.editor import FieldEditor
from deg.forms.pdf.file import opened
from deg.forms.pdf.filler import Filler
from deg.forms.pdf.flattening import flatten_fields
from deg.forms.pdf.links import Link, links_by_pointer, places
from deg.forms.pdf.objects import get, items_of, put, text_of
from deg.forms.pdf.totals import calculate
from deg.forms.pdf.widgets import widgets_of
from deg.schema.keywords import Keywords


def write(data: bytes, schema: Keywords, records: Sequence[Record], flatten: bool) -> FilledForm:
    (record,) = records
    with opened(data, "The form") as reader:
        links = links_by_pointer(switched_on(schema), len(reader.pages))
        writer = _copy(reader)
        had_xfa = _remove_xfa(writer)
        left_blank, misfits = _fill(writer, links, record)
        if flatten:
            flatten_fields(writer)
        if had_xfa or any(widget.value for widget in widgets_of(reader)):
            # pypdf writes even what nothing refers to any more, and old values must not stay.
            writer = _copy(PdfReader(io.BytesIO(_saved(writer))))
        if (allowed := reader.user_access_permissions) is not None:
            # The author's restrictions are kept. As before, it opens without a password.
            writer.encrypt("", secrets.token_hex(), permissions_flag=allowed, algorithm="AES-128")
        return FilledForm(_saved(writer), ".pdf", left_blank, misfits)


def _copy(reader: PdfReader) -> PdfWriter:
    return PdfWriter(clone_from=reader, keep_initial_header=True)


def _saved(writer: PdfWriter) -> bytes:
    writer.write(saved := io.BytesIO())
    return saved.getvalue()


def _remove_xfa(writer: PdfWriter) -> bool:
    """Adobe's viewers would show its old values, and warn that their usage rights are broken."""
    root = writer.root_object
    put(root, {"/Perms": None})
    if get(root, "/AcroForm", "/XFA") is None:
        return False
    put(get(root, "/AcroForm"), {"/XFA": None, "/SigFlags": None})
    # LiveCycle's version checks would tell the user to get a newer viewer, now that XFA is gone.
    scripts = items_of(get(root, "/Names", "/JavaScript", "/Names"))[::2]
    if scripts and all(text_of(name).startswith("!ADBE::") for name in scripts):
        put(get(root, "/Names"), {"/JavaScript": None})
    return True


def _fill(
    writer: PdfWriter, links: dict[str, Link], record: Record
) -> tuple[tuple[Remark, ...], tuple[Remark, ...]]:
    """What was left blank, and what does not fit."""
    editor = FieldEditor(writer)
    filler = Filler(editor)
    for pointer, link in links.items():
        filler.prepare(link, pointer)
    given = [entry for entry in record.entries if entry.text]
    placed = [(entry, links[entry.pointer]) for entry in given if entry.pointer in links]
    misfits = [
        each.remark("The form has no more rows.") for each in given if each.pointer not in links
    ]
    left_blank = []
    for entry, link in sorted(placed, key=lambda each: "if_ticked" in each[1]):
        box = link.get("if_ticked")
        if box and not entry.is_confirmed and not filler.is_ticked(box):
            left_blank.append(entry.remark("It belongs to a box that is not ticked."))
            continue
        try:
            filler.fill(link, entry)
        except DoesNotFit as reason:
            filler.clear(link)
            misfits.append(entry.remark(str(reason)))
    remarks = (*record.left_blank, *record.misfits, *left_blank, *misfits)
    left_blank += calculate(editor, _withheld(links, remarks), record.index)
    editor.finish()
    return tuple(left_blank), tuple(misfits)


def _withheld(links: dict[str, Link], remarks: Sequence[Remark]) -> set[str]:
    """The fields that lack a value which the documents may give. A table counts as a whole."""
    tops = {re.sub(r"/\d+(?:/.*)?$", "", remark.pointer) for remark in remarks}
    doubted = (link for at, link in links.items() if re.sub(r"/\d+/.*", "", at) in tops)
    return {place["field"] for link in doubted for place in places(link) if "field" in place}
