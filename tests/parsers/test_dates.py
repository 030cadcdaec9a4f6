from datetime import date

import pytest
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st

from deg.parsers.parsed_value import Conventions, DateOrder, Form
from deg.parsers.scanner import Scanner

LOCALES = "en_US en_GB de fr es it pt nl sv da nb fi pl cs ro hu tr el ru ja zh ko"


def dates(text, order=None):
    return [r for r in Scanner(text, Conventions(order)).scan(Form.DATE) if not r.fragment]


@pytest.mark.parametrize(
    "written",
    [
        "2025-03-14",
        "2025/3/14",
        "14/03/2025",
        "3/14/25",
        "14.03.2025",
        "14. 3. 2025",
        "20250314",
        "2025-W11-5",
        "14-MAR-25",
        "14MAR2025",
        "14 Mar 25",
        "Mar-14-25",
        "Mar. 14th, 2025",
        "March 14 '25",
        "2025-Mar-14",
        "14th day of March, 2025",
        "14th__ day of ___March___, 2025",
        "fourteenth day of March 2025",
        "14 March\r\n  2025",
        "14. März 2025",
        "14. Maerz 2025",
        "14 de marzo de 2025",
        "14 mrt 2025",
        "14 марта 2025",
        "2025年3月14日",
        "2025년 3월 14일",
        "二〇二五年三月十四日",
        "令和7年3月14日",
        "２０２５/０３/１４",
    ],
)
def test_spellings(written):
    text = f"Due: {written}\nStatus: open"
    assert [(text[slice(*r.span)], r.value) for r in dates(text)] == [(written, "2025-03-14")]


@pytest.mark.parametrize(
    "text",
    [
        "3-5 March 2025",
        "March 3–5, 2025",
        "3rd to 5th March 2025",
        "3 March - 5 March 2025",
        "Mar 3 Mar 5 in 2025",
        "3 Mar 5 Mar in 2025",
        "03/03/2025-05/03/2025",
        "2025-03-03/2025-03-05",
    ],
)
def test_a_range_gives_both_ends(text):
    assert [r.value for r in dates(text, DateOrder.DMY)] == ["2025-03-03", "2025-03-05"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Sent 2 May 2025. Reply by 9 June.", "2025-06-09"),
        ("Sent 20 December 2024. Reply by 3 January.", "2025-01-03"),
        ("Sent 2 Oct 2024. Reply by Monday 7 April.", "2025-04-07"),
        ("Seen 2 May 2025. Born 1 Jan 1961. Back on 9 June.", "2025-06-09"),
        ("Season 2025. Opens June 9.", "2025-06-09"),
    ],
)
def test_a_missing_year_is_borrowed(text, value):
    reading = dates(text)[-1]
    assert reading.value == value
    assert "202" in text[slice(*reading.support[0])]
    assert "No year" in reading.notes[0]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("03/04/2025", "date_order"),
        ("31/02/2025", "not a date"),
        ("30 February 2025", "not a date"),
        ("March 2025", "no day"),
        ("5 March", "no year"),
    ],
)
def test_unsettled_dates_say_why(text, reason):
    [reading] = dates(text)
    assert (reading.value, reading.span) == (None, (0, len(text)))
    assert reason in reading.notes[0]


@pytest.mark.parametrize(
    "text", ["2 may be late", "set 3 out 4", "10.1.12.25", "v1.2.10", "1/2 cup", "20-45-77"]
)
def test_lookalikes_are_not_dates(text):
    assert [r for r in dates(f"In 2025: {text}") if r.value] == []


@given(
    st.dates(date(1900, 1, 1), date(2099, 12, 31)),
    st.sampled_from(LOCALES.split()),
)
def test_cldr_long_dates_read_back(day, locale):
    assert [r.value for r in dates(format_date(day, "long", locale))] == [str(day)]


@given(st.dates(date(1900, 1, 1), date(2099, 12, 31)), st.sampled_from("/-."))
def test_numeric_dates_follow_the_order(day, mark):
    for order, layout in ((DateOrder.DMY, "%d %m %Y"), (DateOrder.MDY, "%m %d %Y")):
        assert [r.value for r in dates(day.strftime(layout.replace(" ", mark)), order)] == [
            str(day)
        ]
