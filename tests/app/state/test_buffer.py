from hypothesis import given
from hypothesis import strategies as st

from deg_app.state.buffer import Buffer, Edit, difference

from ..texts import awkward_texts


@given(awkward_texts, awkward_texts)
def test_a_difference_can_be_applied_and_undone(old, new):
    edit = difference(old, new)
    assert edit.applied_to(old) == new
    assert edit.inverse.applied_to(new) == old


@given(awkward_texts, st.data())
def test_a_span_that_outlives_edits_still_holds_its_text(text, data):
    def span_of(text):
        return tuple(sorted(data.draw(st.integers(0, len(text))) for _ in range(2)))

    buffer, span = Buffer(text), span_of(text)
    for _ in range(3):
        start, end = span_of(buffer.text)
        buffer.apply(Edit(start, buffer.text[start:end], data.draw(awkward_texts)))
    moved = buffer.follow(span, 0)
    assert moved is None or buffer.text[slice(*moved)] == text[slice(*span)]


def test_typing_next_to_a_span_keeps_it_and_typing_inside_breaks_it():
    assert [Edit(at, "", "x").move((2, 4)) for at in (2, 3, 4)] == [(3, 5), None, (2, 4)]
