"""The places in which a person would write or tick, whether they are widgets or only printed."""

import re
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto

from pypdf import PdfReader

from deg.forms.labels import spelled_out, words_of
from deg.forms.pdf.geometry import Rect
from deg.forms.pdf.links import Link
from deg.forms.pdf.objects import get, items_of, text_of
from deg.forms.pdf.scripts import type_from_script
from deg.forms.pdf.widgets import Flag, Widget, widgets_of
from deg.forms.pdf.xfa import named_steps, xfa_tool_tips
from deg.schema.keywords import Keywords

_PROMPT = re.compile(r"(?i)\W*(?:(?:please )?(?:select|choose)(?: one| an? \w+)?)?\W*")


class ControlKind(Enum):
    TEXT = auto()
    TICK = auto()
    LIST = auto()


@dataclass(eq=False)
class Control:
    kind: ControlKind
    rect: Rect
    link: Link
    field_name: str = ""
    name_words: str = ""
    """The words in the field's own name, if a person chose it."""
    tool_tip: str = ""
    state_words: str = ""
    """What a tick's state is called, such as `Female`."""
    limit: int | None = None
    keywords: Keywords = field(default_factory=dict)
    """The type that the form itself declares."""
    caption: str = ""
    """The printed label."""
    hint: str = ""
    """Small print under it or after it, such as `Month Day Year`."""
    prefix: str = ""
    """The start of the value, where that is printed already, such as `A-`."""
    heading: str = ""
    follows: "Control | None" = None
    """The tick box whose label leads on to this blank, as in `☐ Other ____`."""


def controls_of(reader: PdfReader) -> tuple[list[Control], Counter[str]]:
    """The widgets that can be filled, and how many of each kind are left alone."""
    tips = xfa_tool_tips(reader)
    controls: dict[tuple[str, str], Control] = {}
    skipped: dict[str, str] = {}
    for widget in widgets_of(reader):
        if not widget.is_seen or not widget.name or widget.has(Flag.PUSH_BUTTON):
            continue
        if kind := _why_left_alone(widget):
            skipped[widget.name] = kind
        else:  # a field that is shown twice is filled once
            key = widget.name, widget.state if widget.is_tick else ""
            controls.setdefault(key, _control(widget, tips.get(named_steps(widget.name), "")))
    _drop_form_number(list(controls.values()))
    return list(controls.values()), Counter(skipped.values())


def _why_left_alone(widget: Widget) -> str | None:
    if widget.inherited("/FT") == "/Sig":
        return "signature"
    if get(widget.annotation, "/PMD") or "barcode" in widget.last_name.lower():
        return "barcode"
    if widget.has(Flag.READ_ONLY):
        return "read-only field"
    if widget.inherited("/FT") not in ("/Tx", "/Btn", "/Ch"):
        return "field of an unknown kind"
    if widget.inherited("/FT") == "/Tx" and widget.has(Flag.PASSWORD | Flag.FILE):
        return "password or file field"
    return None


def _control(widget: Widget, xfa_tip: str) -> Control:
    control = Control(ControlKind.TEXT, widget.rect, {"field": widget.name}, widget.name)
    control.name_words = spelled_out(widget.last_name)
    tip = text_of(widget.inherited("/TU")).strip() or xfa_tip
    # Editors copy the field's name into an empty tool tip.
    is_copy = words_of(tip) in (words_of(widget.last_name), words_of(widget.name))
    if not is_copy and (" " in tip or spelled_out(tip)):
        control.tool_tip = tip if " " in tip else spelled_out(tip)
    if widget.is_tick:
        control.kind = ControlKind.TICK
        control.link["state"] = widget.state
        exported = {f"/{at}": text_of(v) for at, v in enumerate(items_of(widget.inherited("/Opt")))}
        control.state_words = exported.get(widget.state, widget.state[1:]).strip()
    elif choices := [each for each in widget.options if not _PROMPT.fullmatch(each)]:
        control.kind = ControlKind.LIST
        control.keywords = _list_keywords(widget, choices)
    else:
        control.limit = widget.limit
        control.keywords = type_from_script(widget.format_script)
    return control


def _list_keywords(widget: Widget, choices: list[str]) -> Keywords:
    if widget.has(Flag.EDITABLE):
        return {"type": "string", "examples": choices}
    one: Keywords = {"type": "string", "enum": choices}
    if widget.has(Flag.MULTI_SELECT):
        return {"type": "array", "items": one, "uniqueItems": True}
    return one


def _drop_form_number(controls: list[Control]) -> None:
    """Some forms start every tool tip with their own number."""
    for control in controls:
        control.tool_tip = re.sub(r"^\d{3,}\w* (?=[A-Z])", "", control.tool_tip)
