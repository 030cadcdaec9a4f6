import pytest

from deg.api.response import Answer, Status
from deg.schema.plan import Kind
from deg.wording import percent
from deg_app.presentation.status import answer_words


@pytest.mark.parametrize(
    ("confidence", "words"),
    [
        (0, "0%"),
        (0.001, "<1%"),
        (0.614, "61%"),
        (0.948, "94%"),
        (0.58, "58%"),
        (0.999, "99%"),
        (1, "100%"),
    ],
)
def test_rounding_claims_no_certainty(confidence, words):
    assert percent(confidence) == words


@pytest.mark.parametrize(
    ("value", "text", "words"),
    [
        (149.5, "£149.50", "149.50"),
        (7.6, "7,60 €", "7.60"),
        (1250, "1,250", "1250"),
        (1500000, "1.5 million", "1500000"),
        (0.125, "12.5%", "0.125"),
        (False, "No pets.", "no"),
        ("two\r\nlines", "two\r\nlines", "two lines"),
    ],
)
def test_values_read_as_people_write_them(value, text, words):
    assert answer_words(Answer("/a", Kind.EXTRACT, Status.FILLED, value, 1, text=text)) == words
