"""Putting values into the widgets that their links name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate
from typing import Any

from pypdf import PdfWriter

from deg.documents.geometry import Box
from deg.forms.entries import Entry
from deg.forms.formatting import as_text
from deg.forms.keywords import FORMAT
from deg.forms.labels import unique_name
from deg.forms.pdf import objects
from deg.forms.pdf.appearance import Appearance, DoesNotFit
from deg.forms.pdf.fonts import Fonts, MissingFont
from deg.forms.pdf.geometry import PageFrame, Rect
from deg.forms.pdf.links import places
from deg.forms.pdf.objects import get, put
from deg.forms.pdf.scripts import stored_number
from deg.forms.pdf.widgets import OFF_STATE, Flag, Widget, widgets_of
from deg.schema.values import is_number
from deg.wording import counted

_Link = Mapping[str, Any]

_SEPARATORS = re.compile(r"[-–\s./():]+")
_TWO_LINES = 24.0
_PRINTED = 4


class Filler:
    def __init__(self, writer: PdfWriter) -> None:
        self._writer, self._fonts = writer, Fonts(writer)
        if not isinstance(get(writer.root_object, "/AcroForm"), dict):
            put(writer.root_object, {"/AcroForm": objects.add(writer, {})})
        self._form = get(writer.root_object, "/AcroForm")
        self._widgets: dict[str, list[Widget]] = defaultdict(list)
        for widget in widgets_of(writer):
            self._widgets[widget.name].append(widget)
        self._drawn: dict[tuple[float, ...], list[Widget]] = {}
        self._written: set[int] = set()

    def prepare(self, link: _Link, pointer: str) -> None:
        """Empties the link's fields, and makes a field of each blank that is only a box."""
        for place in places(link):
            if "field" not in place:
                self._drawn[tuple(place["box"])] = [self._new_widget(place, pointer)]
        self.clear(link)

    def clear(self, link: _Link) -> None:
        widgets = [each for place in places(link) for each in self._at(place)]
        for widget in [each for each in widgets if each.value or each.is_tick]:
            if widget.is_tick:
                self._set_state(widget, OFF_STATE)
            else:
                self._set_value(widget, None, "")

    def is_ticked(self, place: _Link) -> bool:
        return any(get(each.annotation, "/AS") == place["state"] for each in self._at(place))

    def fill(self, link: _Link, entry: Entry) -> None:
        """Raises `DoesNotFit`, perhaps after a part was written."""
        text = _printable(entry.text)
        if "options" in link:
            for chosen in _chosen(entry):
                self._tick(link["options"][_among(chosen, link["options"])])
        elif "parts" in link:
            self._fill_parts(link["parts"], entry)
        elif "lines" in link:
            self._fill_lines(link["lines"], text)
        elif "state" in link:
            if _among(text, ("Yes", "No")) == "Yes":
                self._tick(link)
        else:
            for widget in self._existing(link):
                if widget.inherited("/FT") == "/Ch":
                    self._choose(widget, entry)
                else:
                    self._write(widget, text, link.get("prefix", ""), entry.value)

    def finish(self) -> None:
        """Viewers are no longer asked to draw the fields, so those without a picture get one."""
        if get(self._form, "/NeedAppearances") == True:  # noqa: E712 (a BooleanObject)
            for widget in (each for same in self._widgets.values() for each in same):
                is_drawn = get(widget.annotation, "/AP", "/N") is not None
                if widget.inherited("/FT") in ("/Tx", "/Ch") and (widget.value or not is_drawn):
                    self._redraw(widget)
        put(self._form, {"/NeedAppearances": None})
        self._fonts.embed()

    def _redraw(self, widget: Widget) -> None:
        if id(widget.annotation) not in self._written:
            try:
                shown = {stored: name for name, stored in widget.options.items()}
                self._draw(widget, _printable(shown.get(widget.value, widget.value)))
            except DoesNotFit:  # the form's own value, which is left for the viewer to draw
                pass

    def _at(self, place: _Link) -> list[Widget]:
        if "field" in place:
            return self._widgets.get(place["field"], [])
        return self._drawn.get(tuple(place["box"]), [])

    def _existing(self, place: _Link) -> list[Widget]:
        if not (widgets := self._at(place)):
            raise DoesNotFit(f"The form has no field “{place['field']}”.")
        return widgets

    def _appearance(self, widget: Widget) -> Appearance:
        return Appearance(widget, self._writer, self._fonts)

    def _fill_parts(self, parts: list[_Link], entry: Entry) -> None:
        if all("format" in part for part in parts):
            texts = [as_text(entry.value, entry.schema | {FORMAT: x["format"]}) for x in parts]
            if len(set(texts)) == 1 and texts[0] == entry.value:
                raise DoesNotFit("It is not a date or time, which these boxes need.")
        else:
            limits = [self._existing(part)[0].limit for part in parts]
            texts = _split(entry.text.removeprefix(parts[0].get("prefix", "")), limits)
        for part, text in zip(parts, texts, strict=True):
            self.fill(part, replace(entry, value=text, text=text))

    def _fill_lines(self, lines: list[_Link], text: str) -> None:
        words = (
            text.replace("\n", ", ").split()
            if text.count("\n") >= len(lines)
            else re.findall(r"\S+|\n", text)
        )
        for line in lines:
            first, *_ = widgets = self._existing(line)
            count, appearance = len(words), self._appearance(first)
            if line is not lines[-1]:
                count, most = 0, [*words, "\n"].index("\n")
                while count < most and (not count or self._holds(appearance, words[: count + 1])):
                    count += 1
            for widget in widgets:
                self._write(widget, " ".join(words[:count]))
            words = words[count + (words[count : count + 1] == ["\n"]) :]

    def _holds(self, appearance: Appearance, words: list[str]) -> bool:
        try:
            return appearance.holds(" ".join(words))
        except MissingFont:
            return True  # writing it reports that

    def _write(self, widget: Widget, text: str, prefix: str = "", value: object = None) -> None:
        text = text.removeprefix(prefix).strip()
        if not widget.has(Flag.MULTILINE):
            text = re.sub(r",?\s*\n\s*", ", ", text)
        if widget.limit and len(text) > widget.limit:
            text = _without_separators(text, widget.limit, prefix, value)
        stored = stored_number(widget.format_script, value) if is_number(value) else None
        self._set_value(widget, objects.text(stored or text), text)

    def _choose(self, widget: Widget, entry: Entry) -> None:
        options = widget.options
        if widget.has(Flag.EDITABLE) and entry.text not in options:
            return self._write(widget, _printable(entry.text))
        names = [_among(chosen, options) for chosen in _chosen(entry)]
        stored = [objects.text(options[name]) for name in names]
        self._set_value(widget, stored if len(stored) > 1 else stored[0], ", ".join(names))
        if widget.has(Flag.MULTI_SELECT):
            put(widget.field, {"/I": sorted(list(options).index(name) for name in names)})
        return None

    def _set_value(self, widget: Widget, value: object, shown: str) -> None:
        self._draw(widget, shown)
        put(widget.field, {"/V": value, "/RV": None, "/I": None})

    def _draw(self, widget: Widget, text: str) -> None:
        try:
            put(widget.annotation, {"/AP": {"/N": self._appearance(widget).of_text(text)}})
        except MissingFont as missing:
            raise DoesNotFit(
                f"No font on this computer has “{missing}”; install one that does."
            ) from None
        self._written.add(id(widget.annotation))

    def _tick(self, place: _Link) -> None:
        widgets = self._existing(place)
        state = place.get("state", widgets[0].state)
        if all(widget.state != state for widget in widgets):
            raise DoesNotFit(f"The form has no box “{state}”.")
        for widget in widgets:
            self._set_state(widget, state)

    def _set_state(self, widget: Widget, state: str) -> None:
        if get(widget.annotation, "/AP", "/N", widget.state) is None:
            drawn = self._appearance(widget).of_tick
            put(
                widget.annotation,
                {"/AP": {"/N": {widget.state: drawn(True), OFF_STATE: drawn(False)}}},
            )
        put(widget.annotation, {"/AS": state if state == widget.state else OFF_STATE})
        if state != OFF_STATE or widget.value:
            put(widget.field, {"/V": state})

    def _new_widget(self, place: _Link, pointer: str) -> Widget:
        page = self._writer.pages[place["box"][0] - 1]
        frame = PageFrame(page, place["box"][0])
        rect, cells = Rect.of_box(Box(*place["box"]), frame.size), int(place.get("cells", 0))
        name = unique_name(re.sub(r"[./]", "_", pointer[1:]), self._widgets)
        font = self._fonts.standard("Helvetica")
        flags = Flag.COMB if cells else Flag.MULTILINE if rect.height >= _TWO_LINES else 0
        entries = {
            **{"/Type": "/Annot", "/Subtype": "/Widget", "/F": _PRINTED, "/T": objects.text(name)},
            **{
                "/Rect": frame.own(rect),
                "/P": page.indirect_reference,
                "/MK": {"/R": frame.rotation},
            },
            "/DA": objects.text(f"{font} 0 Tf 0 g"),
        }
        text = {"/FT": "/Tx", "/Ff": int(flags), "/MaxLen": cells or None}
        reference = objects.add(
            self._writer, entries | ({"/FT": "/Btn"} if "state" in place else text)
        )
        for holder, key in ((page, "/Annots"), (self._form, "/Fields")):
            put(holder, {key: [*(get(holder, key) or ()), reference]})
        resources = get(self._form, "/DR") or {}
        fonts = {**(get(resources, "/Font") or {}), font: self._fonts.resources[font]}
        put(self._form, {"/DR": {**resources, "/Font": fonts}})
        widget = Widget(objects.resolved(reference), frame)
        self._widgets[name].append(widget)
        return widget


