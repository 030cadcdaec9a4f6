import datetime
import io
import json
import re
import zipfile

import docx
import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Font, PatternFill

from deg import limits
from deg.documents import Document, DocumentError, read_document


def saved(file):
    data = io.BytesIO()
    file.save(data)
    return data.getvalue()


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def typed(document):
    return [(document.text[start:end], value) for (start, end), value in document.typed_values]


ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
SCALED = '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0'


@pytest.mark.parametrize(
    ("value", "form", "shown", "meant"),
    [
        (0.1 + 0.2, "General", "0.3", 0.3),
        (-5, "General", "-5", -5),
        (1234.5, "#,##0.00", "1234.50", 1234.5),
        (1.25, "0.000", "1.250", 1.25),
        (0.5, "#.00", "0.50", 0.5),
        (0.5, ".00", "0.50", 0.5),
        (-2.675, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "-$2.68", -2.68),
        (12, "#,##0.00\\ [$€-407]", "12.00 €", 12),
        (7, "_-[$£-809]* #,##0.00_-;\\-[$£-809]* #,##0.00_-", "£7.00", 7),
        (-7, "_-[$£-809]* #,##0.00_-;\\-[$£-809]* #,##0.00_-", "-£7.00", -7),
        (0, ACCOUNTING, "$0.00", 0),
        (0, '#,##0;(#,##0);"-"', "0", 0),
        (0, '_-* #,##0\\ "€"_-;\\-* #,##0\\ "€"_-;_-* "-"\\ "€"_-;_-@_-', "0 €", 0),
        (0, "_(\\$* #,##0.00_);_(\\$* \\(#,##0.00\\);_(\\$* \\-??_);_(@_)", "$0.00", 0),
        (-3, ACCOUNTING, "-$3.00", -3),
        (-3, "0;[Red]0", "-3", -3),
        (-1200, '0.00" DR";0.00" CR"', "1200.00 CR", -1200),
        (-4, '0" kg";-0" kg"', "-4 kg", -4),
        (3, "+0;-0", "+3", 3),
        (0.175, "0.0%", "17.5%", 17.5),
        (0.2, "0%", "20%", 20),
        (20, '0"%"', "20%", 20),
        (1234567, '#,##0,"K"', "1235K", 1234567),
        (1250000, "0.0,,", "1.3", 1250000),
        (2500000, SCALED, "2.5M", 2500000),
        (2500, SCALED, "2.5K", 2500),
        (-25, SCALED, "-25", -25),
        (1, '"Yes";;"No"', "Yes", None),
        (0, '"Yes";;"No"', "No", None),
        (5, '0"; each"', "5; each", 5),
        (2.5, 'General" kg"', "2.5 kg", 2.5),
        (12, "@", "12", 12),
        (0.00004, "0.00E+00", "0.00004", 0.00004),
        (1.5, "# ?/?", "1.5", 1.5),
        (1.5, "# ?/8", "1.5", 1.5),
        (150000.5, r'"₹"##\,##\,##0.00', "₹150000.50", 150000.5),
        (-1234567, "# ##0;(# ##0)", "-1234567", -1234567),
        (123456, r'0\.0,"万"', "12.3万", 123456),
        (2025550143, "### ### ####", "202 555 0143", None),
        (501, "00000", "00501", 501),
        (2025550143, "[<=9999999]###-####;(###) ###-####", "(202) 555-0143", None),
        (12345678, "000\\-00\\-0000", "012-34-5678", None),
        (4000123412341234, "General", "4000123412341234", 4000123412341234),
        (datetime.datetime(2025, 4, 3), "dd/mm/yyyy", "2025-04-03", "2025-04-03"),
        (
            datetime.datetime(2025, 4, 3, 9, 30),
            "dd/mm/yyyy hh:mm",
            "2025-04-03 09:30:00",
            "2025-04-03T09:30:00",
        ),
        (datetime.time(5, 30), "h:mm", "05:30", "05:30:00"),
        (datetime.timedelta(hours=37, minutes=30), "[h]:mm:ss", "37:30:00", "PT37H30M0S"),
        (1e12, "dd/mm/yyyy", "1000000000000", 10**12),
        (True, "General", "TRUE", None),
        ("1.250", "General", "1.250", None),
    ],
)
def test_a_cell_shows_its_format_and_keeps_its_value(value, form, shown, meant):
    book = workbook(["Value", value])
    book.active["B1"].number_format = form
    document = read_document(saved(book))
    assert document.text == f"Value\t{shown}\n"
    assert typed(document) == ([] if meant is None else [(shown, meant)])


def rewritten(data, change):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return out.getvalue()


