"""The read-only fields that a form calculates, such as totals. No script is ever run."""

import math
import re
from collections.abc import Callable, Iterator
from statistics import fmean

from deg.forms.form import Remark
from deg.forms.formatting import as_text
from deg.forms.keywords import FORMAT
from deg.forms.labels import parse_tool_tip
from deg.forms.pdf import objects
from deg.forms.pdf.appearance import DoesNotFit
from deg.forms.pdf.editor import FieldEditor
from deg.forms.pdf.objects import get, text_of
from deg.forms.pdf.scripts import type_from_script
from deg.forms.pdf.widgets import Flag, Widget

_SIMPLE = re.compile(r'\s*AFSimple_Calculate\s*\(\s*"(SUM|PRD|AVG|MIN|MAX)"\s*,(.*)\)[;\s]*', re.S)
_OPERATIONS: dict[str, Callable[[list[float]], float]] = {
    "SUM": math.fsum,
    "PRD": math.prod,
    "AVG": fmean,
    "MIN": min,
    "MAX": max,
}
_SCRIPTED = "The form works it out with a script, which runs once you edit the form in a viewer."
_INCOMPLETE = "It is worked out from a value that is not in the form."


def calculate(editor: FieldEditor, withheld: set[str], record: int) -> Iterator[Remark]:
    """Works out Acrobat's sums and products, and empties the rest, as their old value is wrong.

    `withheld` names the fields whose value was left out. Yields a remark for each that is emptied.
    """
    pending = {
        name: widgets
        for name, widgets in editor.widgets.items()
        if widgets[0].has(Flag.READ_ONLY) and widgets[0].inherited("/FT") == "/Tx"
        if _script(widgets[0])
    }
    unknown = set(withheld)
    while pending:
        inputs = {name: _inputs(widgets[0], editor) for name, widgets in pending.items()}
        ready = [name for name in pending if pending.keys().isdisjoint(inputs[name] or ())]
        for name in ready or [*pending]:  # none is ready where fields depend on one another
            widgets, names = pending.pop(name), inputs[name]
            try:
                if names is None or not ready:
                    raise DoesNotFit(_SCRIPTED)
                if unknown.intersection(names):
                    raise DoesNotFit(_INCOMPLETE)
                _write_result(editor, widgets, [editor.widgets[each][0].value for each in names])
            except DoesNotFit as reason:
                unknown.add(name)
                for widget in widgets:
                    editor.set_value(widget, None, "")
                label = parse_tool_tip(text_of(widgets[0].inherited("/TU"))).title
                if widgets[0].is_seen:
                    yield Remark(record, "", label or widgets[0].last_name, str(reason))


def _script(widget: Widget) -> str:
    return text_of(get(widget.field, "/AA", "/C", "/JS"))


def _inputs(widget: Widget, editor: FieldEditor) -> list[str] | None:
    """None unless the script is one of Acrobat's own. A name there stands for its children too."""
    if not (call := _SIMPLE.fullmatch(_script(widget))):
        return None
    listed = [
        name.strip() for each in re.findall(r'"([^"]*)"', call[2]) for name in each.split(",")
    ]
    return [name for name in editor.widgets if any(f"{name}.".startswith(f"{x}.") for x in listed)]


def _write_result(editor: FieldEditor, widgets: list[Widget], texts: list[str]) -> None:
    stored, shown = None, ""
    if any(texts):
        if not all(re.fullmatch(r"-?\d{1,15}(?:\.\d+)?|", text) for text in texts):
            raise DoesNotFit(_SCRIPTED)
        operation = _OPERATIONS[re.findall("|".join(_OPERATIONS), _script(widgets[0]))[0]]
        number = f"{operation([float(text or 0) for text in texts]):.15g}"
        script = widgets[0].format_script
        scale = 100 if "AFPercent" in script else 1
        keywords = type_from_script(script)
        decimals = re.search(r"\.(0+)", keywords.get(FORMAT, ""))
        places = len(decimals[1]) if decimals else 0 if FORMAT in keywords else 10
        stored, shown = (
            objects.text(number),
            as_text(round(float(number) * scale, places), keywords),
        )
    for widget in widgets:
        editor.set_value(widget, stored, shown)
