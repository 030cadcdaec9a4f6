"""Invented layouts. Each is a template, and the values of the documents that are made from it.

The first document is the one that is checked. A field's name starts with its type's letter.
"""

INVOICE = """Harrow Paper Ltd
14 Mill Lane, Leeds LS1 4AB

INVOICE

Bill to:
{t_customer}
{t_address}

Invoice no: {t_number}        Invoice date: {d_issued}
Your ref: {t_reference}        Due date: {d_due}

{rows}

Sub total      {n_net}
VAT 20%        {vat}
Total          {n_total}
Paid so far    0.00

Payment within 30 days to sort code 20-11-45.
"""
FORM = """WORKPLACE INCIDENT REPORT
Section A - Injured person
Name: {t_injured}
Phone: {t_phone}
Department: {department}
Supervisor: {boss}
Section B - Witness
Name: {t_witness}
Phone: {t_witness_phone}
Department: Stores
Section C - What happened
{t_story}
Days off work: {n_days}
Signed: {t_signed}   Date: {d_signed}
"""
LETTER = """Northgate Mutual Insurance
PO Box 88, Bristol

{d_written}

Dear {t_holder},

{body}

Yours sincerely,
{t_agent}
Customer Care
"""
BODY = (
    "Thank you for staying with us. Your policy {t_policy} covers the property at {t_property} "
    "and will renew on {d_renewal} at a yearly premium of £{n_premium}, compared with £{old} last "
    "year. If you do not want to renew, please tell us before that day."
)
STATEMENT = """Caldera Bank    Statement of account
Account holder\tAccount number\tPeriod ending
{t_holder}\t{t_account}\t{d_end}

Opening balance\tPaid in\tPaid out\tClosing balance
{n_opening}\t{paid_in}\t{paid_out}\t{n_closing}

Date\tDetails\tAmount\tBalance
{rows}

Deposits are protected up to the legal limit.
"""
GERMAN = """Brauer & Söhne GmbH · Hafenstraße 3 · 20457 Hamburg
{t_customer}

Rechnung Nr. {t_number} vom {d_issued}
Kunden-Nr. {t_account} Lieferdatum {d_delivered}
{rows}
Nettobetrag {n_net} EUR
zzgl. 19 % MwSt. {vat} EUR
Rechnungsbetrag {n_total} EUR
Zahlbar ohne Abzug innerhalb von 14 Tagen.
"""
ALERT = "Parcel {t_parcel} for {t_name} left our {t_depot} depot on {d_left}; weight {n_weight} kg."
JAPANESE = """請求書
株式会社さくら商事
請求番号：{t_number}
宛先：{t_customer}様
合計金額：{n_total}円
以上
"""
JSON = '{{"event": "shipped", "to": "{t_name}", "city": "{t_city}", "kg": {n_weight}, "by": "air"}}'
CSV = "kind,guest,nights,room,town\nbooking,{t_name},{n_nights},{room},{t_town}\n"


def _rows(count, line):
    return "\n".join(line.format(n=n, item=ITEMS[(n * count) % 7]) for n in range(10, 10 + count))


def _table(names, *documents):
    return [dict(zip(names.split(), each, strict=True)) for each in documents]


