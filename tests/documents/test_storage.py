"""A document's structure, stored and moved."""

import json

from deg.documents import Document
from deg.documents.layout.moving import moved
from deg.layout.structure import Choice, Pair, Structure, Table, TableCell

TABLE = Table((TableCell((0, 1), 0, 0, 1, 2), TableCell((2, 3), 1, 1, wrapped=((4, 5),))), 1)
STRUCTURE = Structure(
    (TABLE,),
    (Pair((6, 7), (8, 8)),),
    (Choice((9, 9), (10, 11), True),),
    ((12, 13),),
    ((14, 15),),
    ((16, 17),),
)
DOCUMENT = Document("a", "x" * 20, structure=STRUCTURE)


def test_the_structure_is_stored():
    assert Document.from_dict(json.loads(json.dumps(DOCUMENT.to_dict()))) == DOCUMENT
    assert DOCUMENT.text_only().structure == STRUCTURE


def test_a_document_stored_without_a_structure_opens():
    stored = DOCUMENT.to_dict()
    del stored["structure"]
    assert Document.from_dict(stored) == Document("a", DOCUMENT.text)


def test_a_block_that_lost_a_span_is_dropped():
    after = moved(STRUCTURE, lambda span: None if span == (2, 3) else (span[0] + 1, span[1] + 1))
    assert (after.tables, after.pairs) == ((), (Pair((7, 8), (9, 9)),))
