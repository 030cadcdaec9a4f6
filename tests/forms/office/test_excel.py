import io
from collections import Counter
from datetime import date, datetime, time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Border, Font, Protection, Side
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table, TableColumn, TableFormula

from deg.forms import FormError, holds_many_records, is_blank_form, read_form, write_form

from .responses import filled, response_with, types_in
from .templates import ledger, order, parts_of, saved, validate, with_replaced, workbook, zipped

SHEET = "xl/worksheets/sheet1.xml"
INVOICE = {
    **{"invoice_number": "A-3", "vendor": "Cedar", "date": "2026-03-04", "net": 10.5},
    **{"vat_rate": 7, "category": "Rent", "paid": True},
}


@pytest.fixture(params=["openpyxl", "LibreOffice"])
def saved_by(request):
    def read(make):
        fixture = Path(__file__).with_name(f"libreoffice-{make.__name__}.xlsx")
        return make() if request.param == "openpyxl" else fixture.read_bytes()

    return read


def opened(data):
    return load_workbook(io.BytesIO(data))


def rows_in(data):
    return [list(row) for row in opened(data).active.values]


def test_a_header_row_gives_typed_fields_without_the_calculated_ones(saved_by):
    assert types_in(saved_by(ledger)) == {
        **{"invoice_number": "string", "vendor": "string", "date": "date", "net": "number"},
        **{"vat_rate": "number", "category": ["Tools", "Travel", "Rent"], "paid": "boolean"},
    }
    assert holds_many_records(read_form(saved_by(ledger), "a").schema)


def test_rows_are_appended_and_what_refers_to_the_list_grows(saved_by):
    blank = saved_by(ledger)
    result = filled(blank, INVOICE, INVOICE | {"invoice_number": "A-4"}).data
    book = opened(result)
    sheet, summary = book.worksheets
    assert rows_in(result)[:5] == rows_in(blank)
    expected = ["A-4", "Cedar", datetime(2026, 3, 4), 10.5, 0.07, "=D7*(1+E7)", "Rent", "Y"]
    assert rows_in(result)[6] == expected
    assert [cell._style for cell in sheet[7]] == [cell._style for cell in sheet[5]]
    assert sheet.tables["Invoices"].ref == sheet.tables["Invoices"].autoFilter.ref == "A3:H7"
    assert str(sheet.data_validations.dataValidation[0].sqref) == "G4:G7"
    assert [summary["B1"].value, summary["B2"].value] == [
        "=SUM('Our invoices'!D4:D7)",
        "='Our invoices'!D4",
    ]
    assert b"$D$4:$D$7" in parts_of(result)["xl/charts/chart1.xml"]
    assert opened(result).calculation.fullCalcOnLoad


def test_only_the_stored_results_that_may_have_changed_are_dropped():
    blank = Path(__file__).with_name("libreoffice-ledger.xlsx").read_bytes()
    sheet, summary = load_workbook(io.BytesIO(filled(blank, INVOICE).data), data_only=True)
    assert [cell.value for cell in sheet["F"][3:]] == [120, 1500.6, None]
    assert (summary["B1"].value, summary["B2"].value) == (None, 100)
    blank = Path(__file__).with_name("libreoffice-order.xlsx").read_bytes()
    result = filled(blank, {"line_items": [{"quantity": 2}]}).data
    (sheet,) = load_workbook(io.BytesIO(result), data_only=True)
    assert [cell.value for cell in sheet["E"][6:11]] == [None, 0, None, None, None]


