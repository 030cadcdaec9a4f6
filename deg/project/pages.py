"""Applies a PDF's or scan's geometry to a response. Its offsets are those of the unedited text."""

from collections.abc import Iterable
from dataclasses import replace

from deg.api import FillRequest
from deg.api.placing import placed
from deg.api.response import Answer, Response
from deg.documents import Document
from deg.project.revisions import SpanMap


def with_pages(request: FillRequest, original: Document) -> FillRequest:
    """For a model that looks at the pages. The typed cells and structure stay the request's."""
    if request.document is None or not original.pages:
        return request
    typed, structure = request.document.typed_values, request.document.structure
    return replace(request, document=replace(original, typed_values=typed, structure=structure))


def with_ocr_confidence(response: Response, original: Document, back: SpanMap) -> Response:
    """With confidences lowered where OCR was unsure. `back` leads to the original text."""
    if not original.pages:
        return response
    placed = answers_with_ocr(response.fields.values(), original, back)
    return replace(response, fields=dict(zip(response.fields, placed, strict=True)))


def answers_with_ocr(
    answers: Iterable[Answer], original: Document, back: SpanMap
) -> tuple[Answer, ...]:
    def lowered(answer: Answer) -> Answer:
        if not back:
            return replace(placed(answer, original), boxes=None)
        then = placed(replace(answer, span=back.span(answer.span), alternatives=()), original)
        return replace(answer, confidence=then.confidence, notes=then.notes)

    return tuple(each if each.boxes is not None else lowered(each) for each in answers)


def with_boxes(
    response: Response, source: str | None, original: Document, back: SpanMap
) -> Response:
    """Places the answers that come from `source`, which is None outside a group."""
    if not original.pages:
        return response
    boxed = {
        pointer: replace(answer, boxes=original.boxes(back.span(answer.span) or (0, 0)))
        for pointer, answer in response.fields.items()
        if answer.source == source
    }
    return replace(response, fields={**response.fields, **boxed})