@pytest.mark.parametrize(
    ("number", "value", "shown"),
    [(31, 45750, "2025-04-03"), (57, 45750, "2025-04-03"), (32, 0.5, "12:00")],
)
def test_east_asian_built_in_formats_are_dates(number, value, shown):
    book = workbook([value])
    book.active["A1"].number_format = "0.00"
    data = rewritten(
        saved(book), lambda xml: xml.replace(b'numFmtId="2"', b'numFmtId="%d"' % number)
    )
    assert read_document(data).text == shown + "\n"


@pytest.mark.parametrize("kind", ["xlsx", "docx"])
def test_strict_open_xml(kind):
    file = workbook(["Total 5"]) if kind == "xlsx" else docx.Document()
    if kind == "docx":
        file.add_paragraph("Total 5")
    usual = rb"schemas.openxmlformats.org/(\w+ml|officeDocument)/2006/"
    data = rewritten(saved(file), lambda xml: re.sub(usual, rb"purl.oclc.org/ooxml/\1/", xml))
    assert read_document(data).text == "Total 5\n"


def test_typed_values_are_placed_across_sheets_and_stored():
    book = workbook(["Room 5\nupstairs", 5], [1, "5", 2.5])
    book.create_sheet("2").append([2, datetime.date(2025, 4, 3)])
    document = read_document(saved(book))
    assert typed(document) == [("5", 5), ("1", 1), ("2.5", 2.5), ("2", 2), ("2025-04-03",) * 2]
    assert document.typed_values[0][0][0] == document.text.index("\t5") + 1
    stored = json.loads(json.dumps(document.to_dict()))
    assert Document.from_dict(stored) == document
    del stored["typed_values"]
    assert Document.from_dict(stored).text == document.text


def test_hidden_rows_and_columns():
    book = workbook(["Old", 1, 2, 980], ["Total", 3, 4, 1240], ["Flat", 5, 6, 7], [None, "Merged"])
    book.active.row_dimensions[1].hidden = True
    book.active.row_dimensions[3].height = 77
    book.active.column_dimensions.group("B", "C", hidden=True)
    book.active.merge_cells("B4:D4")
    data = rewritten(saved(book), lambda xml: xml.replace(b'ht="77"', b'ht="0"'))
    document = read_document(data, name="a.xlsx")
    assert (document.text, typed(document)) == ("Total\t1240\n\tMerged\n", [("1240", 1240)])
    assert document.notes == ("a.xlsx was read without its hidden rows and hidden columns.",)


def test_struck_and_invisible_cells():
    book = workbook(["Price", 900, 1, 2, "secret", "Head", 950])
    sheet = book.active
    sheet["B1"].font = Font(strike=True)
    sheet["C1"].font = sheet["F1"].font = Font(color="FFFFFF")
    sheet["F1"].fill = PatternFill("solid", "003366")
    sheet["D1"].number_format = sheet["E1"].number_format = ";;;"
    document = read_document(saved(book))
    assert document.text == "Price\tHead\t950\n"
    assert "struck-out text and hidden text" in document.notes[0]
    dark = CellIsRule("equal", ["1"], fill=PatternFill("solid", bgColor="003366"))
    sheet.conditional_formatting.add("C1", dark)
    assert read_document(saved(book)).text == "Price\t1\tHead\t950\n"


def test_rich_text():
    old, raised = InlineFont(strike=True), InlineFont(vertAlign="superscript")
    cell = CellRichText(TextBlock(old, "80 "), "85 m", TextBlock(raised, "2"))
    assert read_document(saved(workbook([cell]))).text == "85 m²\n"


def test_excel_sheets():
    book = openpyxl.Workbook()
    for row in (
        [],
        [None, "Item", None, "Sum"],
        [],
        [None, "Pens", None, 9],
        [None, "All", None, "=D4"],
    ):
        book.active.append(row)
    book.create_sheet("Terms")["C9"] = "Net 30"
    hidden = book.create_sheet("Old")
    hidden["A1"], hidden.sheet_state = "stale", "hidden"
    document = read_document(saved(book), name="a.xlsx")
    assert document.text == "Sheet\nItem\tSum\nPens\t9\nAll\n\nTerms\nNet 30\n"
    assert "hidden sheet “Old”" in document.notes[0]
    assert "never calculated" in document.notes[1]


@pytest.mark.parametrize("limit", ["MAX_UNPACKED_BYTES", "MAX_CELLS", "MAX_CONTEXT"])
def test_limits(monkeypatch, limit):
    book = openpyxl.Workbook()
    book.active.append(range(20))
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(DocumentError, match="limit"):
        read_document(saved(book))
