from deg.documents.layout.continuation import TablePart, whole_tables
from deg.layout.structure import Table, TableCell


def joined(*pages):
    """Each page is rows of cells; every page after the first may go on with the table."""
    text, parts = "", []
    for number, rows in enumerate(pages):
        cells = []
        for row, written in enumerate(rows):
            for column, words in enumerate(written):
                if words:
                    cells.append(TableCell((len(text), len(text) + len(words)), row, column))
                text += f"{words}\t"
        parts.append(TablePart(Table(tuple(cells), 1), number > 0, 0))
    [table] = whole_tables(parts, [], [], text)
    return [[cell and cell.words(text) for cell in row] for row in table.body]


FIRST = [["Code", "Item", "Qty"], ["K1", "Hex", "6"]]


def test_words_that_a_page_cut_from_a_row_return_to_their_cell():
    rows = joined(FIRST, [["", "nut", ""], ["K2", "Bolt", "2"]])
    assert rows == [["K1", "Hex nut", "6"], ["K2", "Bolt", "2"]]


def test_a_sum_at_the_top_of_a_page_stays_a_row():
    assert joined(FIRST, [["", "", "6"]]) == [["K1", "Hex", "6"], [None, None, "6"]]
