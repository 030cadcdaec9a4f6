"""The words that one page of a PDF shows."""

import math
from contextlib import closing
from dataclasses import dataclass, field, replace

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from deg.documents.context import ReadContext
from deg.documents.geometry import Box
from deg.documents.layout.arrangement import PrintedPage
from deg.documents.layout.entries import Field
from deg.documents.layout.phrases import EMPTY_BOXES, Piece, with_tick
from deg.documents.layout.ruling import Stroke
from deg.documents.layout.tables import single_spaced
from deg.documents.omissions import Omission
from deg.documents.pdf.annotations import PdfAnnotation, read_annotations
from deg.documents.pdf.canvas import Canvas
from deg.documents.pdf.drawing import PageObject, draw, left_out, page_objects
from deg.documents.pdf.frame import Frame, area
from deg.documents.pdf.hidden_text import hidden_characters, overprinted_texts
from deg.documents.pdf.marks import drawn_boxes, struck_characters, ticked_boxes
from deg.documents.pdf.strokes import strokes_of
from deg.documents.pdf.text_layer import UNKNOWN, TextLayer
from deg.documents.pdf.xfa import FormData

_OCR_DPI = 200
_OCR_PIXELS = 16_000_000
_FEW_WORDS = 40
_LONGEST_TIP = 200
_PRINTED_BOXES = EMPTY_BOXES + "☒○◯"


@dataclass
class PageContent(PrintedPage):
    omissions: set[Omission] = field(default_factory=set)
    picture: Image.Image | None = None
    """For OCR, where the text layer is not all there is to read."""
    struck: list[Box] = field(default_factory=list)

    def add_recognised(self, scan: PrintedPage) -> None:
        """OCR also sees the words that are known already, and those that are struck out."""
        known = [*(piece.box for piece in self.pieces), *self.struck]
        scale = self.width / scan.width
        self.pieces += [
            replace(
                p,
                left=p.left * scale,
                right=p.right * scale,
                middle=p.middle * scale,
                size=p.size * scale,
            )
            for p in scan.pieces
            if not any(box.holds_centre_of(p.box) for box in known)
        ]
        self.strokes = [
            Stroke(x0 * scale, y0 * scale, x1 * scale, y1 * scale)
            for x0, y0, x1, y1, _ in scan.strokes
        ]


def read_page(
    pdf: pdfium.PdfDocument, number: int, form_data: FormData, context: ReadContext
) -> PageContent:
    with closing(pdf[number - 1]) as page:
        frame = Frame(page, number)
        annotations = read_annotations(page, frame, form_data)
        content = _printed(page, frame, annotations, context)
        if not annotations:
            return content
        # Annotations join the text layer only once flattened, which is done in memory. That loses
        # whatever the page inherits, so its size is set here and its own text was read before.
        page.set_mediabox(*(bounds := page.get_bbox()))
        page.set_cropbox(*bounds)
        is_flat = raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS
    drawn = _flattened(pdf, frame) if is_flat else []
    # The smallest first, so that a frame round a part of a form does not take its fields' words.
    for annotation in sorted(annotations, key=lambda each: area(each.bounds)):
        box = frame.box(annotation.bounds)
        inside = [piece for piece in drawn if box.holds_centre_of(piece.box)]
        drawn = [piece for piece in drawn if not box.holds_centre_of(piece.box)]
        _add(content, annotation, inside, frame)
    return content


def _printed(
    page: pdfium.PdfPage, frame: Frame, annotations: list[PdfAnnotation], context: ReadContext
) -> PageContent:
    objects = page_objects(page, frame)
    content = _text_seen(page, frame, objects, annotations, context)
    content.pieces = pieces = _legible(content.pieces)
    page_area = frame.width * frame.height
    # A scanner's stamp or a page number is often the only real text on a scan.
    pictured = sum(area(each.bounds) for each in objects if each.type == raw.FPDF_PAGEOBJ_IMAGE)
    is_scan = len(pieces) < _FEW_WORDS and pictured > 0.3 * page_area
    is_drawn = objects or any(not each.text for each in annotations)
    if is_scan or (is_drawn and not pieces and not content.struck):
        scale = max(_OCR_DPI / 72, 1000 / max(frame.width, frame.height))
        content.picture = draw(page, min(scale, math.sqrt(_OCR_PIXELS / page_area)))
    return content


