"""Content controls: text, dates, lists and check boxes."""

import re
from collections.abc import Sequence
from datetime import date

from babel import localedata

from deg.documents.office.word_styles import W, is_on, setting
from deg.forms.keywords import LOCALE
from deg.forms.labels import spelled_out, words_of
from deg.forms.office.fields import choice_keywords
from deg.forms.office.package import Element, remove
from deg.forms.word.blank import Blank, Content, date_keywords
from deg.forms.word.runs import new_run, run_text, tag_of, text_of, within

_W14 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
_TYPES = {"text", "date", "dropDownList", "comboBox", "checkbox"}
_NOT_FOR_VALUES = {
    *("docPartObj", "docPartList", "group", "citation", "bibliography", "picture", "equation"),
    *("repeatingSection", "repeatingSectionItem"),
}
PROMPT = re.compile(
    r"(?i)\W*(?:click|tap|choose|select|enter|type|insert|pick|please)\b.*|\[.*\]|<.*>|[\W_]*"
)
STOCK_PROMPT = re.compile(r"(?i)click|choose an item|tap here|here to|^\W*enter (?:text|a date)")


def is_value_control(control: Element) -> bool:
    """False for one that only groups other content, is locked, or wraps the template's own text."""
    tags = {tag_of(each) for each in control.iterfind(W + "sdtPr/*")}
    content = control.find(W + "sdtContent")
    if content is None or tags & _NOT_FOR_VALUES or "{{" in text_of(content):
        return False
    if setting(control, "sdtPr", "lock") in ("contentLocked", "sdtContentLocked"):
        return False
    # LibreOffice saves a second, bare control inside a check box.
    inner = [W + tag for tag in ("tr", "drawing", "pict", "fldChar", "fldSimple")]
    inner += [] if tags & _TYPES else [W + "sdt"]
    if next(content.iter(*inner), None) is not None:
        return False
    is_short = len(text_of(content)) <= 80 and len(list(within(content, "p"))) <= 1
    if tags & _TYPES or _is_placeholder(control):
        return True
    is_named = "alias" in tags or not setting(control, "sdtPr", "tag").startswith("goog_rdk")
    return is_short and is_named and bool(tags & {"alias", "tag"})


def control_blank(control: Element) -> Blank:
    text, tag = text_of(control), spelled_out(setting(control, "sdtPr", "tag"))
    title = setting(control, "sdtPr", "alias").strip()
    is_own_name = words_of(text) in (words_of(title), words_of(tag))
    is_prompt = _is_placeholder(control) or is_own_name or bool(PROMPT.fullmatch(text))
    prompt = text.strip("[]<> .") if is_prompt and not STOCK_PROMPT.search(text) else ""
    title = title if " " in title else spelled_out(title)
    blank = Blank([control], _write, title, tag or prompt, is_filled=not is_prompt)
    if (binding := control.find(W + "sdtPr/{*}dataBinding")) is not None:
        blank.key = binding.get(W + "storeItemID", "") + binding.get(W + "xpath", "")
    if (box := control.find(f"{W}sdtPr/{_W14}checkbox/{_W14}checked")) is not None:
        blank.is_filled = box.get(_W14 + "val") in ("1", "true")
    if control.find(f"{W}sdtPr/{_W14}checkbox") is not None:
        blank.is_box = True
    elif (picker := control.find(f"{W}sdtPr/{W}date")) is not None:
        blank.keywords = date_keywords(setting(picker, "dateFormat"))
        language = setting(picker, "lid").replace("-", "_")
        if not language.startswith("en") and localedata.exists(language):
            blank.keywords[LOCALE] = language
    elif items := _items(control):
        blank.options = [each.get(W + "displayText") or each.get(W + "value", "") for each in items]
        blank.keywords = choice_keywords(blank.options)
    return blank


def _is_placeholder(control: Element) -> bool:
    return is_on(control.find(f"{W}sdtPr/{W}showingPlcHdr"))


def _items(control: Element) -> list[Element]:
    """Without the “Choose an item.” that Word lists first, which has no value."""
    items = control.iterfind(f"{W}sdtPr/*/{W}listItem")
    return [
        each
        for each in items
        if each.get(W + "value") != "" and not STOCK_PROMPT.search(each.get(W + "displayText", ""))
    ]


def _write(elements: Sequence[Element], content: Content) -> Element:
    (control,) = elements
    # Word would replace the value with the one in the XML that the control is bound to.
    for binding in control.findall(W + "sdtPr/{*}dataBinding"):
        remove(binding)
    if (box := control.find(f"{W}sdtPr/{_W14}checkbox")) is not None:
        run = _show(control, _tick(box, content.is_ticked))
    elif content.text or content.flatten or not _is_placeholder(control):
        _store_value(control, content)
        run = _show(control, content.text)
    else:
        return control
    if content.flatten:
        for inner in control.findall(W + "sdtContent/*"):
            control.addprevious(inner)
        remove(control)
    return run


def _tick(box: Element, is_ticked: bool) -> str:
    """Returns the character that shows the state."""
    if (checked := box.find(_W14 + "checked")) is None:
        box.insert(0, checked := box.makeelement(_W14 + "checked"))
    checked.set(_W14 + "val", str(int(is_ticked)))
    state = box.find(_W14 + ("checkedState" if is_ticked else "uncheckedState"))
    code = None if state is None else state.get(_W14 + "val")
    return chr(int(code, 16)) if code else "☐☒"[is_ticked]


def _store_value(control: Element, content: Content) -> None:
    for setup in control.iterfind(W + "sdtPr/*"):
        if setup.tag == W + "date":
            setup.attrib.pop(W + "fullDate", "")
            if isinstance(content.moment, date):
                setup.set(W + "fullDate", f"{content.moment.isoformat()}T00:00:00"[:19] + "Z")
        elif tag_of(setup) in ("dropDownList", "comboBox"):
            setup.attrib.pop(W + "lastValue", "")
            if content.option is not None:
                setup.set(W + "lastValue", _items(control)[content.option].get(W + "value", ""))
        elif setup.tag == W + "text" and "\n" in content.text:
            setup.set(W + "multiLine", "1")


def _show(control: Element, text: str) -> Element:
    """The text takes the control's own look, and not its grey prompt's."""
    (holder,) = control.findall(W + "sdtContent")
    model = max(within(holder, "r"), key=lambda each: len(run_text(each)), default=None)
    if _is_placeholder(control) and control.find(f"{W}sdtPr/{W}rPr") is not None:
        model = control.find(W + "sdtPr")
    run = new_run(model, text)
    if _is_placeholder(control) and model is not control.find(W + "sdtPr"):
        for look in run.findall(f"{W}rPr/{W}rStyle") + run.findall(f"{W}rPr/{W}color"):
            remove(look)
    for flag in control.findall(f"{W}sdtPr/{W}showingPlcHdr"):
        remove(flag)
    paragraphs = list(within(holder, "p"))
    for old in [*paragraphs[1:], *within(holder, "r", "sdt")]:
        remove(old)
    (paragraphs[0] if paragraphs else holder).append(run)
    return run
