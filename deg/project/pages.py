"""Applies a PDF's or scan's geometry to a response. Its offsets are those of the unedited text."""

from dataclasses import replace

from deg.api import FillRequest
from deg.api.placing import place_response
from deg.api.response import Response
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
    if not original.pages or not back:
        return place_response(response, original)
    then = {
        pointer: replace(answer, span=back.span(answer.span), alternatives=())
        for pointer, answer in response.fields.items()
    }
    placed = place_response(replace(response, fields=then), original).fields
    fields = {
        pointer: replace(placed[pointer], span=answer.span, alternatives=answer.alternatives)
        for pointer, answer in response.fields.items()
    }
    return replace(response, fields=fields)


def with_boxes(
    response: Response, source: str | None, original: Document, back: SpanMap
) -> Response:
    """Places the answers that come from `source`, which is None outside a group."""
    if not original.pages:
        return response
    placed = {
        pointer: replace(answer, boxes=original.boxes(back.span(answer.span) or (0, 0)))
        for pointer, answer in response.fields.items()
        if answer.source == source
    }
    return replace(response, fields={**response.fields, **placed})
