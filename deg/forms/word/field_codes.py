"""Word's fields: merge fields, fill-in prompts, and the legacy text, check box and list fields."""

import re
from collections.abc import Sequence

from lxml import etree

from deg.documents.office.word_styles import W, is_on, setting
from deg.forms.labels import spelled_out
from deg.forms.office.fields import choice_keywords
from deg.forms.office.package import Element, remove
from deg.forms.word.blank import Blank, Content, date_keywords, number_keywords
from deg.forms.word.controls import PROMPT, STOCK_PROMPT
from deg.forms.word.runs import child, new_run, replace_with_text, run_text, within

_ARGUMENT = r'\s*(?:"([^"]*)"|([^\s\\]+))'
_MERGE_FIELD = re.compile(rf"(?i)\s*(MERGEFIELD|FILLIN)\b{_ARGUMENT}")
_DERIVED = re.compile(r"(?i)\s*(?:=|IF\b|REF\b)")
_EMPTY_TEXT_FIELD = "\u2002" * 5


def mark_of(run: Element) -> str:
    """`begin`, `separate` or `end` for a run that marks those places in a field."""
    mark = run.find(W + "fldChar")
    return "" if mark is None else mark.get(W + "fldCharType", "")


def field_blank(elements: Sequence[Element]) -> Blank | None:
    """`elements` is a simple field, or the runs of a complex one. None if it takes no value."""
    if (setup := elements[0].find(f"{W}fldChar/{W}ffData")) is not None:
        return _legacy_blank(elements, setup)
    code = _code(elements)
    if not (found := _MERGE_FIELD.match(code)):
        return None
    name = found[2] or found[3] or ""
    blank = Blank(elements, _write_merge_field, name, key=name.casefold())
    if found[1].upper() == "FILLIN":  # Each asks anew, even in the same words.
        shown = "".join(map(run_text, _result(elements))).strip("[]<> ")
        blank = Blank(elements, _write_merge_field, hint=shown)
        blank.title = "" if STOCK_PROMPT.search(name) else name
    if picture := _switch(code, "@"):
        blank.keywords = date_keywords(picture)
    elif picture := _switch(code, "#"):
        blank.keywords = number_keywords(picture)
    return blank


def mark_outdated(root: Element) -> None:
    """Has Word update its formulas, conditions and references, whose inputs have changed."""
    for simple in root.iter(W + "fldSimple"):
        if _DERIVED.match(simple.get(W + "instr", "")) and "_Ref" not in _code([simple]):
            simple.set(W + "dirty", "true")
    begin: Element | None = None
    for part in root.iter(W + "fldChar", W + "instrText"):
        if part.tag == W + "fldChar":
            begin = part if part.get(W + "fldCharType") == "begin" else None
        elif begin is not None and _DERIVED.match(code := part.text or "") and "_Ref" not in code:
            begin.set(W + "dirty", "true")


def _code(elements: Sequence[Element]) -> str:
    parts = (part.text or "" for each in elements for part in each.iterfind(W + "instrText"))
    return elements[0].get(W + "instr") or "".join(parts)


def _switch(code: str, letter: str) -> str:
    found = re.search(rf"\\{re.escape(letter)}{_ARGUMENT}", code)
    return (found[1] or found[2] or "") if found else ""


def _result(elements: Sequence[Element]) -> list[Element]:
    """The runs that show the field's value."""
    if elements[0].tag == W + "fldSimple":
        return list(within(elements[0], "r"))
    marks = [mark_of(run) for run in elements]
    return list(elements[marks.index("separate") + 1 : -1]) if "separate" in marks else []


def _write_merge_field(elements: Sequence[Element], content: Content) -> Element:
    """As a mail merge does, it leaves text in the field's place."""
    code, text = _code(elements), content.text
    if case := re.search(r"(?i)\\\*\s*(upper|lower)", code):
        text = text.upper() if case[1].lower() == "upper" else text.lower()
    text = text and _switch(code, "b") + text + _switch(code, "f")
    return replace_with_text(elements, (_result(elements) or elements)[0], text)


def _legacy_blank(runs: Sequence[Element], setup: Element) -> Blank | None:
    kind = setting(setup, "textInput", "type") or "regular"
    enabled = setup.find(W + "enabled")
    if kind not in ("regular", "number", "date") or (enabled is not None and not is_on(enabled)):
        return None
    hint = spelled_out(setting(setup, "name")) or setting(setup, "statusText")
    if setup.find(W + "checkBox") is not None:
        is_ticked = is_on(setup.find(f"{W}checkBox/{W}checked"))
        return Blank(runs, _write_box, hint=hint, is_box=True, is_filled=is_ticked)
    if setup.find(W + "ddList") is not None:
        options = [each.get(W + "val", "") for each in setup.iter(W + "listEntry")]
        keywords = choice_keywords(each for each in options if not PROMPT.fullmatch(each))
        blank = Blank(runs, _write_list, hint=hint, keywords=keywords, options=options)
        blank.is_filled = setting(setup, "ddList", "result") not in ("", "0")
        return blank
    text = "".join(map(run_text, _result(runs))).strip()
    is_prompt = PROMPT.fullmatch(text) or text == setting(setup, "textInput", "default")
    blank = Blank(runs, _write_text, hint=hint, is_filled=not is_prompt)
    picture, length = (
        setting(setup, "textInput", "format"),
        setting(setup, "textInput", "maxLength"),
    )
    if kind != "regular":
        blank.keywords = date_keywords(picture) if kind == "date" else number_keywords(picture)
    elif length.isdecimal() and int(length):
        blank.keywords = {"maxLength": int(length)}
    return blank


def _write_text(runs: Sequence[Element], content: Content) -> Element:
    result = _result(runs)
    model = (result or runs)[0]
    if content.flatten:
        return replace_with_text(runs, model, content.text)
    if not any(mark_of(run) == "separate" for run in runs):
        runs[-1].addprevious(separator := new_run(model))
        etree.SubElement(separator, W + "fldChar", {W + "fldCharType": "separate"})
    runs[-1].addprevious(run := new_run(model, content.text or _EMPTY_TEXT_FIELD))
    for old in result:
        remove(old)
    return run


def _write_box(runs: Sequence[Element], content: Content) -> Element:
    if content.flatten:
        return replace_with_text(runs, runs[0], "☐☒"[content.is_ticked])
    box = next(runs[0].iter(W + "checkBox"))
    child(box, "checked").set(W + "val", str(int(content.is_ticked)))
    return runs[0]


def _write_list(runs: Sequence[Element], content: Content) -> Element:
    """Such a list always shows one of its entries, so it gets an empty one to show for no value."""
    if content.flatten:
        return replace_with_text(runs, runs[0], content.text)
    choices = next(runs[0].iter(W + "ddList"))
    entries = [each.get(W + "val", "") for each in choices.iter(W + "listEntry")]
    index = content.option
    if index is None:
        index = next(
            (at for at, each in enumerate(entries) if PROMPT.fullmatch(each)), len(entries)
        )
    if index == len(entries):
        etree.SubElement(choices, W + "listEntry", {W + "val": " " * 5})
    child(choices, "result", 0).set(W + "val", str(index))
    for old in _result(runs):
        remove(old)
    return runs[0]
