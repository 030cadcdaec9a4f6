import pytest

from deg.engine.core.comparisons import comparisons
from deg.engine.core.row_regions import row_regions
from deg.layout.text_layout import TextLayout
from deg.schema import compile_schema

PLANS = """Our plans

               Solo     Team
Monthly price  9        29
Seats                   5
Support        forum    by phone
"""


def array_of(*names):
    item = {"properties": {name: {"type": "string"} for name in names}}
    return compile_schema({"type": "array", "items": item}).root


def columns(text, *names):
    layout = TextLayout(text)
    grids = comparisons(layout, array_of(*names), (0, len(text)))
    return [[(layout[p.label], layout[p.value]) for p in c] for grid in grids for c in grid.columns]


def test_each_column_is_a_record_and_a_blank_cell_shifts_nothing():
    assert columns(PLANS, "plan", "price", "seats") == [
        [("", "Solo"), ("Monthly price", "9"), ("Support", "forum")],
        [("", "Team"), ("Monthly price", "29"), ("Seats", "5"), ("Support", "by phone")],
    ]


def test_one_line_is_enough_beside_the_field_that_the_tops_give():
    assert len(columns("Year,2024,2025\nRevenue,120,140\nCosts,80,95", "year", "revenue")) == 2


@pytest.mark.parametrize("names", [("item", "quantity", "price"), ("name", "total")])
def test_an_ordinary_table_is_read_by_rows(names):
    text = "Item\tQuantity\tPrice\nSeats\t4\t80\nDesk\t1\t95\nTotal\t5\t175"
    assert columns(text, *names) == []


def test_a_place_in_a_column_holds_only_its_own_cells():
    layout, top = TextLayout(PLANS), PLANS.index("Solo")
    array, whole = array_of("plan", "price", "support"), (0, len(PLANS))
    heading, solo = row_regions(layout, array, [(0, 3), (top, top + 4)], whole)
    assert not heading.column
    assert [layout[cell.span] for cell in layout.cells if solo.holds(cell.span)] == [
        "Solo",
        "9",
        "forum",
    ]
    assert layout[solo.about(layout, "support").passage] == "forum"