def _text_seen(
    page: pdfium.PdfPage,
    frame: Frame,
    objects: list[PageObject],
    annotations: list[PdfAnnotation],
    context: ReadContext,
) -> PageContent:
    layer = TextLayer(page, frame)
    context.check_length(len(layer))
    canvas = Canvas(page, frame, layer, objects)
    hidden = hidden_characters(canvas, [each.bounds for each in annotations])
    struck = struck_characters(canvas, [part for each in annotations for part in each.struck])
    replaced = ticked_boxes(canvas) | dict.fromkeys(struck, "") | hidden
    content = PageContent(frame.width, frame.height, strokes=strokes_of(objects, frame))
    # PDFium drops a character that repeats another at the same place, as part of a correction
    # may repeat what it covers. So the rest of the page is read again without the covered texts.
    if covered := overprinted_texts(canvas, hidden):
        with left_out(covered):
            gone = set(covered)
            others = [each for each in objects if each not in gone]
            content = _text_seen(page, frame, others, annotations, context)
        own = {index for each in covered for index in canvas.characters_of(each)}
        replaced |= {index: "" for index in range(len(layer)) if index not in own}
    content.pieces += layer.pieces(replaced, content.strokes)
    for (x0, y0, x1, y1), is_ticked in ({} if covered else drawn_boxes(canvas)).items():
        box = frame.box((x0, y0, x1, y1))
        if not any(
            frame.box(each.bounds).holds_centre_of(box) for each in annotations if each.is_field
        ):
            tick = Piece("☒" if is_ticked else "☐", x0, x1, (y0 + y1) / 2, min(y1 - y0, 10), box)
            content.pieces = with_tick(content.pieces, tick)
    for why, indexes in (
        (Omission.HIDDEN, hidden.keys()),
        (Omission.STRUCK, struck - hidden.keys()),
    ):
        if any(layer.chars[index].isalnum() for index in indexes):
            content.omissions.add(why)
    if struck:
        unstruck = {index: "" for index in range(len(layer)) if index not in struck}
        content.struck += (piece.box for piece in layer.pieces(unstruck))
    return content


def _legible(pieces: list[Piece]) -> list[Piece]:
    text = "".join(piece.text for piece in pieces)
    if text.count(UNKNOWN) > 0.25 * len(text):  # fonts that do not say which letter a shape is
        return []
    return [piece for piece in pieces if piece.text.strip(UNKNOWN)]


def _flattened(pdf: pdfium.PdfDocument, frame: Frame) -> list[Piece]:
    """The words of the page's last object, which is where flattening puts the annotations."""
    with closing(pdf[frame.number - 1]) as page:
        for at in range(raw.FPDFPage_CountObjects(page)):
            each = raw.FPDFPage_GetObject(page, at)
            is_last = at == raw.FPDFPage_CountObjects(page) - 1
            is_form = raw.FPDFPageObj_GetType(each) == raw.FPDF_PAGEOBJ_FORM
            raw.FPDFPageObj_SetIsActive(each, is_last and is_form)
        return [piece for piece in TextLayer(page, frame).pieces() if piece.text.strip(UNKNOWN)]


def _add(content: PageContent, annotation: PdfAnnotation, drawn: list[Piece], frame: Frame) -> None:
    box = frame.box(annotation.bounds)
    under = [piece for piece in content.pieces if box.holds_centre_of(piece.box)]
    if annotation.is_tick:
        for piece in under:
            if piece.text in _PRINTED_BOXES:
                content.pieces.remove(piece)
        drawn = []
    elif annotation.text and annotation.text.split() == [piece.text for piece in under]:
        drawn = under  # the page prints the same words
    if annotation.text and (not drawn or any(UNKNOWN in piece.text for piece in drawn)):
        drawn = list(annotation.pieces(frame))
    elif (
        drawn is not under
        and len(drawn) > 1
        and annotation.text == "".join(piece.text for piece in drawn)
    ):
        # A comb field draws each character in a box of its own.
        first, last = drawn[0], drawn[-1]
        drawn = [
            replace(first, text=annotation.text, right=last.right, box=first.box.union(last.box))
        ]
    if drawn is not under:
        content.pieces += drawn
    if annotation.is_field:
        tip = _tip(annotation, frame)
        content.fields.append(Field(*annotation.bounds, drawn, tip, annotation.is_tick))


def _tip(annotation: PdfAnnotation, frame: Frame) -> Piece | None:
    """Its box has no width, since it is printed nowhere."""
    text = single_spaced(annotation.tip)[:_LONGEST_TIP].rstrip()
    left, top, _, bottom = annotation.bounds
    box = frame.box((left, top, left, bottom))
    return Piece(text, left, left, (top + bottom) / 2, annotation.size, box) if text else None
