"""Ambiguous text is settled by the options, the document or the field, or is a guess."""

import pytest

from deg.parsers.hints import field_hints
from deg.parsers.language import language_of
from deg.parsers.parsed_value import Conventions, DateOrder, Form
from deg.parsers.scanner import Scanner


def read(marked, form, field="", **conventions):
    """The reading that takes in the place marked by ‸."""
    text, at = marked.replace("‸", ""), marked.index("‸")
    scanner = Scanner(text, Conventions(**conventions))
    readings = scanner.within((0, len(text)), Form(form), field_hints(field))
    here = [r for r in readings if r.span[0] <= at < r.span[1] and not r.fragment]
    return max(here, key=lambda reading: reading.span[1] - reading.span[0])


OWED = "Amount owed; negative if in credit"

SETTLED = {
    "number": [
        ("Interest rate: ‸6.125%", "", 6.125),
        ("Loan: $‸250,000\nRate: 6.125%", "", 250000),
        ("Gallons: ‸12.345\nPrice per gallon: $3.459", "", 12.345),
        ("Diesel €‸1,659/l", "", 1.659),
        ("Literpreis: 1,759 EUR\nMenge: ‸32,150 l", "", 32.15),
        ("Total: KWD ‸12.500", "", 12.5),
        ("Total: Rp ‸12.500", "", 12500),
        ("Lat: ‸48.858", "", 48.858),
        ("EUR/USD ‸1.080", "exchange_rate", 1.08),
        ("Rechnung\nGewicht: ‸1,250 kg\nVielen Dank für Ihren Einkauf.", "", 1.25),
        ("Poids net : ‸2,375 kg\nMerci de votre commande", "", 2.375),
        ("Rechnung\nGesamtbetrag: ‸1.250 €\nArtikel: USB 3.0 Kabel, 1.5 m", "", 1250),
        ("Salary: ‸48,500", "", 48500),
        ("Tea 35.000\nTotal ‸60.000", "", 60000),
        ('{"weight": ‸1.250, "note": "12,50 €"}', "", 1.25),
        ('{"a": 1}\n{"weight": ‸1.250}', "", 1.25),
        ("Cells: ‸4.2×10³", "", 4200),
        ("Dose: ‸4.2 x 10⁻³", "", 0.0042),
        ("Staff: ‸240¹", "", 240),
        ("Price: $‸49⁹⁹", "", 49.99),
        ("Size ‸1¹/₂", "", 1.5),
        ("Umsatz: ‸4,8 Mio. €", "", 4_800_000),
        ("Revenue: $‸24 million", "revenue_in_millions", 24),
        ("Total ‸1250K", "thousands", 1_250_000),
        ("Milk\t£‸12.50\tB", "", 12.5),
        ("Milk £‸12.50 B", "", 12.5),
        ("Length: ‸5m", "", 5),
        ("Revenue: ‸5m", "", 5_000_000),
        ("Each ‸85p", "price in pounds", 0.85),
        ("Each ‸85p", "price in pence", 85),
        ("(in thousands)\nRevenue  ‸4,820", "Revenue in dollars", 4_820_000),
        ("(in thousands)\nRevenue  ‸4,820", "Revenue in thousands of dollars", 4820),
        ("(in thousands)\nRevenue  ‸4,820", "Revenue in millions", 4.82),
        ("(in thousands)\nRevenue  ‸4,820", "Revenue, as printed", 4820),
        ("(in thousands)\nLoss  ‸(4,820.5)", "loss_usd", -4_820_500),
        ("\t£'000\t£'000\nTurnover\t1,204\t‸990", "In pounds", 990_000),
        ("€ million    2025   2024\nAssets    ‸812   790", "In euros", 812_000_000),
        ("Revenue ‸4,820\nAll amounts in thousands of USD", "In dollars", 4_820_000),
        ("Region | Staff | Sales ($m)\nNorth | 12 | ‸4.5", "In dollars", 4_500_000),
        ("Region | Fees | Sales ($m)\nNorth | ‸12 | 4.5", "In dollars", 12),
        ("Revenue (£m): 12\nFee: ‸40", "In pounds", 40),
        ("In millions, except per share\nEarnings per share  ‸6.11", "In dollars", 6.11),
        ("Found in millions of homes. Fee: ‸500", "In dollars", 500),
        ("Balance: ‸1,200.00 CR", OWED, -1200),
        ("Balance: ‸1,200.00 DR", OWED, 1200),
        ("Balance: ‸1,200.00 DR", "Negative if overdrawn", -1200),
        ("Balance: ‸300.00 CR", "Negative if overdrawn", 300),
        ("Payment ‸390.00 CR", "payment_received", 390),
        ("CREDIT NOTE\nTotal: £‸1,200.00", OWED, -1200),
        ("CREDIT NOTE\nQuantity: ‸3", OWED, 3),
        ("Paid to ‸12 Dr Smith", "", 12),
        ("Limit: <‸0.5", "detection_limit", 0.5),
        ("<td>‸500</td>", "", 500),
        ("> ‸500 were sent", "", 500),
    ],
    "integer": [("Guests: ‸1.250", "", 1250)],
    "date": [
        ("From 25/03/2025 to ‸03/04/2025", "", "2025-04-03"),
        ("From 03/25/2025 to ‸03/04/2025", "", "2025-03-04"),
        ("Date (MM/DD/YYYY): ‸03/04/2026", "", "2026-03-04"),
        ("Shipped (YY/MM/DD): ‸26/03/14", "", "2026-03-14"),
        ("Rechnungsdatum: ‸03.04.2026", "", "2026-04-03"),
        ("Friday ‸03/04/2026", "", "2026-04-03"),
        ("Issued ‸03/04/2026, that is 3 April 2026", "", "2026-04-03"),
        ("Born ‸23/05/48\nSeen 25/03/2026", "", "1948-05-23"),
        ("Ann  ‸23/05/30\nSeen 25/03/2026", "date_of_birth", "1930-05-23"),
        ("DOB ‸14/02/24, age 102\nSeen 25/03/2026", "", "1924-02-14"),
        ("Dated 14 March 2026\nMaturity: ‸14-MAR-56", "", "2056-03-14"),
        ("Enlisted 2 June 1942\nLeft ‸14/03/43", "", "1943-03-14"),
        ("‸Dec 28 - Jan 3, 2026", "", "2025-12-28"),
        ("From 28 Dec 2025 to ‸3 Jan", "", "2026-01-03"),
        ("‸1 March - 30 November 2026", "", "2026-03-01"),
        ("1 Jan 2025 to 31 Dec 2025\n‸15 Jan  Fee", "", "2025-01-15"),
    ],
    "time": [
        ("The sunrise hike leaves at ‸5:30", "", "05:30:00Z"),
        ("Morning train\nDeparture: ‸5:30", "", "05:30:00Z"),
        ("Dinner tonight at ‸7:30", "", "19:30:00Z"),
        ("Table at ‸7:30", "dinner_time", "19:30:00Z"),
        ("Meeting at ‸3:30", "", "15:30:00Z"),
        ("Start ‸9:30, end 17:00", "", "09:30:00Z"),
        ("Dublin office, ‸10:00 IST", "", "10:00:00+01:00"),
        ("Shanghai, ‸10:00 CST", "", "10:00:00+08:00"),
        ("Date: Tue, 17 Mar 2026 09:00:00 +0100\n\nCall at ‸14:00", "", "14:00:00+01:00"),
    ],
    "duration": [
        ("Term: ‸6m", "", "P6M"),
        ("Cook ‸25m", "", "PT25M"),
        ("Age ‸2y 6m", "", "P2Y6M"),
        ("‸1h 30m", "", "PT1H30M"),
        ("5K finish time: ‸24:30", "", "PT24M30S"),
        ("Flight ‸2:30", "", "PT2H30M"),
        ("‸1:32.5", "", "PT1M32.5S"),
    ],
}

