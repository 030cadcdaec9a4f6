import pytest

from deg.api.placing import place_response
from deg.api.response import Alternative, Answer, Response, Status, Usage
from deg.documents import Box, Document, Page, Word
from deg.schema.plan import Kind

CLEAR, BLURRED = Box(1, 0.1, 0.1, 0.2, 0.2), Box(2, 0.5, 0.5, 0.6, 0.6)
SCAN = Document(
    "scan",
    "12\n\n34\n",
    pages=(Page(1, 10, 10, (0, 3), True), Page(2, 10, 10, (4, 7), True)),
    words=(Word((0, 2), CLEAR, 0.99), Word((4, 6), BLURRED, 0.5)),
)


def response(span, **more):
    answer = Answer("/a", Kind.EXTRACT, Status.FILLED, 1, 0.8, span, **more)
    return Response("m", "00", {}, {"/a": answer}, {}, (), (), Usage(1, 0, "cpu"))


@pytest.mark.parametrize(
    ("span", "pinned", "box", "confidence"),
    [((0, 2), False, CLEAR, 0.8), ((4, 6), False, BLURRED, 0.4), ((4, 6), True, BLURRED, 0.8)],
)
def test_boxes_and_ocr_confidence(span, pinned, box, confidence):
    placed = place_response(response(span, pinned=pinned), SCAN)
    field = placed.to_dict()["fields"]["/a"]
    assert (field["page"], field["boxes"]) == (box.page, [box.to_dict()])
    assert field["confidence"] == confidence
    assert any("OCR" in note for note in field["notes"]) == (confidence < 0.8)
    assert place_response(placed, SCAN) == placed


def test_an_absent_value_has_no_page_and_its_alternatives_are_lowered():
    absent = response(None, alternatives=(Alternative(34, (4, 6), 0.2),))
    field = place_response(absent, SCAN).to_dict()["fields"]["/a"]
    assert (field["page"], field["boxes"], field["alternatives"][0]["confidence"]) == (
        None,
        [],
        0.1,
    )


def test_plain_text_gains_nothing():
    assert (
        "page" not in place_response(response((0, 2)), Document("a", "12")).fields["/a"].to_dict()
    )
