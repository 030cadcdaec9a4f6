import pytest
from hypothesis import given
from hypothesis import strategies as st

from deg.layout.form_answers import form_answers
from deg.layout.text_layout import TextLayout


def replies(text):
    layout = TextLayout(text)
    return [(layout[r.label], layout[r.words], r.is_ticked) for r in form_answers(layout)]


@pytest.mark.parametrize(
    "text",
    [
        "Size: [ ] small [x] extra large",
        "Size  ☐ small  ☒ extra large",
        "Size: small ( ) extra large (x)",
        "Size?\n○ small\n● extra large",
        "| Size | small ☐ | extra large ☑ |",
    ],
)
def test_a_box_belongs_to_the_words_on_its_side(text):
    boxes = [answer for answer in replies(text) if answer[2] is not None]
    assert boxes == [("Size", "small", False), ("Size", "extra large", True)]


def test_two_questions_on_a_line_keep_their_own_boxes():
    ticked = [r[:2] for r in replies("Wet: ☒ Yes ☐ No   Cold: ☐ Yes ☒ No") if r[2]]
    assert ticked == [("Wet", "Yes"), ("Cold", "No")]


@pytest.mark.parametrize(
    "text",
    ["Lit: No", "Lit\tNo", "Lit?\nNo", "Lit ....... No", '{"Lit": "No"}', "Court,Lit,Fee\n3,No,12"],
)
def test_written_answers(text):
    assert ("Lit", "No") in [(label.strip("?"), words) for label, words, _ in replies(text)]


@given(st.text("ab :?|[]x☐☒\t\n", max_size=50))
def test_replies_lie_in_the_text_in_order(text):
    layout = TextLayout(text)
    spans = [answer.words for answer in form_answers(layout)]
    assert spans == sorted(spans)
    assert all(0 <= start <= end <= len(text) for start, end in spans)
