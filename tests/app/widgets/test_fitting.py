"""A value is never shown as another value, however little room it has."""

import re

import pytest
from PySide6.QtWidgets import QStyleOptionViewItem

from deg_app.panes.improve import report_rows
from deg_app.panes.improve.report_table import ReportRow, ReportTable
from deg_app.presentation.wording import one_line
from deg_app.widgets.controls import Label
from deg_app.widgets.keycaps import Chip


@pytest.mark.parametrize("key", ["", 1])
def test_a_chip_that_is_squeezed_marks_its_cut_and_differs_from_its_rival(qtbot, key):
    values = ["993548900", "993548901"]
    chips = [Chip(value, "  ·  12%", values, key, None) for value in values]
    for chip in chips:
        qtbot.addWidget(chip)
    for width in range(chips[0].minimumSizeHint().width(), chips[0].sizeHint().width() + 9, 3):
        for chip, value in zip(chips, values, strict=True):
            chip.resize(width, 24)
            assert re.fullmatch(chip.shown.partition("  ·")[0].replace("…", ".+"), value)
        assert chips[0].shown != chips[1].shown
    assert chips[0].shown == "993548900  ·  12%"


def test_a_measured_value_is_cut_where_it_agrees_with_the_reviewed_one(qtbot):
    table = ReportTable("Changes", *report_rows.CHANGES)
    qtbot.addWidget(table)
    values = [f"Tern Valley Bakery and Tea Rooms {end}" for end in ("Ltd", "plc", "LLP")]
    table.show_rows([ReportRow(("Broke", "a.txt", "supplier", *values))])
    table.resize(700, 200)
    table.show()
    shown = []
    for index in (table.model().index(0, column) for column in (3, 4, 5)):
        option = QStyleOptionViewItem()
        table.initViewItemOption(option)
        option.rect = table.visualRect(index)
        table.itemDelegate().initStyleOption(option, index)
        assert option.fontMetrics.horizontalAdvance(option.text) < option.rect.width()
        shown.append(option.text)
    assert [each[-3:] for each in shown] == ["Ltd", "plc", "LLP"]
    assert all("…" in each for each in shown)


def test_a_word_that_is_wider_than_its_label_goes_on_in_the_next_line(qtbot):
    label = Label("9" * 60, wrap=True)
    qtbot.addWidget(label)
    whole = label.fontMetrics().horizontalAdvance(label.text())
    assert label.heightForWidth(whole // 3) > 2.5 * label.heightForWidth(whole + 9)


def test_a_line_that_is_mostly_gaps_is_not_cut_silently():
    assert one_line(f"12{' ' * 200}345", 20) == "12…"
    assert one_line(f"12{' ' * 200}", 20) == "12"
