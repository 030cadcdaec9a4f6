import re

import numpy as np
import pytest

from deg.api import FillOptions
from deg.api.pins import Row
from deg.engine.core.candidate_set import Candidate, CandidateSet, Task
from deg.engine.core.row_regions import row_regions
from deg.engine.decoding.arrays import select_items
from deg.layout.text_layout import TextLayout
from deg.schema import compile_schema

PAGE = TextLayout("1 tea\n1 tea\n2 bun\n4 all")
STARTS = [(0, 1), (6, 7), (12, 13), (18, 19)]


def select(keywords=None, pinned=(), task=Task.ANCHOR, **options):
    item = {"properties": {"name": {"type": "string"}}}
    array = compile_schema({"type": "array", "items": item, **(keywords or {})}).root
    candidate_sets = [
        CandidateSet(task, [Candidate(PAGE[span], span)], logits=np.log([p, 1 - p, 1e-12]))
        for span, p in zip(STARTS, (0.9, 0.95, 0.9, 0.1), strict=True)
    ]
    return select_items(array, candidate_sets, pinned, FillOptions(**options), PAGE)


def ids(selection):
    return [item.row.id for item in selection.items]


def test_items_come_in_document_order_with_ids_from_their_anchors():
    selection = select()
    assert ids(selection) == ["r0", "r6", "r12"]
    assert 0.7 < selection.confidence < 0.75
    assert selection.warning is None


def test_max_items_caps_only_arrays_without_their_own_and_says_so():
    assert ids(select({"maxItems": 2}, max_items=1)) == ["r0", "r6"]
    selection = select(max_items=1)
    assert ids(selection) == ["r0"]
    assert selection.warning.msg == "max_items keeps 1 of 3 items found"


def test_unique_items_keeps_the_likelier_mention():
    assert ids(select({"uniqueItems": True}, task=Task.SPAN)) == ["r6", "r12"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Orla signed the lease in May.\n\nThe keys then went to Orla.", 1),
        ("Turns: Orla, Ben, Orla", 2),
        ("Day\tCook\nMon\tOrla\nTue\tOrla", 2),
        ("Cook: Orla\nIt rained all day.\n\nCook: Orla\nIt was fine.", 2),
    ],
)
def test_a_name_is_listed_again_only_where_the_document_lists_it_again(text, count):
    array = compile_schema({"type": "array", "items": {"type": "string"}}).root
    mentions = [
        CandidateSet(Task.SPAN, [Candidate("Orla", found.span())], logits=np.log([p, 1 - p, 1e-12]))
        for found, p in zip(re.finditer("Orla", text), (0.8, 0.99), strict=True)
    ]
    items = select_items(array, mentions, (), FillOptions(), TextLayout(text)).items
    assert [item.candidate_set for item in items] == mentions[-count:]


def test_pinned_rows_keep_their_ids_and_are_not_doubled():
    pinned = [Row("added", None), Row("r0", (8, 11)), Row("mine", (18, 19))]
    assert ids(select(pinned=pinned)) == ["r0+", "r0", "r12", "mine", "added"]


def test_a_cap_never_drops_a_pinned_row():
    assert ids(select(pinned=[Row("mine", (18, 19))], max_items=1)) == ["mine"]


def test_a_row_reaches_from_its_line_to_the_next_row():
    array = compile_schema({"type": "array", "items": {"properties": {"name": {}}}}).root
    places = row_regions(PAGE, array, [(2, 5), (8, 11)], (0, 17))
    assert [PAGE[place.own] for place in places] == ["1 tea\n", "1 tea\n2 bun"]
    assert PAGE[places[1].passage] == "1 tea"


@pytest.mark.parametrize(
    ("anchors", "passages"),
    [
        (["Ann", "Bo"], ["Bed: 1\nWho: Ann\nAid: Cy\n\n", "Bed: 2\nWho: Bo\nAid: Dee"]),
        (["Ann", "Cy"], ["Who: Ann\n", "Aid: Cy"]),
    ],
)
def test_a_row_has_its_whole_record_unless_another_row_is_in_it(anchors, passages):
    page = TextLayout("Bed: 1\nWho: Ann\nAid: Cy\n\nBed: 2\nWho: Bo\nAid: Dee")
    array = compile_schema({"type": "array", "items": {"properties": {"name": {}}}}).root
    spans = [re.search(word, page.text).span() for word in anchors]
    places = row_regions(page, array, spans, (0, len(page.text)))
    assert [page[place.passage] for place in places] == passages
