import pytest

from deg.schema.plan import MODES, Array, walk
from deg.schema.source import check_source
from deg_app.state.examples import examples


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.title)
def test_each_example_compiles_without_a_warning(example):
    check = check_source(example.schema)
    assert check.plan.leaves
    assert not check.problems


def test_the_gallery_starts_with_line_items_and_has_every_kind_of_field():
    plans = [check_source(example.schema).plan for example in examples()]
    assert len(plans) >= 6
    assert any(isinstance(node, Array) for node in walk(plans[0].root))
    assert {leaf.kind for plan in plans for leaf in plan.leaves} == set(MODES)