@pytest.mark.parametrize("is_table", [False, True])
def test_a_second_list_below_is_moved_and_not_joined(is_table):
    book = workbook(["Name", "Town", "Fee"], ["Ann", "York", 1], [], ["Code", "Rate"], ["A", 2])
    for cell in book.active[4]:
        cell.font = Font(bold=not is_table)
    for name, place in {"Fees": "A1:C2", "Rates": "A4:B5"}.items() if is_table else ():
        book.active.add_table(Table(displayName=name, ref=place))
    result = filled(saved(book), {"name": "Bo"}).data
    assert [row[0] for row in rows_in(result)] == ["Name", "Ann", "Bo", None, "Code", "A"]
    assert [each.ref for each in opened(result).active.tables.values()] == [
        "A1:C3",
        "A5:B6",
    ] * is_table


def test_parts_that_openpyxl_would_lose_are_kept():
    extra = {"xl/vbaProject.bin": b"\0macros", "xl/slicers/slicer1.xml": b"<slicers/>"}
    plain, macros = (
        "openxmlformats-officedocument.spreadsheetml.sheet",
        "ms-excel.sheet.macroEnabled",
    )
    blank = with_replaced(zipped(parts_of(ledger()) | extra), "[Content_Types].xml", plain, macros)
    result = filled(blank, INVOICE)
    assert extra.items() <= parts_of(result.data).items()
    assert parts_of(result.data).keys() == parts_of(blank).keys()
    assert result.suffix == ".xlsm"


def test_no_row_is_appended_twice():
    once = filled(ledger(), INVOICE, INVOICE)
    again = filled(once.data, INVOICE | {"vendor": "CEDAR "})
    assert len(rows_in(once.data)) == len(rows_in(again.data)) == 6
    assert [(remark.record, "row 6" in remark.reason) for remark in once.misfits] == [(1, True)]
    assert len(again.misfits) == 1


def test_a_row_that_was_corrected_after_review_is_still_known():
    corrected = filled(ledger(), INVOICE | {"net": 99}).data
    assert len(rows_in(filled(corrected, INVOICE, doubtful=["/net"]).data)) == 6


def test_records_that_differ_only_in_doubtful_values_are_two_rows():
    other = INVOICE | {"invoice_number": "A-4"}
    assert len(rows_in(filled(ledger(), INVOICE, other, doubtful=["/invoice_number"]).data)) == 7
    first = filled(ledger(), INVOICE).data
    assert len(rows_in(filled(first, other, doubtful=["/invoice_number"]).data)) == 7


def test_a_record_with_no_value_gets_no_row():
    result = filled(ledger(), {"vendor": "Cedar"}, INVOICE, doubtful=["/vendor"])
    assert [row[0] for row in rows_in(result.data)[5:]] == ["A-3"]
    assert [remark.record for remark in result.misfits] == [0]


@pytest.mark.parametrize("text", ["=1+1", "@SUM(A1)", "+44 20", "#N/A", "007", "<a>&", "椅子"])
def test_text_stays_text(text):
    cell = opened(filled(saved(workbook(["Name", "Town"])), {"name": text}).data).active["A2"]
    assert (cell.value, cell.data_type) == (text, "s")
    assert cell.quotePrefix == (text[0] in "=@+")


def test_labelled_cells_and_items_push_the_totals_down(saved_by):
    blank = saved_by(order)
    assert types_in(blank) == {
        **{"supplier": "string", "order_date": "date", "order_number": "string"},
        **{"urgent": "boolean", "shipping": "number", "contact": "string"},
        "line_items": [{"description": "string", "quantity": "number", "unit_price": "number"}],
    }
    values = {"supplier": "Acme", "order_date": "2026-03-04", "urgent": False, "contact": "Bo"}
    items = [{"description": "Nail", "quantity": 2, "unit_price": 1.5}] * 4
    result = filled(blank, values | {"shipping": 5, "line_items": items}).data
    rows, sheet = rows_in(result), opened(result).active
    assert rows[2] == ["Supplier:", "Acme", None, "Order date:", datetime(2026, 3, 4)]
    assert rows[9] == [4, "Nail", 2, 1.5, "=C10*D10"]
    assert [row[4] for row in rows[10:13]] == ["=SUM(E7:E10)", 5, "=E11+E12"]
    assert (rows[3][4], rows[14][:2]) == ("No", ["Contact", "Bo"])
    assert {each.coord for each in sheet.merged_cells.ranges} == {"A1:E1", "B15:D15"}
    assert sheet["B10"].border.left.style == "thin"
    with pytest.raises(FormError, match="one record"):
        filled(blank, values, values)