def _printable(text: str) -> str:
    """With plain spaces and line ends, and no control characters."""
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines())
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\xad\ud800-\udfff]", "", "\n".join(lines)).strip()


def _chosen(entry: Entry) -> list[str]:
    return [str(each) for each in entry.value] if isinstance(entry.value, list) else [entry.text]


def _among(text: str, names: Mapping[str, object] | tuple[str, ...]) -> str:
    found = text if text in names else next((x for x in names if x.lower() == text.lower()), None)
    if found is None:
        raise DoesNotFit("It is not one of the form's choices.")
    return found


def _without_separators(text: str, limit: int, prefix: str, value: object) -> str:
    """An identifier or a date is the same without them. A name or an amount is not."""
    bare = _SEPARATORS.sub("", text).removeprefix(_SEPARATORS.sub("", prefix))
    is_code = re.search(r"\d", text) and not re.search(r"[^\W\dA-Z]", text)
    is_decimal = is_number(value) or re.fullmatch(r"-?[\d,]+(?:\.\d+)?", text)
    if is_code and not is_decimal and len(bare) == limit:
        return bare
    raise DoesNotFit(f"It has {counted(len(text), 'character')}, and the form takes {limit}.")


def _split(text: str, limits: list[int | None]) -> list[str]:
    """At its own separators, or by each box's length. It is never grouped anew against them."""
    pieces = [piece for piece in _SEPARATORS.split(text) if piece]
    if len(pieces) == len(limits) and all(
        len(piece) <= (limit or len(piece)) for piece, limit in zip(pieces, limits, strict=True)
    ):
        return pieces
    bare, sizes = "".join(pieces), [limit or 0 for limit in limits]
    if set(sizes) == {1} and len(bare) <= len(sizes):
        return list((text if len(text) <= len(sizes) else bare).ljust(len(sizes)))
    ends, own_ends = list(accumulate(sizes)), set(accumulate(map(len, pieces)))
    is_grouped_alike = own_ends <= set(ends) or own_ends >= set(ends)
    if not all(sizes) or len(bare) != ends[-1] or not is_grouped_alike:
        raise DoesNotFit(f"It cannot be divided among the form's {len(limits)} boxes.")
    return [bare[end - size : end] for size, end in zip(sizes, ends, strict=True)]