ITEMS = ["Copier paper", "Toner", "Ring binders large", "Tape", "Desk pads", "Ink", "Blue folders"]
LAYOUTS = {
    "invoice": (
        INVOICE,
        _table(
            "t_customer t_address t_number d_issued t_reference d_due n_net vat n_total rows",
            (
                "Okafor & Daughters",
                "3 High St\nYork YO1 7HH",
                "HP-1041",
                "3 March 2025",
                "PO 77",
                "2 April 2025",
                "100.00",
                "20.00",
                "120.00",
                _rows(2, "{item}   {n}   5.00"),
            ),
            (
                "Lindqvist Marine (UK) Ltd.",
                "Unit 9\nDock Road\nHull HU1 2AA",
                "HP-1102/B",
                "17 May 2025",
                "verbal",
                "16 June 2025",
                "1,250.00",
                "250.00",
                "1,500.00",
                _rows(9, "{item}   {n}   5.00"),
            ),
            (
                "Zed",
                "The Old Barn\nRipon HG4 1BN",
                "HP-998",
                "1 July 2025",
                "A/22-9",
                "31 July 2025",
                "-40.00",
                "-8.00",
                "-48.00",
                _rows(1, "{item}   {n}   5.00"),
            ),
        ),
    ),
    "form": (
        FORM,
        _table(
            "t_injured t_phone department boss t_witness t_witness_phone "
            "t_story n_days t_signed d_signed",
            (
                "Ana Ruiz",
                "0113 496 0001",
                "Packing",
                "Tom Hale",
                "Li Wei",
                "0113 496 0002",
                "Slipped on a wet floor.",
                "2",
                "T. Hale",
                "14 January 2025",
            ),
            (
                "Jean-Paul O'Neill",
                "+44 7700 900123",
                "Night shift",
                "Mo Khan",
                "Sara de Wit",
                "07700 900456",
                "A pallet fell from the top rack while it was being moved by the forklift and\n"
                "struck his left foot, although he was wearing safety boots at the time.",
                "11",
                "Mo Khan",
                "2 February 2025",
            ),
        ),
    ),
    "letter": (
        LETTER,
        _table(
            "d_written t_holder t_policy t_property d_renewal n_premium old t_agent",
            (
                "4 March 2025",
                "Mr Adeyemi",
                "HM-20931",
                "7 Elm Close",
                "1 April 2025",
                "312.40",
                "298.00",
                "Ruth Bell",
            ),
            (
                "19 September 2025",
                "Dr Featherstonehaugh",
                "HM-7",
                "Flat 2, 118 Upper Richmond Road West",
                "28 October 2025",
                "1,044.10",
                "990.75",
                "Kofi Mensah-Jones",
            ),
            (
                "9 May 2025",
                "Ms Wu",
                "BX-55120-A",
                "The Mill",
                "6 June 2025",
                "95.00",
                "99.00",
                "Ruth Bell",
            ),
        ),
    ),
    "statement": (
        STATEMENT,
        _table(
            "t_holder t_account d_end n_opening paid_in paid_out n_closing rows",
            (
                "Priya Nair",
                "40-22 118273",
                "31 January 2025",
                "500.00",
                "80.00",
                "30.00",
                "550.00",
                _rows(4, "{n} Jan\t{item}\t{n}.00\t4{n}.00"),
            ),
            (
                "Westbrook Rowing Club",
                "40-22 990012",
                "28 February 2025",
                "12,040.55",
                "",
                "9.00",
                "12,031.55",
                _rows(18, "{n} Feb\t{item}\t{n}.50\t9{n}.00"),
            ),
        ),
    ),
    "german": (
        GERMAN,
        _table(
            "t_customer t_number d_issued t_account d_delivered n_net vat n_total rows",
            (
                "Café Möwe",
                "2025-0113",
                "14.01.2025",
                "K 4471",
                "13.01.2025",
                "200,00",
                "38,00",
                "238,00",
                _rows(2, "{n} x {item} 4,00 {n},00"),
            ),
            (
                "Hotel am Alten Fischmarkt KG",
                "2025-0290",
                "03.02.2025",
                "K 18",
                "01.02.2025",
                "1.200,00",
                "228,00",
                "1.428,00",
                _rows(6, "{n} x {item} 4,00 {n},00"),
            ),
        ),
    ),
    "alert": (
        ALERT,
        _table(
            "t_parcel t_name t_depot d_left n_weight",
            ("JX4410", "Ida Berg", "Derby", "3 June 2025", "2.5"),
            ("QQ18-7", "Carlos de la Vega", "Milton Keynes", "21 June 2025", "14"),
        ),
    ),
    "json": (
        JSON,
        _table("t_name t_city n_weight", ("Ida Berg", "Oslo", "2"), ("Bo", "St. John's", "9.5")),
    ),
    "csv": (
        CSV,
        _table(
            "t_name n_nights room t_town",
            ("Ida Berg", "2", "101", "Oslo"),
            ("Bo", "14", "7", "New Delhi"),
        ),
    ),
    "japanese": (
        JAPANESE,
        _table(
            "t_number t_customer n_total",
            ("A-1001", "山田太郎", "12,800"),
            ("B-77", "佐々木工務店", "450"),
        ),
    ),
}