def test_a_tables_totals_row_and_all_below_it_move():
    book = workbook(
        ["Name", "Fee", "So far", "Share"],
        ["Ann", 1, "=SUM($B$2:B2)", "=B2/SUM($B$2:$B$3)"],
        ["Bo", 2, "=SUM($B$2:B3)", "=B3/SUM($B$2:$B$3)"],
        ["Total", "=SUBTOTAL(109,Fees[Fee])"],
        [],
        ['=B4&" B4 "&LOG10(B4)&Other!B4'],
    )
    sheet = book.active
    sheet.add_table(Table(displayName="Fees", ref="A1:D4", totalsRowCount=1))
    sheet.conditional_formatting.add("B2:B3", CellIsRule(operator=">", formula=["$B$4"]))
    sheet.print_area = "A1:D6"
    book.create_sheet("Other")["B4"] = "=Sheet!B4+B5"
    book.defined_names["Due"] = DefinedName("Due", attr_text="Sheet!$B$4")
    result = filled(saved(book), {"name": "Cy", "fee": 3}).data
    book, rows = opened(result), rows_in(result)
    assert rows[2][2:] == ["=SUM($B$2:B3)", "=B3/SUM($B$2:$B$4)"]
    assert rows[3] == ["Cy", 3, "=SUM($B$2:B4)", "=B4/SUM($B$2:$B$4)"]
    assert (rows[4][0], rows[6][0]) == ("Total", '=B5&" B4 "&LOG10(B5)&Other!B4')
    assert book["Other"]["B4"].value == "=Sheet!B5+B5"
    assert book.defined_names["Due"].attr_text == "Sheet!$B$5"
    assert (book.active.tables["Fees"].ref, book.active.print_area) == (
        "A1:D5",
        "'Sheet'!$A$1:$D$7",
    )
    (rule,) = book.active.conditional_formatting
    assert (str(rule.sqref), rule.rules[0].formula) == ("B2:B4", ["$B$5"])


def test_an_array_formula_is_continued():
    blank = saved(workbook(["Name", "Fee", "Twice"], ["Ann", 1, ArrayFormula("C2", "=B2*{2}")]))
    formula = rows_in(filled(blank, {"name": "Bo"}).data)[2][2]
    assert (formula.ref, formula.text) == ("C3", "=B3*{2}")


def test_an_empty_table_gives_its_rows_the_calculated_column():
    book, twice = workbook(["Name", "Fee", "Twice"]), "Fees[[#This Row],[Fee]]*2"
    columns = [TableColumn(n, name=name) for n, name in enumerate(["Name", "Fee", "Twice"], 1)]
    columns[2].calculatedColumnFormula = TableFormula(attr_text=twice)
    book.active.add_table(Table(displayName="Fees", ref="A1:C2", tableColumns=columns))
    result = filled(saved(book), {"name": "Ann", "fee": 1}, {"name": "Bo", "fee": 2}).data
    assert rows_in(result)[1:] == [["Ann", 1, f"={twice}"], ["Bo", 2, f"={twice}"]]
    assert opened(result).active.tables["Fees"].ref == "A1:C3"


def test_formulas_that_excel_filled_down_are_continued():
    blank = saved(workbook(["Name", "Fee", "Twice"], ["Ann", 1, "=B2*2"], ["Bo", 2, "=B3*2"]))
    blank = with_replaced(blank, SHEET, "<f>B2*2", '<f t="shared" si="0" ref="C2:C3">B2*2')
    blank = with_replaced(blank, SHEET, "<f>B3*2</f>", '<f t="shared" si="0"/>')
    rows = rows_in(filled(blank, {"name": "Cy", "fee": 3}).data)
    assert [row[2] for row in rows[1:]] == ["=B2*2", "=B3*2", "=B4*2"]


