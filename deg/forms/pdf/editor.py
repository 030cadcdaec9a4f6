"""Changing a PDF's fields, each together with its appearance."""

from collections import defaultdict
from contextlib import suppress

from pypdf import PdfWriter

from deg.documents.geometry import Box
from deg.forms.labels import unique_name
from deg.forms.pdf import objects
from deg.forms.pdf.appearance import Appearance, DoesNotFit
from deg.forms.pdf.fitting import printable
from deg.forms.pdf.fonts import Fonts, MissingFont
from deg.forms.pdf.geometry import PageFrame, Rect
from deg.forms.pdf.objects import get, put
from deg.forms.pdf.widgets import OFF_STATE, Flag, Widget, widgets_of

_TWO_LINES = 24.0
_PRINTED = 4


class FieldEditor:
    def __init__(self, writer: PdfWriter) -> None:
        self._writer, self._fonts = writer, Fonts(writer)
        if not isinstance(get(writer.root_object, "/AcroForm"), dict):
            put(writer.root_object, {"/AcroForm": objects.add(writer, {})})
        self._form = get(writer.root_object, "/AcroForm")
        self.widgets: dict[str, list[Widget]] = defaultdict(list)
        for widget in widgets_of(writer):
            self.widgets[widget.name].append(widget)
        self._redrawn: set[int] = set()

    def appearance(self, widget: Widget) -> Appearance:
        return Appearance(widget, self._writer, self._fonts)

    def set_value(self, widget: Widget, value: object, shown: str) -> None:
        """Raises `DoesNotFit`, and has then changed nothing."""
        self._draw(widget, shown)
        put(widget.field, {"/V": value, "/RV": None, "/I": None})

    def set_state(self, widget: Widget, state: str) -> None:
        if get(widget.annotation, "/AP", "/N", widget.state) is None:
            draw = self.appearance(widget).of_tick
            states = {widget.state: draw(True), OFF_STATE: draw(False)}
            put(widget.annotation, {"/AP": {"/N": states}})
        put(widget.annotation, {"/AS": state if state == widget.state else OFF_STATE})
        if state != OFF_STATE or widget.value:
            put(widget.field, {"/V": state})

    def add_field(self, name: str, box: Box, is_tick: bool, cells: int) -> Widget:
        page = self._writer.pages[box.page - 1]
        frame = PageFrame(page, box.page)
        rect, name = Rect.of_box(box, frame.size), unique_name(name, self.widgets)
        font = self._fonts.standard("Helvetica")
        flags = Flag.COMB if cells else Flag.MULTILINE if rect.height >= _TWO_LINES else 0
        text = {"/FT": "/Tx", "/Ff": int(flags), "/MaxLen": cells or None}
        entries = {
            **{"/Type": "/Annot", "/Subtype": "/Widget", "/F": _PRINTED, "/T": objects.text(name)},
            **{"/Rect": frame.own(rect), "/MK": {"/R": frame.rotation}},
            **{"/P": page.indirect_reference, "/DA": objects.text(f"{font} 0 Tf 0 g")},
            **({"/FT": "/Btn"} if is_tick else text),
        }
        reference = objects.add(self._writer, entries)
        for holder, key in ((page, "/Annots"), (self._form, "/Fields")):
            put(holder, {key: [*(get(holder, key) or ()), reference]})
        resources = get(self._form, "/DR") or {}
        fonts = {**(get(resources, "/Font") or {}), font: self._fonts.resources[font]}
        put(self._form, {"/DR": {**resources, "/Font": fonts}})
        widget = Widget(objects.resolved(reference), frame)
        self.widgets[name].append(widget)
        return widget

    def finish(self) -> None:
        """Viewers are no longer asked to draw the fields, so the form's own are drawn here."""
        if get(self._form, "/NeedAppearances") == True:  # noqa: E712 (a BooleanObject)
            for widget in (each for same in self.widgets.values() for each in same):
                is_text = widget.inherited("/FT") in ("/Tx", "/Ch")
                is_due = widget.value or get(widget.annotation, "/AP", "/N") is None
                if is_text and is_due and id(widget.annotation) not in self._redrawn:
                    shown = {stored: name for name, stored in widget.options.items()}
                    with suppress(DoesNotFit):  # it then stays as the form had it
                        self._draw(widget, printable(shown.get(widget.value, widget.value)))
        put(self._form, {"/NeedAppearances": None})
        self._fonts.embed()

    def _draw(self, widget: Widget, text: str) -> None:
        try:
            put(widget.annotation, {"/AP": {"/N": self.appearance(widget).of_text(text)}})
        except MissingFont as missing:
            raise DoesNotFit(
                f"No font on this computer has “{missing}”; install one that does."
            ) from None
        self._redrawn.add(id(widget.annotation))
