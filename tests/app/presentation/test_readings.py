import pytest

from deg.api.response import Alternative, Answer, Status
from deg.parsers.parsed_value import Form
from deg.schema.plan import Kind
from deg_app.presentation.readings import is_reading, reading_words


@pytest.mark.parametrize(
    ("value", "forms", "words"),
    [
        (1.25, [Form.NUMBER], "1.25"),
        (1250, [Form.NUMBER, Form.DATE], "1250"),
        ("1948-05-23", [Form.DATE], "23 May 1948"),
        ("00:30:00Z", [Form.TIME], "12:30 am"),
        ("17:30:15-06:00", [Form.TIME], "5:30:15 pm UTC-06:00"),
        ("2025-03-04T12:00:00+05:30", [Form.DATE_TIME], "4 March 2025, 12:00 pm UTC+05:30"),
        ("P6M", [Form.DURATION], "6 months"),
        ("PT6M", [Form.DURATION], "6 minutes"),
        ("P1DT24M30S", [Form.DURATION], "1 day 24 minutes 30 seconds"),
        ("PT0.5S", [Form.DURATION], "PT0.5S"),
    ],
)
def test_a_reading_is_spelled_so_that_it_cannot_be_misread(value, forms, words):
    assert reading_words(value, forms) == words


def test_another_choice_from_the_same_passage_is_no_reading():
    other = Alternative(False, (0, 4), 0.2)
    assert not is_reading(other, Answer("/a", Kind.DECIDE, Status.FILLED, True, 0.8, (0, 4)))
    assert is_reading(other, Answer("/a", Kind.EXTRACT, Status.FILLED, True, 0.8, (0, 4)))