@pytest.mark.parametrize(
    ("below", "number"),
    [
        ([], 2),
        ([["Ann", "York", 1], [], ["Bo", "Bath", 2]], 5),
        ([["Ann", "York", 1], [], ["March"], ["Bo", "Bath", 2]], 6),
        ([["Ann", "York", 1], ["Total Gas", "Bath", 2]], 4),
        ([["Ann", "York", 1], ["Total Gas", None, 2], ["Bo", "Bath", 2]], 5),
        ([["Ann", "York", 1], [None, None, "=SUM(C2:C2)"]], 3),
        ([["Ann", "York", 1], ["Total", None, 1]], 3),
        ([["Ann", "York", 1], [], ["Prices include tax."]], 3),
        ([["Ann", "York", 1], [], [], ["Total", None, "=SUM(C2:C4)"]], 3),
        ([["Total", None, 0]], 2),
    ],
)
def test_a_row_goes_after_the_last_record_and_overwrites_nothing(below, number):
    blank = saved(workbook(["Name", "Town", "Fee"], *below))
    rows = rows_in(filled(blank, {"name": "Cy", "town": "Ely", "fee": 3}).data)
    assert rows.pop(number - 1) == ["Cy", "Ely", 3]
    assert [row[:2] for row in rows if any(row)] == [row[:2] for row in rows_in(blank) if any(row)]


@pytest.mark.parametrize(
    ("rows", "places"),
    [
        ([["Name"], ["Town"], ["Job"]], {"name": "B1", "town": "B2", "job": "B3"}),
        ([["Application"], [], ["Name"], ["Town"]], {"name": "B3", "town": "B4"}),
        ([["Name:", None, "Town:"], ["Firm:", "Acme"]], {"name": "B1", "town": "D1"}),
        ([["Field", "Value"], ["Name"], ["Town"]], {"name": "B2", "town": "B3"}),
        ([["Firm", "Acme"], ["Name"], ["Town"]], {"name": "B2", "town": "B3"}),
        (
            [["Name"], ["Town"], ["Job"], ["Firm", "Acme"]],
            {"name": "B1", "town": "B2", "job": "B3"},
        ),
        ([["To", "{{client_name}}"], ["Town:"]], {"client_name": "B1", "town": "B2"}),
        (
            [["Place", "Home", "Work"], ["Town"], ["Road"]],
            {"town_home": "B2", "town_work": "C2", "road_home": "B3", "road_work": "C3"},
        ),
    ],
)
def test_labelled_cells(rows, places):
    blank = saved(workbook(*rows))
    assert list(types_in(blank)) == list(places)
    sheet = opened(filled(blank, places).data).active
    assert [sheet[place].value for place in places.values()] == list(places.values())


CELLS = st.sampled_from([None, None, None, "Name", "Town", "Job:", "Total", "No.", 1, 2.5, "=A1"])


@given(st.lists(st.lists(CELLS, max_size=4), max_size=7))
def test_whatever_the_layout_no_cell_is_lost(rows):
    blank = saved(workbook(*rows))
    try:
        types = types_in(blank)
    except FormError as error:
        assert "neither a header row" in str(error)
        return
    values = {
        name: [dict.fromkeys(kind[0], "new")] * 3 if isinstance(kind, list) else "new"
        for name, kind in types.items()
    }
    before, after = (
        Counter(value for row in rows_in(data) for value in row if value and str(value)[0] != "=")
        for data in (blank, filled(blank, values).data)
    )
    assert not before - after
    assert after["new"] >= len(values)


