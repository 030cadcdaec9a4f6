"""How a field, a heading and a table's cell are drawn, and how wide they need to be."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from deg.api.response import Status
from deg.parsers.parsed_value import Form
from deg.project import ReviewedField, State
from deg.schema.plan import Kind

from ...presentation.sections import FormCell, FormFields, FormHeading, FormTable, Section
from ...presentation.status import DisplayStatus, confidence_words, display_status
from ...presentation.wording import one_line
from ...widgets.fitting import elided, near_rows
from ...widgets.fonts import reading_font
from ...widgets.symbols import paint_box, paint_state, paint_symbol, state_colour, status_colour
from ...widgets.theme import theme

_EDGE = 16
_INDENT = 16
_SYMBOL = 18
_PAD = 7
_MEASURED_ROWS = 60
_NARROWEST_TEXT, _WIDEST_TEXT = 96, 220
_WIDEST_SOURCE = 150
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute
_BADGED = (DisplayStatus.DOUBTFUL, DisplayStatus.UNPARSED, DisplayStatus.MISSING)


def row_height() -> int:
    return QFontMetrics(reading_font()).height() + 9


def name_width(sections: Sequence[Section]) -> int:
    """One width for all, so that values line up down the whole form."""
    lines = [line for each in sections if isinstance(each, FormFields) for line in each.lines]
    longest = sorted(lines, key=lambda line: len(line.label) + 2 * line.depth)[-12:]
    measure = QFontMetrics(reading_font()).horizontalAdvance
    widths = (measure(e.label) + e.depth * _INDENT for e in longest if isinstance(e, FormCell))
    return max(widths, default=0)


def column_widths(table: FormTable) -> list[int]:
    body, small = QFontMetrics(reading_font()), QFontMetrics(reading_font(-1))
    widths = [_EDGE + small.horizontalAdvance(max(table.labels, key=len, default="1")) + _PAD]
    for number, top in enumerate(table.columns):
        cells = [row[number] for row in table.rows[:_MEASURED_ROWS]]
        values = [
            body.horizontalAdvance(cell.words[:60])
            + _SYMBOL * (cell.field.state is not State.ACCEPTED)
            for cell in cells
            if cell.field
        ]
        widths.append(max([small.horizontalAdvance(top.label), *values]) + 2 * _PAD + 2)
    return [*widths, _confidence_width() + _EDGE]


def fitted(natural: Sequence[int], room: int) -> list[int]:
    """The widest columns shrink first, and the widest of all takes any spare room."""
    widths = list(natural)
    inner = range(1, len(widths) - 1) or range(len(widths))
    for cap in range(max(widths, default=0), _NARROWEST_TEXT, -4):
        if sum(widths) <= room:
            break
        for number in inner:
            widths[number] = min(widths[number], cap)
    if sum(widths) > room:  # The table must scroll anyway, so keep its columns readable.
        return [min(width, _WIDEST_TEXT) for width in natural]
    if widths:
        widths[max(inner, key=natural.__getitem__)] += room - sum(widths)
    return widths


def paint_field(
    painter: QPainter,
    box: QRectF,
    cell: FormCell,
    names: int,
    selected: bool,
    others: Iterable[FormCell | FormHeading],
) -> None:
    """`others` are the lines near it."""
    colours, answer, field = theme(), cell.answer, cell.field
    if selected:
        paint_box(painter, box.adjusted(6, 1, -6, -1), 6, colours.tint(colours.hue(cell.hue), 1.3))
    left = box.left() + _EDGE + cell.depth * _INDENT
    status = display_status(answer, field.state) if answer and field else None
    paint_symbol(painter, QPointF(left + 5, box.center().y()), status, colours.hue(cell.hue))
    split = box.left() + _EDGE + _SYMBOL + min(names + 2, box.width() * 0.4)
    name_ink = colours.text if selected else colours.muted
    _write(painter, _between(box, left + _SYMBOL, split), cell.label, name_ink, reading_font())
    if answer is None or field is None or status is None:
        rest = _between(box, split + _EDGE, box.right())
        _write(painter, rest, "—", colours.line, reading_font())
        return
    right = box.right() - _EDGE
    if field.flag:
        right = _badge(painter, box, right, "check again", colours.warning)
    else:
        room = _between(box, box.left(), right)
        right = _review_label(painter, room, field.state, confidence_words(field))
    if status in _BADGED and not answer.pinned:
        right = _badge(painter, box, right, status.value, status_colour(status))
    elif answer.kind is Kind.GENERATE and not answer.pinned:
        right = _badge(painter, box, right, "written", colours.muted)
    if answer.source:
        right = _source(painter, _between(box, split + _EDGE, right), cell.words, answer.source)
    _value(painter, _between(box, split + _EDGE, right), cell, _LEFT, others)


def paint_heading(painter: QPainter, box: QRectF, heading: FormHeading, selected: bool) -> None:
    colours, font = theme(), reading_font(0, QFont.Weight.DemiBold)
    if selected:
        paint_box(painter, box.adjusted(6, 3, -6, 0), 6, colours.tint(colours.accent, 1.3))
    box = box.adjusted(_EDGE + heading.depth * _INDENT, 3, -_EDGE, 0)
    if heading.confidence:
        box.setRight(_review_label(painter, box, heading.state, heading.confidence))
    _write(painter, box, heading.label, colours.text, font)
    after = box.left() + QFontMetrics(font).horizontalAdvance(heading.label) + 10
    _write(painter, _between(box, after, box.right()), heading.count, colours.muted, reading_font())


def paint_table_cell(
    painter: QPainter, box: QRectF, table: FormTable, row: int, column: int, selected: bool
) -> None:
    colours, small = theme(), reading_font(-1)
    last = column == len(table.columns) + 1
    rule = box.adjusted(0 if column else _EDGE, box.height() - 1, -_EDGE if last else 0, 0)
    painter.fillRect(rule, colours.line)
    if column == 0 or last:
        cells = table.rows[row - 1] if row else []
        if last:
            _row_confidence(painter, box, [c.field for c in cells if c.field and c.answer])
        elif row:
            number = table.labels[row - 1]
            _write(painter, box.adjusted(_EDGE, 0, 0, 0), number, colours.faint, small)
        return
    cell = table.rows[row - 1][column - 1] if row else table.columns[column - 1]
    inside = box.adjusted(_PAD, 0, -_PAD, 0)
    numeric = cell.leaf.forms[0] in (Form.NUMBER, Form.INTEGER)
    if row == 0:
        _write(painter, inside, cell.label, colours.muted, small, _RIGHT if numeric else _LEFT)
        paint_box(painter, box.adjusted(3, box.height() - 2, -3, 0), 1, colours.hue(cell.hue))
        return
    if selected:
        paint_box(painter, box.adjusted(1, 1, -1, -2), 6, colours.tint(colours.hue(cell.hue), 1.6))
    if cell.answer is None or cell.field is None:
        _write(painter, inside, "—", colours.faint, reading_font(), _RIGHT if numeric else _LEFT)
    else:
        centre = QPointF(inside.left() + 5, box.center().y())
        if cell.field.needs_review:
            status = display_status(cell.answer, State.MODEL)
            colour = colours.warning if cell.field.flag else status_colour(status)
            paint_symbol(painter, centre, status, colour)
        elif cell.field.state.is_checked:
            paint_state(painter, centre, cell.field.state)
        if cell.field.state is not State.ACCEPTED:
            inside.setLeft(inside.left() + _SYMBOL)
        others = (table.rows[near][column - 1] for near in near_rows(row - 1, len(table.rows)))
        _value(painter, inside, cell, _RIGHT if numeric else _LEFT, others)


def _value(
    painter: QPainter,
    box: QRectF,
    cell: FormCell,
    align: Qt.AlignmentFlag,
    others: Iterable[FormCell | FormHeading],
) -> None:
    status = cell.answer and cell.answer.status
    font, is_value = reading_font(), status in (Status.FILLED, Status.DOUBTFUL)
    font.setItalic(not is_value)
    ink = theme().text if is_value else theme().muted
    rivals = (each.words for each in others if isinstance(each, FormCell))
    words = elided(cell.words, QFontMetrics(font), box.width() - 1, rivals)
    _write(painter, box, words, ink, font, align)


def _source(painter: QPainter, box: QRectF, value: str, name: str) -> float:
    """The value's document, in the room that the value leaves. Returns its left edge."""
    font, taken = reading_font(-1.5), QFontMetrics(reading_font()).horizontalAdvance
    left = max(box.left() + taken(value) + _EDGE, box.right() - _WIDEST_SOURCE)
    if box.right() - left < _WIDEST_SOURCE / 3:
        return box.right()
    _write(painter, _between(box, left, box.right()), one_line(name), theme().faint, font, _RIGHT)
    return left


