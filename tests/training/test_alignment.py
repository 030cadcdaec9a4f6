import pytest

from deg.evaluation.cases import Case
from deg.layout.text_layout import TextLayout
from deg.parsers.scanner import Scanner
from deg.training.alignment import Aligner
from deg.training.corpus import EVERYDAY, HARD, MIXED, UNTIDY, read_corpus
from deg.training.synthetic.forms import generate_forms
from deg.training.synthetic.lists import generate_lists
from deg.training.synthetic.long_tables import generate_long_tables


def align(case):
    text = case.request.context_text
    return Aligner(case, TextLayout(text), Scanner(text, case.request.options.conventions)).align()


def test_identical_rows_and_equal_cells_get_places_of_their_own():
    columns = {"name": {"type": "string"}, "each": {"type": "number"}, "sum": {"type": "number"}}
    schema = {"type": "array", "items": {"properties": columns}}
    gold = [{"name": "Tea", "each": 2, "sum": 2}] * 2
    (rows,) = align(Case("c", "Tea 2.00 2.00\nTea 2.00 2.00", schema, gold)).arrays.values()
    assert [[cell.chosen[0] for cell in row.cells] for row in rows] == [[0, 4, 9], [14, 18, 23]]
    assert [row.anchor for row in rows] == [(0, 3), (14, 17)]


def test_values_are_found_in_any_spelling():
    schema = {"properties": {"on": {"type": "string", "format": "date"}, "at": {"type": "string"}}}
    case = Case("c", "3 May 2025 at Old\n  Mill", schema, {"on": "2025-05-03", "at": "Old Mill"})
    assert [truth.places for truth in align(case).leaves.values()] == [[(0, 10)], [(14, 24)]]


def test_the_corpus_is_split_by_kind_and_its_labels_stand_in_the_text():
    cases = read_corpus(EVERYDAY + HARD + MIXED + UNTIDY)
    held_out = {case.group for case in cases if case.is_held_out}
    assert held_out and held_out.isdisjoint(case.group for case in cases if not case.is_held_out)
    truths = [truth for case in cases[::20] for truth in align(case).leaves.values()]
    given = [t for t in truths if t.leaf.kind == "extract" and t.value is not None]
    assert sum(bool(truth.places) for truth in given) > 0.98 * len(given)


@pytest.mark.parametrize("generate", [generate_forms, generate_long_tables, generate_lists])
def test_generated_cases_are_repeatable_and_hold_their_labels(generate):
    cases = generate(60)
    assert cases == generate(60) != generate(60, seed=1)
    found = [align(case) for case in cases]
    truths = [truth for each in found for truth in each.leaves.values()]
    truths += [c for each in found for rows in each.arrays.values() for r in rows for c in r.cells]
    assert [truth.value for truth in truths if truth.value is not None and not truth.places] == []