def test_a_boxed_cell_under_a_label_is_its_own():
    book = workbook(["Name", "Town", "Job"], [], [], ["Phone:"])
    for cell in book.active[2]:
        cell.border = Border(bottom=Side(style="thin"))
    book.active["A1"].font = Font(bold=True)
    rows = rows_in(filled(saved(book), {"name": "a", "town": "b", "job": "c", "phone": "d"}).data)
    assert (rows[1], rows[3][1]) == (["a", "b", "c"], "d")


def test_formats_and_rules_give_types_and_limits():
    book = workbook(["Start", "Units", "Zip", "Size", "Code", "Due date"])
    book.epoch, sheet = CALENDAR_MAC_1904, book.active
    sheet["A2"].number_format, sheet["C2"].number_format = "h:mm", "00000"
    validate(sheet, "B2:B9", type="whole", formula1="1", formula2="5")
    validate(sheet, "D2:D9", type="list", formula1='"S,M"')
    validate(sheet, "E2:E9", type="textLength", operator="lessThanOrEqual", formula1="3")
    blank = saved(book)
    kinds = ["time", "integer", "string", ["S", "M"], "string", "date"]
    assert list(types_in(blank).values()) == kinds
    values = {"start": "09:30:00Z", "units": 6, "zip": "01234", "size": "XL", "code": "ABCD"}
    result = filled(blank, values | {"due_date": "2026-03-04"})
    assert rows_in(result.data)[1] == [time(9, 30), None, "01234", None, None, datetime(2026, 3, 4)]
    assert [remark.text for remark in result.misfits] == ["6", "XL", "ABCD"]
    assert opened(result.data).active.column_dimensions["F"].width > len("2026-03-04")


@pytest.mark.filterwarnings("ignore:Data Validation extension")
def test_a_list_on_another_sheet_as_excel_stores_it():
    book = workbook(["Name", "Size"], ["Ann", "S"])
    book.create_sheet("Lists").append(["S", "M"])
    rule = (
        '<extLst><ext uri="{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}" xmlns:x14="urn:x14" '
        'xmlns:xm="urn:xm"><x14:dataValidations><x14:dataValidation type="list"><x14:formula1>'
        "<xm:f>Lists!$A$1:$B$1</xm:f></x14:formula1><xm:sqref>B2</xm:sqref></x14:dataValidation>"
        "</x14:dataValidations></ext></extLst></worksheet>"
    )
    blank = with_replaced(saved(book), SHEET, "</worksheet>", rule)
    assert types_in(blank)["size"] == ["S", "M"]
    assert b"sqref>B2:B3<" in parts_of(filled(blank, {"name": "Bo"}).data)[SHEET]


def test_a_schema_outlives_new_columns_but_not_moved_cells():
    schema = read_form(saved(workbook(["Name", "Town"])), "a").schema
    response = response_with({"name": "Ann", "town": "York"})
    result = write_form(saved(workbook(["Town", "Job", "Name"])), schema, [response])
    assert rows_in(result.data)[1] == ["York", None, "Ann"]
    schema = read_form(saved(workbook(["Name:"], ["Town:"])), "a").schema
    with pytest.raises(FormError, match="/name is linked to"):
        write_form(saved(workbook(["Town:"], ["Name:"])), schema, [response])


def test_a_protected_sheet_offers_only_its_unlocked_cells():
    book = workbook(["Name:"], ["Town:"])
    book.active.protection.sheet = True
    with pytest.raises(FormError, match="locked"):
        read_form(saved(book), "a.xlsx")
    book.active["B2"].protection = Protection(locked=False)
    assert list(types_in(saved(book))) == ["town"]


def test_a_blank_form_is_told_from_a_source():
    source = workbook(["Name:", "Ann"], ["Born:", date(1990, 1, 2)], ["Town:"])
    forms = (order(), saved(workbook(["Name", "Town"])), ledger(), saved(source))
    assert [is_blank_form(data, "a.xlsx") for data in forms] == [True, True, False, False]