OPEN = {
    "number": [
        ("Total: ‸1.250", "", 1250, 1.25),
        ("Soup ‸29.091\nRice 23.636\nTotal of your order 52.727", "", 29091, 29.091),
        ("Weight: ‸1.250 kg", "", 1.25, 1250),
        ("Total: $‸1,250\nGracias por su compra en nuestra tienda", "", 1250, 1.25),
        ("Value ‸5m", "", 5_000_000, 5),
        ("Cells ‸10³", "", 1000, 10),
        ("WBC ‸6.2 x10^9/L", "", 6_200_000_000, 6.2),
        ("(in thousands)\nRevenue  ‸4,820", "revenue", 4820, 4_820_000),
        ("Balance: ‸1,200.00 CR", "balance", 1200, -1200),
        ("CREDIT NOTE\nTotal: £‸1,200.00", "total", 1200, -1200),
        ("Glucose: >‸500", "", None, 500),
        ("Lead<‸0.5", "", None, 0.5),
    ],
    "date": [
        ("25/03/2026, 03/25/2026 and ‸03/04/2026", "", None, "2026-04-03"),
        ("Sort code 20-11-45\nDate: ‸03/04/2026", "", None, "2026-04-03"),
        ("Seen 25/03/2026\nNoted ‸23/05/48", "", "2048-05-23", "1948-05-23"),
        ("Born ‸14/02/24\nSeen 25/03/2026", "", "2024-02-14", "1924-02-14"),
        ("Sent 20 Nov 2025. Due ‸15 March.", "", "2026-03-15", "2025-03-15"),
        ("Issued 14 March 2026\nExpires: ‸12/28", "", None, "2026-12-28"),
    ],
    "time": [
        ("Good morning, call me at ‸3:30", "", "15:30:00Z", "03:30:00Z"),
        ("Start: ‸9:30", "", "09:30:00Z", "21:30:00Z"),
        ("‸9am IST", "", "09:00:00+05:30", "09:00:00+01:00"),
        ("‸3pm ET", "", "15:00:00-05:00", "15:00:00-04:00"),
    ],
    "date-time": [("Dinner on 5 May 2025 at ‸7:30 IST", "", "2025-05-05T19:30:00+05:30", None)],
    "duration": [
        ("‸6m", "", "PT6M", "P6M"),
        ("Took ‸1:30", "", "PT1H30M", "PT1M30S"),
        ("‸ten business days", "", None, "P10D"),
        ("‸5 Werktage", "", None, "P5D"),
    ],
}


