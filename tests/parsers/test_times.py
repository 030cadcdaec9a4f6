from datetime import datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deg.parsers.parsed_value import Conventions, Form
from deg.parsers.scanner import Scanner


def scan(text, form, **conventions):
    return [r for r in Scanner(text, Conventions(**conventions)).scan(form) if not r.fragment]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("2:30 pm", "14:30:00Z"),
        ("2.30 P.M.", "14:30:00Z"),
        ("12am", "00:00:00Z"),
        ("12:15pm", "12:15:00Z"),
        ("14h30", "14:30:00Z"),
        ("14.30 Uhr", "14:30:00Z"),
        ("1430 hrs", "14:30:00Z"),
        ("1430Z", "14:30:00Z"),
        ("noon", "12:00:00Z"),
        ("half past two in the afternoon", "14:30:00Z"),
        ("午後2時30分", "14:30:00Z"),
        ("14:30:05.250+05:30", "14:30:05.250+05:30"),
        ("9am PST", "09:00:00-08:00"),
        ("14:30 (GMT+2)", "14:30:00+02:00"),
        ("2-3pm", "14:00:00Z 15:00:00Z"),
        ("07:15/08:05", "07:15:00Z 08:05:00Z"),
        ("11-1pm", "11:00:00Z 13:00:00Z"),
        ("9:00-11:00", "09:00:00Z 11:00:00Z"),
        ("9:00 to 23:30", "09:00:00Z 23:30:00Z"),
        ("9:00 - 5:00", "09:00:00Z 17:00:00Z"),
        ("10:00–11:30 CET", "10:00:00+01:00 11:30:00+01:00"),
        ("11:00 Talk\n1:30 Panel", "11:00:00Z 13:30:00Z"),
        ("5 hours, 3 amps, $12.50", ""),
    ],
)
def test_times(text, values):
    assert [r.value for r in scan(text, Form.TIME)] == values.split()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("5 May 2025, 2:30 pm", "2025-05-05T14:30:00Z"),
        ("2:30pm on Monday, 5 May 2025", "2025-05-05T14:30:00Z"),
        ("2025-05-05T14:30-07:00", "2025-05-05T14:30:00-07:00"),
        ("20250505T143000Z", "2025-05-05T14:30:00Z"),
        ("05/May/2025:14:30:00 +0200", "2025-05-05T14:30:00+02:00"),
        ("July 4, 2025 at 9am ET", "2025-07-04T09:00:00-04:00"),
        ("January 4, 2025 at 9am Eastern Time", "2025-01-04T09:00:00-05:00"),
        ("5 May 2025 14:30 Europe/Paris", "2025-05-05T14:30:00+02:00"),
        ("5 May 2025 at midnight", "2025-05-06T00:00:00Z"),
    ],
)
def test_date_times(text, value):
    assert [(r.span, r.value) for r in scan(text, Form.DATE_TIME)] == [((0, len(text)), value)]


def test_a_dotted_range_is_a_doubtful_time():
    readings = Scanner("Class 18.00–20.00").scan(Form.TIME)
    assert [(r.value, r.fragment) for r in readings] == [("18:00:00Z", True), ("20:00:00Z", True)]


@pytest.mark.parametrize(
    ("text", "value"), [("tea at 3.30", "15:30:00Z"), ("17 March 2025, 11.20", "11:20:00Z")]
)
def test_a_dotted_time_needs_a_cue(text, value):
    assert [reading.value for reading in Scanner(text).scan(Form.TIME)] == [value]


def test_a_bare_time_borrows_its_date_and_zone():
    text = "All times CEST\n5 May 2025\nDoors 18:00\n6 May 2025\nTalk 09:30"
    first, second = scan(text, Form.DATE_TIME)
    assert (first.value, second.value) == ("2025-05-05T18:00:00+02:00", "2025-05-06T09:30:00+02:00")
    assert [text[slice(*span)] for span in second.support] == ["6 May 2025", "CEST"]


def test_the_default_offset_is_used_and_noted():
    [reading] = scan("5 May 2025 14:30", Form.DATE_TIME, default_offset="+05:30")
    assert reading.value == "2025-05-05T14:30:00+05:30"
    assert "default_offset" in reading.notes[0]


def test_a_range_may_run_past_midnight():
    assert scan("5 May 2025 22:00-02:00", Form.DATE_TIME)[1].value == "2025-05-06T02:00:00Z"


@pytest.mark.parametrize(
    ("text", "reason"),
    [("03/04/2025 14:30", "date_order"), ("14:30", "no date"), ("5 May 2025", "no time")],
)
def test_unsettled_date_times_say_why(text, reason):
    [reading] = scan(text, Form.DATE_TIME)
    assert reading.value is None
    assert reason in reading.notes[0]


@given(st.datetimes(datetime(1970, 1, 1), datetime(2099, 1, 1)), st.integers(-24, 28))
def test_iso_and_mail_stamps_read_back(moment, half_hours):
    moment = moment.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=30 * half_hours)))
    for written in (moment.isoformat(), format_datetime(moment)):
        assert [r.value for r in scan(written, Form.DATE_TIME)] == [moment.isoformat()]
