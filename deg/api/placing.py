"""Adding to a response what only the file knows: pages, boxes and how well it was scanned."""

from dataclasses import replace

from deg.api.response import Answer, Response
from deg.documents import Document
from deg.schema.plan import Kind
from deg.spans import Span

_CLEAR = 0.95
"""OCR confidence from which a word counts as read for certain."""


def place_response(response: Response, document: Document) -> Response:
    """For a response to `document.text`. Answers that are placed already are left as they are."""
    if not document.pages:
        return response
    fields = {
        pointer: placed(answer, document) if answer.boxes is None else answer
        for pointer, answer in response.fields.items()
    }
    return replace(response, fields=fields)


def placed(answer: Answer, document: Document) -> Answer:
    answer = replace(answer, boxes=() if answer.span is None else document.boxes(answer.span))
    if answer.kind is Kind.LOOKUP and answer.support:  # It is as sure as the text that found it.
        return replace(answer, confidence=answer.confidence * _clarity(document, answer.support[0]))
    # A choice rests on a whole passage, which survives a misread letter.
    if answer.pinned or answer.kind is not Kind.EXTRACT:
        return answer
    alternatives = tuple(
        replace(other, confidence=other.confidence * _clarity(document, other.span))
        for other in answer.alternatives
    )
    clarity = _clarity(document, answer.span)
    note = f"OCR is only {clarity:.0%} sure of this text; check it against the page"
    return replace(
        answer,
        confidence=answer.confidence * clarity,
        notes=answer.notes if clarity == 1 or note in answer.notes else (*answer.notes, note),
        alternatives=alternatives,
    )


def _clarity(document: Document, span: Span | None) -> float:
    score = None if span is None else document.confidence(span)
    return 1.0 if score is None or score >= _CLEAR else score
