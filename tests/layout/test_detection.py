import pytest

from deg.layout.detection import data_rows, structure_of, table_in
from deg.layout.structure import Structure, Table, TableCell
from deg.layout.text_layout import TextLayout


def read(text, table=None):
    """The headers and the data rows of the text's one table."""
    [table] = [table] if table else structure_of(text).tables
    headers = [table.header(column, text) for column in range(len(table.grid[0]))]
    return headers, [[c and c.words(text) for c in row] for row in data_rows(table, text)]


@pytest.mark.parametrize(
    "text",
    [
        "Item   Qty  Price\nBolt   2    1.50\nNut    10   0.20\nTotal       5.00",
        "Item\tQty\tPrice\nBolt\t2\t1.50\nNut\t10\t0.20",
        "| Item | Qty | Price |\n|---|---|---|\n| Bolt | 2 | 1.50 |\n| Nut | 10 | 0.20 |",
        "Item,Qty,Price\nBolt,2,1.50\nNut,10,0.20",
        "Your order is below.\n\nItem\nQty\nPrice\nBolt\n2\n1.50\nNut\n10\n0.20\n\nThank you",
        "Item   Qty  Price\nMetal\nBolt   2    1.50\nNut    10   0.20",
        "Item   Qty  Price\nBolt   2    1.50\n\nPage 1 of 2\n\nNut  10  0.20",
        "Item   Qty  Price\nBolt   2    1.50\n\nPage 1\n\nItem   Qty  Price\nNut    10   0.20",
    ],
)
def test_one_table_in_many_layouts(text):
    assert read(text) == (["Item", "Qty", "Price"], [["Bolt", "2", "1.50"], ["Nut", "10", "0.20"]])


def test_an_empty_cell_keeps_its_column():
    text = "Details    Paid out   Paid in\nRent         925.00\nSalary               2,150.00"
    assert read(text)[1] == [["Rent", "925.00", None], ["Salary", None, "2,150.00"]]


def test_a_wrapped_cell_is_one_value():
    text = "Code  Work             Qty\nP1    Replace the      1\n      ridge tiles\nP2    Clear the        2\n      gutters"  # noqa: E501
    assert read(text)[1] == [
        ["P1", "Replace the ridge tiles", "1"],
        ["P2", "Clear the gutters", "2"],
    ]


def test_a_header_of_two_rows_gives_each_column_its_path():
    text = "\tSales\t\tCosts\n\t2025\t2024\t2025\t2024\nNorth\t10\t9\t5\t4"
    assert read(text)[0] == ["", "Sales 2025", "Sales 2024", "Costs 2025", "Costs 2024"]


def test_a_grid_of_boxes_gives_each_question_its_answers():
    text = "Item    Yes  No\nBrakes  ☒    ☐\nHorn    ☐    ☒\nBelt    ☐    ☐"
    ticked = [c for c in structure_of(text).choices if c.is_ticked]
    assert [(text[slice(*c.question)], text[slice(*c.option)]) for c in ticked] == [
        ("Brakes", "Yes"),
        ("Horn", "No"),
    ]


def test_an_address_is_no_table():
    text = "Toast and Tide\nMerbau Foods\nBlk 214 Bedok Rise\n460214\nTel 6555 0172\nTable 9\n12.50"
    assert structure_of(text).tables == ()


def test_the_files_own_table_wins_and_a_merged_cell_is_in_each_of_its_rows():
    text = "Area\tShop\nNorth\tKendal\n\tHexham"
    places = [("Area", 0, 0, 1), ("Shop", 0, 1, 1), ("North", 1, 0, 2), ("Kendal", 1, 1, 1)]
    cells = tuple(
        TableCell((text.index(words), text.index(words) + len(words)), row, column, rows)
        for words, row, column, rows in [*places, ("Hexham", 2, 1, 1)]
    )
    layout = TextLayout(text, Structure((Table(cells, 1),)))
    assert read(text, *layout.structure.tables)[1] == [["North", "Kendal"], ["North", "Hexham"]]
    assert layout.above(text.index("Hexham")) == "Shop"


def test_selected_lines_are_read_as_a_table():
    text = "Order\nBolt   2    1.50\nNut    10   0.20\nThanks"
    table = table_in(text, (text.index("Bolt"), text.index("Thanks") - 1))
    assert read(text, table)[1] == [["Bolt", "2", "1.50"], ["Nut", "10", "0.20"]]
    assert table_in(text, (0, 5)) is None
