from unittest import mock

from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QTextCursor, QTextDocument

from deg.project.revisions import TextEdit
from deg_app.widgets import projection
from deg_app.widgets.projection import LONGEST_PARAGRAPH, Projection, stand_in, units

from ..texts import awkward_texts


def _boundaries(text):
    return [at for at in range(len(text) + 1) if at == 0 or text[at - 1 : at + 1] != "\r\n"]


def _folded(text, longest):
    with mock.patch.object(projection, "LONGEST_PARAGRAPH", longest):
        return Projection(text)


@given(awkward_texts, st.sampled_from([3, 6, 3000]))
def test_offsets_survive_the_round_trip(text, longest):
    shown = _folded(text, longest)
    assert [shown.offset(shown.position(at)) for at in _boundaries(text)] == _boundaries(text)
    assert shown.position(len(text)) == units(shown.shown)
    offsets = [shown.offset(position) for position in range(units(shown.shown) + 2)]
    assert offsets == sorted(offsets)
    assert set(offsets) == set(_boundaries(text))


@given(awkward_texts, st.data())
def test_qt_finds_a_span_where_the_projection_says(qapp, text, data):
    start, end = sorted(data.draw(st.sampled_from(_boundaries(text))) for _ in range(2))
    shown, document = Projection(text), QTextDocument()
    document.setPlainText(shown.shown)
    cursor, (first, last) = QTextCursor(document), shown.positions((start, end))
    cursor.setPosition(first)
    cursor.setPosition(last, QTextCursor.MoveMode.KeepAnchor)
    assert cursor.selectedText().replace("\u2029", "\n") == stand_in(text[start:end])


@given(awkward_texts)
def test_no_paragraph_is_too_long_and_each_character_is_shown_once(text):
    shown = _folded(text, 6)
    assert max(map(len, shown.paragraphs)) <= 6
    assert len(shown.shown) == len(stand_in(text)) + len(shown.folds)


def test_a_long_paragraph_folds_between_sentences_and_stays_folded_there():
    shown = Projection("The quick fox jumps. " * 1000)
    assert max(map(len, shown.paragraphs)) <= LONGEST_PARAGRAPH
    assert all(paragraph.endswith(". ") for paragraph in shown.paragraphs)
    assert shown.after(TextEdit(4, "", "very ")).folds == [fold + 5 for fold in shown.folds]