def rows(table):
    return [(form, *row) for form, found in table.items() for row in found]


@pytest.mark.parametrize(("form", "text", "field", "value"), rows(SETTLED))
def test_settled(form, text, field, value):
    reading = read(text, form, field)
    assert (reading.value, reading.doubt) == (value, None)


@pytest.mark.parametrize(("form", "text", "field", "value", "other"), rows(OPEN))
def test_what_stays_open_says_why_and_offers_the_other_reading(form, text, field, value, other):
    reading = read(text, form, field)
    assert reading.value == value
    assert reading.doubt in reading.notes
    assert other in reading.others or (other is None and reading.others)


def test_a_scale_is_support():
    text = "(in thousands)\nRevenue  4,820"
    [span] = read(text.replace("4,", "‸4,"), "number", "In dollars").support
    assert text[slice(*span)] == "in thousands"


def test_an_unrelated_date_lends_no_year():
    assert read("Established 3 June 1987\nParty: ‸14 July", "date").value is None


def test_a_document_that_contradicts_the_option_keeps_one_order_and_is_doubted():
    reading = read("From 25/03/2026 to ‸03/04/2026", "date", date_order=DateOrder.MDY)
    assert (reading.value, reading.others) == ("2026-04-03", ("2026-03-04",))
    assert "MDY" in reading.doubt


@pytest.mark.parametrize(
    ("text", "form", "held"),
    [
        ("1.250", "number", 1.25),
        ("1,235K", "number", 1234567),
        ("(5.00)", "number", -5),
        ("03/04/26", "date", "2026-04-03"),
        ("2:30", "duration", "PT2H30M"),
    ],
)
def test_a_typed_cell_is_never_guessed_at(text, form, held):
    cells = (((6, 6 + len(text)), held),)
    reading = read(f"Cell:\t‸{text}", form, decimal_mark=",", typed_values=cells)
    assert (reading.value, reading.doubt, reading.others) == (held, None, ())


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Patient: Giovanni Rossi\nDate: 03/04/2025", None),
        ("Prepared by: Ina Berg\nDue date: 03/04/2025", "en"),
        ("Zwischen Bingen und Bonn fließt der Rhein.", "de"),
        ("Арендатором квартиры является Ольга.", "ru"),
        ("12 345", None),
    ],
)
def test_language(text, language):
    assert language_of(text) == language
