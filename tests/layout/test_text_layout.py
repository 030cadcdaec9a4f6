import pytest
from hypothesis import given
from hypothesis import strategies as st

from deg.layout.text_layout import TextLayout
from deg.layout.view import INSERTED, readable, view_of
from deg.layout.words import split_name, stems

TABLES = {
    "gaps": "Part      Qty   Price\nBolt        4    0.20\nHex nut          0.05",
    "bars": "| Part | Qty | Price |\n|---|---|---|\n| Bolt | 4 | 0.20 |\n| Hex nut | | 0.05 |",
    "tabs": "Part\tQty\tPrice\r\nBolt\t4\t0.20\r\nHex nut\t\t0.05\r\n",
    "commas": 'Part,Qty,Price\nBolt,4,0.20\n"Hex nut",,0.05',
    "semicolons": "Part;Qty;Price\nBolt;4;0.20\nHex nut;;0.05",
    "drawn": "│ Part │ Qty │ Price │\n├──────┼───┼───┤\n│ Bolt │ 4 │ 0.20 │\n│ Hex nut │ │ 0.05 │",
    "double spacing": "Part      Qty   Price\n\nBolt        4    0.20\n\nHex nut          0.05",
}


@pytest.mark.parametrize("text", TABLES.values(), ids=TABLES)
def test_a_blank_cell_shifts_no_column(text):
    layout = TextLayout(text)
    cells = [(layout[cell.header.span], layout[cell.span]) for cell in layout.cells if cell.header]
    assert cells == [
        ("Part", "Bolt"),
        ("Qty", "4"),
        ("Price", "0.20"),
        ("Part", "Hex nut"),
        ("Price", "0.05"),
    ]


@pytest.mark.parametrize("mark", ",;|")
def test_two_columns_of_csv_are_a_table(mark):
    layout = TextLayout("Pump,Sent\nP1,777\nP2,12".replace(",", mark))
    cells = [(layout[cell.header.span], layout[cell.span]) for cell in layout.cells if cell.header]
    assert cells == [("Pump", "P1"), ("Sent", "777"), ("Pump", "P2"), ("Sent", "12")]


def test_a_table_goes_on_under_a_subheading():
    layout = TextLayout(
        "Part   Qty   Price\nBolt     4    0.20\n\nTools\nSaw      1    9.00\n\nPaid   by card"
    )
    assert [layout[cell.span] for cell in layout.columns[layout.cells[0]]] == ["Bolt", "Saw"]


def test_labels_beside_values_are_no_table():
    layout = TextLayout("Guest     Ada Lund\nRoom      12\nBoard     half")
    assert not any(cell.header for cell in layout.cells)


def headed(text):
    layout = TextLayout(text)
    return {layout[cell.span]: layout[cell.header.span] for cell in layout.cells if cell.header}


def test_each_line_of_boxes_takes_the_labels_just_above_it():
    text = "Vessel  Berth  Draught\nAlba  4  6.2\nPilot  Tugs  Tide\nR. Holm  2  ebb"
    assert headed(text) == {
        **{"Alba": "Vessel", "4": "Berth", "6.2": "Draught"},
        **{"R. Holm": "Pilot", "2": "Tugs", "ebb": "Tide"},
    }


@pytest.mark.parametrize(
    "text",
    [
        "KEEPER  Nora Vance  BREED  spaniel\nVET  Dr Amis  COLOUR  liver",
        "Built  1.6.88  Yard  Leith\nOwner  Marr Line  Flag  Malta",
        "Cover  ☑ Hull  ☐ Cargo  ☐ Crew\nBroker  Ames  Term  annual",
        "Depth:  40 m    Casing:  steel\nYield:  3 l/s   Pump:    none",
    ],
)
def test_a_forms_labels_and_values_head_no_columns(text):
    assert headed(text) == {}


def test_a_header_ends_with_its_rows():
    text = "Child  Age  School\nIda  9  Hill Road\nOtto  7  Hill Road\nRemarks\nSigned by  M. Roth"
    assert [*headed(text)] == ["Ida", "9", "Hill Road", "Otto", "7"]


def test_a_long_table_of_words_keeps_one_header():
    rows = ["Orchard  Grazed  South" if n % 3 == 1 else f"Plot {n}  Sown  North" for n in range(90)]
    layout = TextLayout("\n".join(["Field  State  Side", *rows]))
    assert len(layout.columns[layout.cells[0]]) == 90


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Due date: VALUE", "Due date"),
        ("Ref 12     Due date     VALUE", "Due date"),
        ('{"id": 4, "due_date": "VALUE"}', "due_date"),
        ("host=a7 build=VALUE", "build"),
        ("Total ........ $VALUE", "Total"),
        ("VALUE", ""),
    ],
)
def test_label(text, label):
    assert TextLayout(text).label(text.index("VALUE")) == label


def test_a_lone_label_names_the_cell_below():
    text = "Ship to:        Order 55\nAda Lund        Date 4 May"
    assert TextLayout(text).above(text.index("Ada")) == "Ship to:"


def test_a_sentence_runs_over_a_wrapped_line_but_not_over_a_form_line():
    first = "The carrier collected both of the pallets from the north dock on\nthe same morning."
    layout = TextLayout(f"{first} Dr. Oru signed.\nDock: 7\nBay: 2")
    assert [layout[span] for span in layout.sentences] == [
        first,
        "Dr. Oru signed.",
        "Dock: 7",
        "Bay: 2",
    ]


def test_the_view_repeats_headers_in_each_row():
    view = view_of(TextLayout(TABLES["gaps"].upper()))
    assert view.text.splitlines()[-1] == " Part = HEX NUT | Price = 0.05"


@given(st.text(st.sampled_from('aZ9 \t\n\r|,;:"-=.é😀\0\ud800{}'), max_size=80))
def test_the_view_leads_back_to_the_text(text):
    layout = TextLayout(text)
    view = view_of(layout)
    kept = [(at, seen) for at, seen in zip(view.origin, view.text, strict=True) if at != INSERTED]
    assert all(readable(text)[at].lower() == seen.lower() for at, seen in kept)
    assert kept == sorted(kept)
    assert {at for at, c in enumerate(text) if c.isalnum()} <= {at for at, _ in kept}
    for offset in range(len(text)):
        assert layout.label(offset) in text and layout.above(offset) in text


@pytest.mark.parametrize("name", ["invoiceNo", "invoice_no", "INVOICE-NO", "InvoiceNo"])
def test_names_are_split_into_words(name):
    assert split_name(name) == "invoice no"
    assert stems(name) == stems("Invoice numbers")


def test_a_table_goes_on_after_a_wrapped_cell():
    text = "Part    Qty   Price\nBolt      4    0.20\nzinc,\nboxed,\nM8\nNut       2    0.05"
    assert TextLayout(text).above(text.index("0.05")) == "Price"