def _review_label(painter: QPainter, box: QRectF, state: State, confidence: str) -> float:
    """The model's confidence, or "confirmed" or "corrected". Returns its left edge."""
    if not state.is_checked:
        _confidence(painter, box, confidence, state is State.MODEL)
        return box.right() - _confidence_width()
    font = reading_font(-1)
    _write(painter, box, state.value, state_colour(state), font, _RIGHT)
    left = box.right() - QFontMetrics(font).horizontalAdvance(state.value)
    paint_state(painter, QPointF(left - 9, box.center().y()), state)
    return left - _SYMBOL - 4


def _row_confidence(painter: QPainter, box: QRectF, fields: Sequence[ReviewedField]) -> None:
    """The lowest confidence of those that nobody has checked."""
    box = box.adjusted(0, 0, -_EDGE, 0)
    if unchecked := [each for each in fields if not each.state.is_checked]:
        is_flagged = any(each.needs_review for each in fields)
        _confidence(painter, box, confidence_words(*unchecked), is_flagged)


def _confidence(painter: QPainter, box: QRectF, confidence: str, flagged: bool) -> None:
    font = reading_font(-1, QFont.Weight.DemiBold if flagged else QFont.Weight.Normal)
    words = ("! " if flagged else "") + confidence
    _write(painter, box, words, theme().warning if flagged else theme().muted, font, _RIGHT)


def _confidence_width() -> int:
    return QFontMetrics(reading_font(-1, QFont.Weight.DemiBold)).horizontalAdvance("! check") + 6


def _badge(painter: QPainter, box: QRectF, right: float, word: str, colour: QColor) -> float:
    """Returns its left edge, less a gap."""
    font = reading_font(-1.5)
    left = right - QFontMetrics(font).horizontalAdvance(word) - 14
    badge = _between(box, left, right).adjusted(0, 5, 0, -5)
    paint_box(painter, badge, badge.height() / 2, theme().tint(colour, 1.1))
    _write(painter, badge, word, colour, font, Qt.AlignmentFlag.AlignHCenter)
    return left - 6


def _between(box: QRectF, left: float, right: float) -> QRectF:
    return QRectF(left, box.top(), max(0, right - left), box.height())


def _write(
    painter: QPainter,
    box: QRectF,
    text: str,
    ink: QColor,
    font: QFont,
    align: Qt.AlignmentFlag = _LEFT,
) -> None:
    painter.setFont(font)
    painter.setPen(ink)
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, align | Qt.AlignmentFlag.AlignVCenter, text)
