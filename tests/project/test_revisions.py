from hypothesis import given, settings
from hypothesis import strategies as st

from deg.project.revisions import Revisions, TextEdit

TEXT = "ab ab cd ef gh"


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(st.integers(0, 14), st.integers(0, 4), st.text("abc ", max_size=4)), max_size=6
    )
)
def test_a_span_that_survives_has_the_same_words(steps):
    text, revisions = TEXT, Revisions()
    for start, length, new in steps:
        start = min(start, len(text))
        edit = TextEdit(start, text[start : start + length], new)
        text, revisions = edit.applied_to(text), revisions.then(edit)
    assert revisions.text_at(0, text) == TEXT
    for start in range(0, len(TEXT), 3):
        if span := revisions.since(0).span((start, start + 2)):
            assert text[slice(*span)] == TEXT[start : start + 2]


def test_a_span_is_found_again_in_a_pasted_text():
    span_map = Revisions([TextEdit(0, "A total 108 tax 18 Z", "B tax 180, total 108 Y")]).since(0)
    assert (span_map.span((8, 11)), span_map.span((16, 18))) == ((17, 20), None)
