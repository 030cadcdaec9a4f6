import pytest

from deg.documents import Document
from deg.layout.structure import Pair, Structure, Table, TableCell
from deg.project import AmbiguousDate, Refused
from deg.project import operations as ops

from .scripted import populate, refill, schema, span_of

FIELDS = {
    "what": {"type": "string"},
    "price": {"type": ["number", "null"]},
    "due": {"type": "string", "format": "date"},
}
TEXT = """Name:
Item | Unit price | Due date
- Long steel | 40.00
bolts
Nuts | | 2025-03-14
Pins | on request | 2025-03-15
- Total | 70.00
End
"""
GRID = [
    ["Item", "Unit price", "Due date"],
    ["Long steel", "40.00", None],
    ["Nuts", None, "2025-03-14"],
    ["Pins", "on request", "2025-03-15"],
    ["Total", "70.00", None],
]
COLUMNS = {0: "/items/*/what", 1: "/items/*/price", 2: "/items/*/due"}


def table_of(text, grid):
    cells = [
        TableCell(span_of(text, words), row, column, wrapped=wrapped)
        for row, line in enumerate(grid)
        for column, words in enumerate(line)
        if words
        for wrapped in [(span_of(text, "bolts"),) if words == "Long steel" else ()]
    ]
    return Table(tuple(cells), 1)


TABLE = table_of(TEXT, GRID)


def add(project, text=TEXT, structure=None):
    items = {"type": "array", "items": {"type": "object", "properties": FIELDS}}
    ops.edit_schema(project, schema(items=items))
    document = Document("t.docx", text, structure=structure or Structure())
    return ops.add_documents(project, [document])[0][0]


def test_a_table_is_repaired_in_one_step(project, document):
    (document,) = populate(project, TEXT)
    before = project.review(document).result
    columns = ops.propose_columns(project, document, "/items", TABLE)
    assert columns == {0: "/items/*/what", 1: "/items/*/price"}
    undo = ops.repair_table(project, document, "/items", TABLE, columns)
    for review in (project.review(document), refill(project, document)):
        rows = [{"what": "Long steel bolts", "price": 40}, {"what": "Nuts"}, {"what": "Pins"}]
        assert review.result["items"] == rows
        assert review.pending == ("/items/2/price",)
        assert review.answers["/items/2/price"].text == "on request"
        assert review.answers["/items/0/what"].support == (span_of(TEXT, "bolts"),)
    undo.apply()
    assert refill(project, document).result == before


def test_headers_name_the_columns_before_any_fill(project):
    assert ops.propose_columns(project, add(project), "/items", TABLE) == COLUMNS


def test_a_first_row_that_names_the_fields_is_no_data(project):
    text = "What,Price\nNuts,free\n"
    document, cells = (
        add(project, text),
        table_of(text, [["What", "Price"], ["Nuts", "free"]]).cells,
    )
    columns = ops.propose_columns(project, document, "/items", Table(cells))
    ops.repair_table(project, document, "/items", Table(cells), columns)
    assert project.review(document).result["items"] == [{"what": "Nuts", "price": None}]


@pytest.mark.parametrize(("cell", "is_flagged"), [("see note 3", True), ("USD 3", False)])
def test_a_number_among_other_words_is_flagged(project, cell, is_flagged):
    text = f"Item | Price\nNuts | {cell}\n"
    document, table = add(project, text), table_of(text, [["Item", "Price"], ["Nuts", cell]])
    ops.repair_table(project, document, "/items", table, {1: "/items/*/price"})
    field = project.review(document).fields["/items/0/price"]
    assert (field.answer.value, field.needs_review) == (3, is_flagged)


def test_dates_of_an_open_order_are_flagged_or_asked_about(project):
    text = "Item | Due\nNuts | 03/04/2025\n"
    document, table = add(project, text), table_of(text, [["Item", "Due"], ["Nuts", "03/04/2025"]])
    arguments = project, document, "/items", table, {1: "/items/*/due"}
    with pytest.raises(AmbiguousDate):
        ops.repair_table(*arguments, ask_date_order=True)
    assert not project.review(document).arrays["/items"].rows
    ops.repair_table(*arguments)
    field = project.review(document).fields["/items/0/due"]
    assert field.flag and {a.value for a in field.answer.alternatives} == {
        "2025-03-04",
        "2025-04-03",
    }


@pytest.mark.parametrize("columns", [{}, {7: "/items/*/what"}, {0: "/total"}])
def test_a_mapping_that_makes_no_sense_is_refused(project, columns):
    with pytest.raises(Refused):
        ops.repair_table(project, add(project), "/items", TABLE, columns)


def test_a_repair_in_a_group_can_keep_the_rows_of_another_table(project):
    text = f"- Tape | 1.00\n{TEXT}"
    first, second = populate(project, "- Nuts | 3.00", text)
    group = ops.group_documents(project, [first, second]).document
    columns = {0: "/items/*/what", 1: "/items/*/price"}
    table = table_of(text, GRID)
    ops.repair_table(project, group, "/items", table, columns, source=second, keep_other_rows=True)
    rows = [(row["what"], row.get("price")) for row in project.review(group).result["items"]]
    assert rows == [("Tape", 1), ("Long steel bolts", 40), ("Nuts", 3), ("Pins", None)]


@pytest.mark.parametrize(
    ("before", "typed", "tables", "pairs"),
    [
        ("Name", "Dear Ada\n", 1, 1),
        ("\nItem", " Ada", 1, 0),
        ("| 2025-03-14", "30.00 ", 0, 1),
        ("End", "Caps | 1.00\n", 0, 1),
    ],
)
def test_an_edit_shifts_blocks_or_drops_them(project, before, typed, tables, pairs):
    structure = Structure((TABLE,), (Pair((0, 4), (5, 5)),))
    document = add(project, structure=structure)
    undo = ops.edit_text(project, document, TEXT.index(before), "", typed)
    found, text = project.structure(document), project.review(document).text
    assert (len(found.tables), len(found.pairs)) == (tables, pairs)
    assert all(table.header(1, text) == "Unit price" for table in found.tables)
    undo.apply()
    assert project.fill_task(document).request.document.structure == structure
