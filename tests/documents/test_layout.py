"""What the engine makes of a page's text: its cells, and the labels that it finds for values."""

import pytest

from deg.documents import read_document
from deg.layout.text_layout import TextLayout


@pytest.fixture
def laid_out(make_pdf):
    return lambda *texts, **options: TextLayout(read_document(make_pdf([texts], **options)).text)


def cells(page):
    return [[page[cell.span] for cell in line.cells] for line in page.lines if line.cells]


def test_a_label_stays_beside_or_above_its_value(laid_out):
    page = laid_out(
        (400, 114, "2025-03-01"),  # the file's own order says nothing
        (50, 100, "Harbour Office Supplies Limited"),
        (300, 100, "Order no."),
        (400, 100, "Issued on"),
        (300, 114, "PO-77"),
        (50, 200, "Amount due"),
        (500, 200, "1,468.68"),
    )
    assert page.above(page.text.index("PO-77")) == "Order no."
    assert page.above(page.text.index("2025")) == "Issued on"
    assert page.label(page.text.index("1,468")) == "Amount due"
    assert max(map(len, page.text.splitlines())) < 60


@pytest.mark.parametrize("pitch", [12, 28])
def test_a_table_keeps_its_columns_through_empty_cells_and_figures_set_right(laid_out, pitch):
    rows = [
        [(50, "Item"), (300, "Qty"), (380, "Discount"), (480, "Amount")],
        [(50, "Paper, recycled, 80 gsm"), (305, "12"), (400, "5%"), (480, "1,140.00")],
        [(50, "Pens"), (310, "3"), (499, "9.50")],
        [(50, "Delivery"), (450, "$"), (494, "20.00")],
    ]
    page = laid_out(*((x, 100 + pitch * n, text) for n, row in enumerate(rows) for x, text in row))
    headers = {text: page.above(page.text.index(text)) for text in ("12", "5%", "9.50", "$ 20.00")}
    assert headers == {"12": "Qty", "5%": "Discount", "9.50": "Amount", "$ 20.00": "Amount"}


@pytest.mark.parametrize("font", ["Helvetica", "Times-Roman", "Courier"])
def test_a_sentence_is_one_cell(laid_out, font):
    page = laid_out((50, 100, "It is due in 30 days.  Pay by transfer, if you can."), font=font)
    assert cells(page) == [["It is due in 30 days. Pay by transfer, if you can."]]


def test_a_justified_line_is_one_cell(laid_out):
    words, x, texts = ["the", "tenant", "shall", "pay", "rent"], 50, []
    for word in words:
        texts.append((x, 100, word))
        x += 6 * len(word) + 13
    assert cells(laid_out(*texts, font="Courier")) == [[" ".join(words)]]


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("drop", [0, 5])
def test_columns_of_text_are_read_in_turn(laid_out, count, drop):
    title = (
        "A title that is long enough to run right across the page, over every gutter that there is"
    )
    columns = [[f"line {n} of column {c} runs on and" for n in range(6)] for c in range(count)]
    texts = [
        (50 + 170 * c, 130 + 12 * n + drop * (c % 2), line)
        for c, column in enumerate(columns)
        for n, line in enumerate(column)
    ]
    page = laid_out((50, 100, title), *texts, (50, 260, "Signed"), (400, 260, "A. Reader"))
    lines = [[line] for column in columns for line in column]
    assert cells(page) == [[title], *lines, ["Signed", "A. Reader"]]


def test_bold_by_double_printing_reads_once(laid_out):
    assert cells(laid_out((50, 100, "Total"), (50, 300, "x"), (50.4, 100, "Total")))[0] == ["Total"]
