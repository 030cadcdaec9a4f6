"""Writing a record into a copy of a PDF form."""

import io
import secrets
from collections.abc import Sequence

from pypdf import PdfWriter
from pypdf.generic import StreamObject

from deg.forms.entries import Record
from deg.forms.form import FilledForm, Remark
from deg.forms.keywords import switched_on
from deg.forms.pdf.appearance import DoesNotFit
from deg.forms.pdf.file import opened
from deg.forms.pdf.filler import Filler
from deg.forms.pdf.flattening import flatten_fields
from deg.forms.pdf.links import Link, links_by_pointer
from deg.forms.pdf.objects import get, items_of, put, text_of
from deg.schema.keywords import Keywords


def write(data: bytes, schema: Keywords, records: Sequence[Record], flatten: bool) -> FilledForm:
    (record,) = records
    with opened(data, "The form") as reader:
        writer = PdfWriter(clone_from=reader, keep_initial_header=True)
        _remove_xfa(writer)
        links = links_by_pointer(switched_on(schema), len(writer.pages))
        left_blank, misfits = _fill(writer, links, record)
        if flatten:
            flatten_fields(writer)
        if (allowed := reader.user_access_permissions) is not None:
            # The author's restrictions are kept. As before, it opens without a password.
            writer.encrypt("", secrets.token_hex(), permissions_flag=allowed, algorithm="AES-128")
        writer.write(saved := io.BytesIO())
    return FilledForm(saved.getvalue(), ".pdf", left_blank, misfits)


def _remove_xfa(writer: PdfWriter) -> None:
    """Adobe's viewers would show its old values, and warn that their usage rights are broken."""
    root = writer.root_object
    put(root, {"/Perms": None})
    if (xfa := get(root, "/AcroForm", "/XFA")) is None:
        return
    for packet in items_of(xfa) or [xfa]:
        if isinstance(packet, StreamObject):  # pypdf writes even objects that nothing refers to
            StreamObject.set_data(put(packet, {"/Filter": None, "/DecodeParms": None}), b"")
    put(get(root, "/AcroForm"), {"/XFA": None, "/SigFlags": None})
    # LiveCycle's version checks would tell the user to get a newer viewer, now that XFA is gone.
    scripts = items_of(get(root, "/Names", "/JavaScript", "/Names"))[::2]
    if scripts and all(text_of(name).startswith("!ADBE::") for name in scripts):
        put(get(root, "/Names"), {"/JavaScript": None})


def _fill(
    writer: PdfWriter, links: dict[str, Link], record: Record
) -> tuple[tuple[Remark, ...], tuple[Remark, ...]]:
    """What was left blank, and what does not fit."""
    filler = Filler(writer)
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
    filler.finish()
    return tuple(left_blank), tuple(misfits)
