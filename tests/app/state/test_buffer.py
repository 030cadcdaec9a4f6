from hypothesis import given

from deg_app.state.buffer import difference

from ..texts import awkward_texts


@given(awkward_texts, awkward_texts)
def test_a_difference_can_be_applied_and_undone(old, new):
    edit = difference(old, new)
    assert edit.applied_to(old) == new
    assert edit.inverse.applied_to(new) == old
