"""Putting values into the widgets that their links name."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from deg.documents.geometry import Box
from deg.forms.entries import Entry
from deg.forms.formatting import as_text
from deg.forms.keywords import FORMAT
from deg.forms.pdf import objects
from deg.forms.pdf.appearance import DoesNotFit
from deg.forms.pdf.editor import FieldEditor
from deg.forms.pdf.fitting import divided, printable, without_separators
from deg.forms.pdf.links import places
from deg.forms.pdf.objects import get, put
from deg.forms.pdf.scripts import stored_number
from deg.forms.pdf.widgets import OFF_STATE, Flag, Widget
from deg.schema.values import is_number

_Link = Mapping[str, Any]


class Filler:
    def __init__(self, editor: FieldEditor) -> None:
        self._editor = editor
        self._drawn: dict[tuple[float, ...], list[Widget]] = {}

    def prepare(self, link: _Link, pointer: str) -> None:
        """Empties the link's fields, and makes a field of each blank that is only a box."""
        for place in places(link):
            if "field" not in place:
                name, box = re.sub(r"[./]", "_", pointer[1:]), place["box"]
                cells = int(place.get("cells", 0))
                widget = self._editor.add_field(name, Box(*box), "state" in place, cells)
                self._drawn[tuple(box)] = [widget]
        self.clear(link)

    def clear(self, link: _Link) -> None:
        widgets = [each for place in places(link) for each in self._at(place)]
        for widget in [each for each in widgets if each.value or each.is_tick]:
            if widget.is_tick:
                self._editor.set_state(widget, OFF_STATE)
            else:
                self._editor.set_value(widget, None, "")

    def is_ticked(self, place: _Link) -> bool:
        return any(get(each.annotation, "/AS") == place["state"] for each in self._at(place))

    def fill(self, link: _Link, entry: Entry) -> None:
        """Raises `DoesNotFit`, perhaps after a part was written."""
        text = printable(entry.text)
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

    def _at(self, place: _Link) -> list[Widget]:
        if "field" in place:
            return self._editor.widgets.get(place["field"], [])
        return self._drawn.get(tuple(place["box"]), [])

    def _existing(self, place: _Link) -> list[Widget]:
        if not (widgets := self._at(place)):
            raise DoesNotFit(f"The form has no field “{place['field']}”.")
        return widgets

    def _fill_parts(self, parts: list[_Link], entry: Entry) -> None:
        if all("format" in part for part in parts):
            texts = [as_text(entry.value, entry.schema | {FORMAT: x["format"]}) for x in parts]
            if len(set(texts)) == 1 and texts[0] == entry.value:
                raise DoesNotFit("It is not a date or time, which these boxes need.")
        else:
            limits = [self._existing(part)[0].limit for part in parts]
            texts = divided(entry.text.removeprefix(parts[0].get("prefix", "")), limits)
        for part, text in zip(parts, texts, strict=True):
            self.fill(part, replace(entry, value=text, text=text))

    def _fill_lines(self, lines: list[_Link], text: str) -> None:
        """The text's own line ends are kept, unless it has more lines than the form."""
        rest = text.replace("\n", ", ") if text.count("\n") >= len(lines) else text
        for line in lines:
            widgets = self._existing(line)
            own = rest if line is lines[-1] else self._editor.appearance(widgets[0]).line_of(rest)
            for widget in widgets:
                self._write(widget, own)
            rest = rest[len(own) :].lstrip()

    def _write(self, widget: Widget, text: str, prefix: str = "", value: Any = None) -> None:
        text = text.removeprefix(prefix).strip()
        if not widget.has(Flag.MULTILINE):
            text = re.sub(r",?\s*\n\s*", ", ", text)
        if widget.limit and len(text) > widget.limit:
            text = without_separators(text, widget.limit, prefix, value)
        stored = stored_number(widget.format_script, value) if is_number(value) else None
        self._editor.set_value(widget, objects.text(stored or text), text)

    def _choose(self, widget: Widget, entry: Entry) -> None:
        options = widget.options
        if widget.has(Flag.EDITABLE) and entry.text not in options:
            return self._write(widget, printable(entry.text))
        names = [_among(chosen, options) for chosen in _chosen(entry)]
        stored = [objects.text(options[name]) for name in names]
        self._editor.set_value(widget, stored if len(stored) > 1 else stored[0], ", ".join(names))
        if widget.has(Flag.MULTI_SELECT):
            put(widget.field, {"/I": sorted(list(options).index(name) for name in names)})
        return None

    def _tick(self, place: _Link) -> None:
        widgets = self._existing(place)
        state = place.get("state", widgets[0].state)
        if all(widget.state != state for widget in widgets):
            raise DoesNotFit(f"The form has no box “{state}”.")
        for widget in widgets:
            self._editor.set_state(widget, state)


def _chosen(entry: Entry) -> list[str]:
    return [str(each) for each in entry.value] if isinstance(entry.value, list) else [entry.text]


def _among(text: str, names: Mapping[str, object] | tuple[str, ...]) -> str:
    found = text if text in names else next((x for x in names if x.lower() == text.lower()), None)
    if found is None:
        raise DoesNotFit("It is not one of the form's choices.")
    return found
