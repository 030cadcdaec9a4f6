from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

from deg.parsers.parsed_value import Conventions, Form
from deg.parsers.scanner import Scanner


def scan(text, **conventions):
    return Scanner(text, Conventions(**conventions)).scan(Form.NUMBER)


def found(text, fragment=False, **conventions):
    readings = scan(text, **conventions)
    return [(text[slice(*r.span)], r.value) for r in readings if r.fragment == fragment]


@pytest.mark.parametrize(
    ("text", "span", "value"),
    [
        ("$1,234.50", "1,234.50", 1234.5),
        ("1.234,50 €", "1.234,50", 1234.5),
        ("1 234,50 EUR", "1 234,50", 1234.5),
        ("1\u202f234\u202f567", "1\u202f234\u202f567", 1234567),
        ("CHF 1’234.50", "1’234.50", 1234.5),
        ("₹1,23,456.00", "1,23,456.00", 123456),
        ("Rp.15.910", "15.910", 15910),
        ("USD45", "45", 45),
        ("45,- €", "45", 45),
        ("(312.50)", "(312.50)", -312.5),
        ("($312.50)", "($312.50)", -312.5),
        ("a deposit ($312.50) is held", "312.50", 312.5),
        ("founded (1998)", "1998", 1998),
        ("−45.10", "−45.10", -45.1),
        ("-$45.10", "-$45.10", -45.1),
        ("$-45.10", "-45.10", -45.1),
        ("45.10-", "45.10-", -45.1),
        ("气温-5度", "-5", -5),
        ("$24M", "24M", 24_000_000),
        ("750k", "750k", 750_000),
        ("24 K-cups", "24", 24),
        ("3 K.Smith", "3", 3),
        ("3.2 billion dollars", "3.2 billion", 3_200_000_000),
        ("2,5 Mio. €", "2,5 Mio", 2_500_000),
        ("3万円", "3万", 30_000),
        ("7.5%", "7.5", 7.5),
        (".75", ".75", 0.75),
        ("1.5e-3", "1.5e-3", 0.0015),
        ("1 1/2 cups", "1 1/2", 1.5),
        ("1½ cups", "1½", 1.5),
        ("¾ cup", "¾", 0.75),
        ("2/3 cup", "2/3", 0.6667),
        ("1/32 in", "1/32", 0.03125),
        ("twenty-three", "twenty-three", 23),
        ("Twenty-First", "Twenty-First", 21),
        ("3rd", "3", 3),
        ("two thousand, one hundred and five", "two thousand, one hundred and five", 2105),
        ("a hundred", "a hundred", 100),
        ("two and a half", "two and a half", 2.5),
        ("half a million", "half a million", 500_000),
        ("two dozen", "two dozen", 24),
        ("three point one four", "three point one four", 3.14),
        ("thirty (30) days", "thirty (30)", 30),
        ("１２０", "１２０", 120),
        ("١٢٣٫٥", "١٢٣٫٥", 123.5),
        ("12kg", "12", 12),
        ("合計1,200円", "1,200", 1200),
        ("a 30-day trial", "30", 30),
    ],
)
def test_one_number(text, span, value):
    [(written, number)] = found(f"Value: {text}\nStatus: open")
    assert (written, number, type(number)) == (span, value, type(value))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("10-20 people", [10, 20]),
        ("-2.25/-0.75", [-2.25, -0.75]),
        ("10 – 20 people", [10, 20]),
        ("$10.50-$12.75", [10.5, 12.75]),
        ("$10-15 million", [10_000_000, 15_000_000]),
        ("85p each", [85, 0.85]),
        ("codes 3118,5502", [3118, 5502]),
        ("a 5m cable", [5, 5_000_000]),
        ("Bolts 2 450.00", [2, 2450, 450]),
        ("bolt,3,12.50,100,x", [3, 12.5, 100]),
        ("bolt,3,250,x", [3, 250]),
        ("Pump,Sent,Held\nP1,777,864\n2,120,330", [777, 864, 2, 120, 330]),
        ("id,sent\r\n1,777\r\n2,5\r\n", [1, 777, 2, 5]),
        ('Part,Qty,Price\nLathe,2,"1,250"', [2, 1250]),
        ("Main St,Leeds\nRice 12,000\nTea Rp 5,000", [12000, 5000]),
        ("Rent,monthly\n1,250", [1250]),
        ("[1,2,3]", [1, 2, 3]),
        ("P(3,4)", [3, 4]),
        ('{"a": [1, -2.5], "b": "x\\n7"}', [1, -2.5, 7]),
        ("It took 2.42 hours", [2.42]),
    ],
)
def test_several_numbers(text, values):
    assert [value for _, value in found(text)] == values


@pytest.mark.parametrize(
    ("text", "piece"),
    [
        ("BP 148/92", 148),
        ("BP 148/92", 92),
        ("5 May 2025", 2025),
        ("1X Tea", 1),
        ("id=7", 7),
        ("INV-204", 204),
        ("Discount -5.00", 5),
        ("12 500", 500),
        ("$24 million", 24),
    ],
)
def test_pieces_of_tokens_are_fragments(text, piece):
    assert piece in [value for _, value in found(text, fragment=True)]
    assert piece not in [value for _, value in found(text)]


@pytest.mark.parametrize("text", ["2.5m x 1.5m", "1.5m by 2.5m", "2.5m long and 1.5m wide"])
def test_metres_in_a_measurement_are_not_millions(text):
    assert {value for _, value in found(text)} == {1.5, 2.5}


@pytest.mark.parametrize(
    ("others", "value"),
    [
        ("Price 12.50", 1.25),
        ("Price 12,50", 1250),
        ("Sum 1,000,000", 1.25),
        ("Version 2.5, v1.2 on 25.03.2025 at 9.30 am", 1250),
        ("2.1 Scope", 1250),
        ("Rice 35.000 Tea 7.500 Tax 10.00%", 1250),
    ],
)
def test_the_documents_habit_settles_an_ambiguous_number(others, value):
    assert scan(f"{others}\nWeight: 1.250")[-1].value == value


def test_the_option_beats_the_habit():
    assert scan("Price 12.50 Weight 1,250", decimal_mark=",")[-1].value == 1.25


@given(
    st.integers(-(10**13), 10**13),
    st.sampled_from(["en_US", "de_DE", "fr_FR", "en_IN", "sv_SE", "pt_BR"]),
)
def test_cldr_formatted_amounts_read_back(cents, locale):
    amount = Decimal(cents) / 100
    pattern = "#,##,##0.00" if locale == "en_IN" else "#,##0.00"
    written = format_decimal(amount, pattern, locale=locale)
    assert (written, float(amount)) in found(f"Total: {written}\n")


@pytest.mark.parametrize("row", ["Gifts\t52\t(34)", "Gifts   (34)   52", "| Gifts | 52 | (34) |"])
def test_a_bracketed_cell_among_figures_is_negative(row):
    assert ("(34)", -34) in found(f"{row}\nEnd")


@pytest.mark.parametrize("line", ["Ann Lee  (34)", "Room 52 (34)", "52  (34) chairs"])
def test_other_bracketed_integers_are_not(line):
    assert ("34", 34) in found(f"{line}\nEnd")
