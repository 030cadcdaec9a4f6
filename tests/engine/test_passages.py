import pytest

from deg.engine.context.passages import Passages
from deg.layout.text_layout import TextLayout
from deg.model.tokens import Tokens

pytestmark = pytest.mark.models


def test_a_passage_cuts_no_word_or_number(models):
    text = " ".join(f"Wrzesniak {n},417.93" for n in range(100, 160))
    passages = Passages(Tokens(TextLayout(text), models.vocabulary))
    for number in range(120, 130):
        at = text.index(f"{number},")
        ((start, end),) = passages.spans(passages.around([(at, at + 10)]))
        assert start < at < end
        assert text[start - 1] == text[end] == " "


def test_a_sentence_is_not_shown_for_being_near_one_that_is_left_out(models):
    clause = "The tenant shall keep the " + "roof and the gutters and the " * 12 + "yard in repair."
    text = "\n".join(["Rent is due monthly.", clause, "Page two.", clause])
    layout = TextLayout(text)
    shown = Passages(Tokens(layout, models.vocabulary)).gather([0], 30)
    assert [layout[span] for span in shown] == ["Rent is due monthly."]
