"""Drawing a widget with its value, so that every viewer and printer shows the same."""

import re
from collections.abc import Callable, Iterator

from pypdf import PdfWriter
from pypdf.generic import IndirectObject

from deg.forms.pdf import objects
from deg.forms.pdf.fonts import Fonts, Line, MissingFont, standard_font_like
from deg.forms.pdf.objects import get, items_of, text_of
from deg.forms.pdf.widgets import Flag, Widget

SMALLEST_SIZE = 5.0
_AUTOMATIC_SIZE = 10.0
_PADDING = 2.0
_LEADING = 1.15
_BASELINE_BELOW_CENTRE = 0.32
_TURNS = {90: [0, 1, -1, 0, 0, 0], 180: [-1, 0, 0, -1, 0, 0], 270: [0, -1, 1, 0, 0, 0]}
_FONT = re.compile(r"(/\S+)\s+([\d.]*\d)\.?\s+Tf")
_COLOUR = re.compile(r"(?:[\d.]+\s+){1,4}(?:g|rg|k)\b")


class DoesNotFit(ValueError):
    """A sentence that says why the form cannot take a value."""


class Appearance:
    """Lengths are in points, in the widget's own upright space."""

    def __init__(self, widget: Widget, writer: PdfWriter, fonts: Fonts) -> None:
        self._widget, self._writer, self._fonts = widget, writer, fonts
        self._turn = int(get(widget.annotation, "/MK", "/R") or 0) % 360
        size = widget.rect.width, widget.rect.height
        self._width, self._height = (
            size[::-1] if (self._turn - widget.frame.rotation) % 180 else size
        )
        form = get(writer.root_object, "/AcroForm")
        default = text_of(widget.inherited("/DA") or get(form, "/DA"))
        font, colour = _FONT.search(default), _COLOUR.search(default)
        name = font[1] if font else "/Helv"
        self._standard = standard_font_like(get(form, "/DR", "/Font", name, "/BaseFont") or name)
        self._size = (float(font[2]) if font else 0) or _AUTOMATIC_SIZE
        self._colour = colour[0] if colour else "0 g"
        self._alignment = min(max(int(widget.inherited("/Q") or 0), 0), 2)

    def line_of(self, text: str) -> str:
        """The words at its start that fit on one line, without making the type much smaller."""
        try:
            set_line = self._fonts.setter(text, self._standard)
        except MissingFont:
            return text  # drawing it reports that
        room, line = (self._width - 2 * _PADDING) / (0.9 * self._size), ""
        for word in re.findall(r" *[^ ]+", text.partition("\n")[0]):
            longer = line + word
            if line and (
                set_line(longer).width > room or len(longer) > (self._widget.limit or 1e9)
            ):
                break
            line = longer
        return line

    def of_text(self, text: str) -> IndirectObject:
        """Raises `DoesNotFit` or `MissingFont`."""
        if not text:
            return self._stream("", set())
        set_line = self._fonts.setter(text, self._standard)
        cells = self._widget.limit if self._widget.has(Flag.COMB) else None
        size, lines = (
            self._in_cells(text, set_line, cells) if cells else self._fitted(text, set_line)
        )
        shown = [
            f"{each.font} {size:.2f} Tf 1 0 0 1 {x + each.x * size:.2f} {y + each.y * size:.2f} Tm "
            f"<{each.codes.hex()}> Tj"
            for x, y, line in lines
            for each in line.glyphs
        ]
        used = {each.font for _, _, line in lines for each in line.glyphs}
        return self._stream(f"/Tx BMC q BT {self._colour} {' '.join(shown)} ET Q EMC", used)

    def of_tick(self, is_ticked: bool) -> IndirectObject:
        side = min(self._width, self._height)
        x, y = (self._width - side) / 2, (self._height - side) / 2
        place = f"{side:.2f} 0 0 {side:.2f} {x:.2f} {y:.2f} cm"
        mark = f"q {place} 0 G 0.13 w 1 J 1 j 0.2 0.5 m 0.42 0.24 l 0.82 0.8 l S Q"
        return self._stream(mark if is_ticked else "", set())

    def _in_cells(
        self, text: str, set_line: Callable[[str], Line], cells: int
    ) -> tuple[float, list[tuple[float, float, Line]]]:
        pitch, chars = self._width / cells, [set_line(char) for char in text]
        size = min(self._size, self._height / _LEADING, pitch / max(0.1, *(x.width for x in chars)))
        first = (cells - len(text)) * self._alignment // 2
        y = self._height / 2 - _BASELINE_BELOW_CENTRE * size
        return size, [
            ((at + 0.5) * pitch - char.width * size / 2, y, char)
            for at, char in enumerate(chars, first)
        ]

    def _fitted(
        self, text: str, set_line: Callable[[str], Line]
    ) -> tuple[float, list[tuple[float, float, Line]]]:
        """The largest size at which all of the text shows, and each line with its origin."""
        room = self._width - 2 * min(_PADDING, self._width / 10)
        wraps = self._widget.has(Flag.MULTILINE)
        size = min(self._size, self._height / 1.05)
        least = min(size, SMALLEST_SIZE)
        while size >= least and room > 0:
            most = max(int((self._height - 1) / (size * _LEADING)), 1) if wraps else 1
            lines = []
            for line in _wrapped(text, set_line, room / size) if wraps else [set_line(text)]:
                lines.append(line)
                if len(lines) > most:
                    break
            if len(lines) <= most and all(line.width * size <= room for line in lines):
                centre = (self._height + (len(lines) - 1) * size * _LEADING) / 2
                top = self._height - 1 - size * _LEADING / 2 if most > 1 else centre
                y = top - _BASELINE_BELOW_CENTRE * size
                margin = (self._width - room) / 2
                return size, [
                    (
                        margin + (room - line.width * size) * self._alignment / 2,
                        y - at * size * _LEADING,
                        line,
                    )
                    for at, line in enumerate(lines)
                ]
            size -= 0.5
        raise DoesNotFit("It is too long for its box, even in small type.")

    def _stream(self, content: str, fonts: set[str]) -> IndirectObject:
        entries = {
            **{"/Type": "/XObject", "/Subtype": "/Form", "/Matrix": _TURNS.get(self._turn)},
            "/BBox": [0, 0, self._width, self._height],
            "/Resources": {"/Font": {name: self._fonts.resources[name] for name in sorted(fonts)}},
        }
        return objects.add_stream(self._writer, f"{self._frame()} {content}".encode(), entries)

    def _frame(self) -> str:
        """The background and border that the form gives the widget."""
        annotation, width, height = self._widget.annotation, self._width, self._height
        painted = []
        if fill := _colour(get(annotation, "/MK", "/BG")):
            painted.append(f"{fill} 0 0 {width:.2f} {height:.2f} re f")
        thickness = get(annotation, "/BS", "/W")
        line = 1.0 if thickness is None else float(thickness)
        if (stroke := _colour(get(annotation, "/MK", "/BC")).upper()) and line:
            inset = line / 2
            path = f"{inset:.2f} {inset:.2f} {width - line:.2f} {height - line:.2f} re"
            if get(annotation, "/BS", "/S") == "/U":
                path = f"0 {inset:.2f} m {width:.2f} {inset:.2f} l"
            cells = min(self._widget.limit or 1, int(width)) if self._widget.has(Flag.COMB) else 1
            for x in (width * at / cells for at in range(1, cells)):
                path += f" {x:.2f} 0 m {x:.2f} {height:.2f} l"
            painted.append(f"{stroke} {line:.2f} w {path} S")
        return f"q {' '.join(painted)} Q"


def _colour(components: object) -> str:
    values = [f"{float(each):.3f}" for each in items_of(components)]
    operator = {1: "g", 3: "rg", 4: "k"}.get(len(values))
    return f"{' '.join(values)} {operator}" if operator else ""


def _wrapped(text: str, set_line: Callable[[str], Line], room: float) -> Iterator[Line]:
    """A word that is longer than a line, as in a script without spaces, is broken anywhere."""
    for paragraph in text.split("\n"):
        line = ""
        for word in re.findall(r" *[^ ]+", paragraph):
            for piece in [word] if set_line(word).width <= room else word:
                if line and set_line(line + piece).width > room:
                    yield set_line(line)
                    line, piece = "", piece.lstrip()
                line += piece
        yield set_line(line)
