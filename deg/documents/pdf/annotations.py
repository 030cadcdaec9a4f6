"""What was typed, ticked or marked on top of a PDF page."""

import ctypes
import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from deg.documents.layout.phrases import Piece
from deg.documents.pdf import xfa
from deg.documents.pdf.frame import Frame, Rectangle

_NOT_ON_THE_PAGE = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_TEXT)
_UNSHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_PASSWORD_FLAG = 1 << 13
_USUAL_SIZE = 10.0


@dataclass
class PdfAnnotation:
    bounds: Rectangle
    text: str = ""
    """What it says, whether or not it has an appearance that draws that."""
    size: float = _USUAL_SIZE
    is_tick: bool = False
    is_field: bool = False
    tip: str = ""
    struck: list[Rectangle] = field(default_factory=list)

    def pieces(self, frame: Frame) -> Iterator[Piece]:
        """Its text, placed about as a viewer would place it."""
        left, top, right, bottom = self.bounds
        size = max(1.0, min(self.size, bottom - top))
        lines = [" ".join(self.text.split())]
        if bottom - top > 2.3 * size:
            across = max(1, int((right - left) / (0.45 * size)))
            wrapper = textwrap.TextWrapper(across, break_long_words=False, break_on_hyphens=False)
            lines = [line for each in self.text.splitlines() for line in wrapper.wrap(each)]
        middle = top + 0.7 * size if bottom - top > 2.3 * size else (top + bottom) / 2
        for line in lines:
            step = right - left if self.is_tick else min(0.45 * size, (right - left) / len(line))
            for word in re.finditer(r"\S+", line):
                start, end = (left + step * at for at in word.span())
                box = frame.box((start, middle - size / 2, end, middle + size / 2))
                yield Piece(word[0], start, end, middle, size, box)
            middle += 1.2 * size


def read_annotations(page: pdfium.PdfPage, frame: Frame, data: xfa.FormData) -> list[PdfAnnotation]:
    """Those that are shown, but for links and sticky notes."""
    found: list[PdfAnnotation] = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        handle = raw.FPDFPage_GetAnnot(page, index)
        try:
            kind, rect = raw.FPDFAnnot_GetSubtype(handle), raw.FS_RECTF()
            raw.FPDFAnnot_GetRect(handle, rect)
            bounds = frame.rectangle((rect.left, rect.bottom, rect.right, rect.top))
            is_shown = frame.shows(bounds) and bounds[0] < bounds[2] and bounds[1] < bounds[3]
            if (
                not is_shown
                or kind in _NOT_ON_THE_PAGE
                or raw.FPDFAnnot_GetFlags(handle) & _UNSHOWN
            ):
                continue
            found.append(annotation := PdfAnnotation(bounds))
            if size := re.search(r"(\d*\.?\d+)\s+Tf", _entry(handle, b"DA")):
                annotation.size = float(size[1]) or _USUAL_SIZE
            if kind == raw.FPDF_ANNOT_FREETEXT:
                annotation.text = _entry(handle, b"Contents").strip()
            elif kind == raw.FPDF_ANNOT_STRIKEOUT:
                annotation.struck = list(_quadrilaterals(handle, frame)) or [bounds]
            elif kind == raw.FPDF_ANNOT_WIDGET and page.formenv:
                form = page.formenv.raw
                annotation.text, annotation.is_tick = _field(form, handle, data)
                annotation.is_field = (
                    raw.FPDFAnnot_GetFormFieldType(form, handle) in _TICKED + _TYPED
                )
                annotation.tip = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, handle)
        finally:
            raw.FPDFPage_CloseAnnot(handle)
    return found


def _field(form: Any, widget: Any, data: xfa.FormData) -> tuple[str, bool]:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    value = _string(raw.FPDFAnnot_GetFormFieldValue, form, widget).strip()
    saved = xfa.field_value(data, _string(raw.FPDFAnnot_GetFormFieldName, form, widget))
    if kind in _TICKED:
        on = _string(raw.FPDFAnnot_GetFormFieldExportValue, form, widget)
        state = _entry(widget, b"AS")
        is_on = state != "Off" if state else on != "" and on in (value, _entry(widget, b"V"))
        return "☒" if is_on or (saved != "" and saved == on and value in ("", "Off")) else "☐", True
    is_secret = raw.FPDFAnnot_GetFormFieldFlags(form, widget) & _PASSWORD_FLAG
    return (value or saved) if kind in _TYPED and not is_secret else "", False


def _quadrilaterals(handle: Any, frame: Frame) -> Iterator[Rectangle]:
    quad = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(handle)):
        raw.FPDFAnnot_GetAttachmentPoints(handle, index, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield frame.rectangle((min(xs), min(ys), max(xs), max(ys)))


def _entry(handle: Any, key: bytes) -> str:
    return _string(raw.FPDFAnnot_GetStringValue, handle, key)


def _string(get: Callable[..., int], *arguments: object) -> str:
    """PDFium is asked twice: for the size in bytes, and then for the text, which ends in a NUL."""
    buffer = (ctypes.c_ushort * (get(*arguments, None, 0) // 2))()
    get(*arguments, buffer, ctypes.sizeof(buffer))
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")
