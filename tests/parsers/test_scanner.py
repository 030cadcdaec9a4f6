import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from deg.parsers.parsed_value import Form
from deg.parsers.scanner import Scanner


@pytest.mark.parametrize(
    ("form", "text", "values"),
    [
        (Form.DURATION, "1 hour and 30 minutes", ["PT1H30M"]),
        (Form.DURATION, "1h30m, or 2h15", ["PT1H30M", "PT2H15M"]),
        (Form.DURATION, "1.5 hours", ["PT1H30M"]),
        (Form.DURATION, "half an hour", ["PT30M"]),
        (Form.DURATION, "an hour and a half", ["PT1H30M"]),
        (Form.DURATION, "thirty (30) calendar days", ["P30D"]),
        (Form.DURATION, "a 2-week trial", ["P2W"]),
        (Form.DURATION, "2 weeks 3 days", ["P17D"]),
        (Form.DURATION, "took 01:02:03", ["PT1H2M3S"]),
        (Form.DURATION, "P1Y2M3DT4H", ["P1Y2M3DT4H"]),
        (Form.BOOLEAN, "Paid: Yes. Late: no. Invoice No. 7", [True, False]),
        (Form.BOOLEAN, "☑ a ☐ b [x] c [ ] d", [True, False, True, False]),
        (Form.BOOLEAN, "Smoker: N\nAllergy: N/A", [False]),
        (Form.EMAIL, "<Ina.Berg+x@example.co.uk>.", ["Ina.Berg+x@example.co.uk"]),
        (Form.EMAIL, "'o'neil@example.com', 2@3.50", ["o'neil@example.com"]),
        (Form.EMAIL, "連絡はina@example.comまで", ["ina@example.com"]),
        (Form.EMAIL, "ina [at] example [dot] com", ["ina@example.com"]),
        (Form.URI, "(https://example.com/a?b=1).", ["https://example.com/a?b=1"]),
        (Form.URI, "[x](https://example.com/A_(b))", ["https://example.com/A_(b)"]),
        (Form.URI, "www.example.com/Shop, ina@example.com", ["https://www.example.com/Shop"]),
        (Form.URI, "https://example.com/é", ["https://example.com/%C3%A9"]),
        (Form.INTEGER, "3 at 2.50, 4.00 each", [3, 4]),
        (Form.STRING, "anything", []),
    ],
)
def test_scan(form, text, values):
    assert [reading.value for reading in Scanner(text).scan(form)] == values


@pytest.mark.parametrize(
    ("text", "form", "expected"),
    [
        (" £ 1,468.68 ", Form.NUMBER, ("1,468.68", 1468.68)),
        ("$24 million a year", Form.NUMBER, ("24 million", 24_000_000)),
        ("(312.50)", Form.NUMBER, ("(312.50)", -312.5)),
        ("12 nights", Form.INTEGER, ("12", 12)),
        ("1 1/2 cups", Form.INTEGER, None),
        ("5 or 6", Form.NUMBER, None),
        ("N/A", Form.DATE, None),
        ("Monday, 5 May 2025 14:30", Form.DATE, ("5 May 2025", "2025-05-05")),
        ("\u00a0000417\r\n", Form.STRING, ("000417", "000417")),
        ("Bryn\r\n   Terrace  3", Form.STRING, ("Bryn\r\n   Terrace  3", "Bryn Terrace  3")),
        (r"C:\new", Form.STRING, (r"C:\new", r"C:\new")),
        (" \n", Form.STRING, None),
    ],
)
def test_parse(text, form, expected):
    reading = Scanner(text).parse((0, len(text)), form)
    assert (reading and (text[slice(*reading.span)], reading.value)) == expected


def test_parse_never_cuts_a_number():
    assert Scanner("1234").parse((1, 4), Form.NUMBER) is None


@given(st.text('ab"\\/é😀 ').map(str.strip).filter(bool), st.booleans())
def test_json_escapes_are_decoded(value, ascii_only):
    text = json.dumps([value], ensure_ascii=ascii_only)
    assert Scanner(text).parse((2, len(text) - 2), Form.STRING).value == value


@pytest.mark.parametrize(
    ("text", "form", "readings"),
    [
        (r'{"price": "\u00a36.50", "count": 7}', Form.NUMBER, [(6.5, True), (7, False)]),
        (r"price=6.50\u20AC", Form.NUMBER, [(6.5, True)]),
        (r'["1\u202f234"]', Form.NUMBER, [(1, True), (234, True)]),
        (r'["ren\u00e9e@example.com"]', Form.EMAIL, [("e@example.com", True)]),
        (r'["https://example.com/?a\u0026b"]', Form.URI, [("https://example.com/?a&b", False)]),
    ],
)
def test_an_escape_gives_no_digits_and_makes_a_guess_of_what_it_touches(text, form, readings):
    assert [(each.value, bool(each.doubt)) for each in Scanner(text).scan(form)] == readings


PIECES = (
    "0 1 5 12 24 30 31 000 2025 9999 03 . , : / - − ( ) [ ] ' % $ @ + _ T Z h k m e pm noon May "
    "Feb of to half a one third hundred million days weeks ½ ٣ 年 月 日 時 十 元 CET ET P1D "
    'www. http:// x.com İ ß 😀 \ud800 \x00 \\n " 2025-03-04 14:30'
)
pieces = st.sampled_from([*PIECES.split(" "), *" " * 12, "\n", "\r\n"])
soup = st.lists(pieces, max_size=14).map("".join)


@settings(max_examples=400)
@given(soup | st.text())
def test_every_reading_is_well_formed(text):
    scanner = Scanner(text)
    for form in Form:
        readings = scanner.within((0, len(text)), form, frozenset())
        spans = [reading.span for reading in readings]
        assert spans == sorted(set(spans))
        for reading in readings:
            for start, end in (reading.span, *reading.support):
                assert 0 <= start < end <= len(text)
            assert scanner.parse(reading.span, form) == reading
            if reading.value is None:
                assert reading.notes
            elif form in (Form.DATE, Form.TIME, Form.DATE_TIME, Form.DURATION, Form.EMAIL):
                Draft202012Validator.FORMAT_CHECKER.check(reading.value, form.value)


@given(st.text("😀é字\u200f\r\n "))
def test_offsets_count_code_points(prefix):
    [reading] = Scanner(f"{prefix}\nDue 5 May 2025").scan(Form.DATE)
    assert reading.span == (len(prefix) + 5, len(prefix) + 15)
