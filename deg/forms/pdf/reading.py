"""A PDF form as a schema."""

import re
from collections import Counter
from copy import deepcopy

from deg import pointers
from deg.documents.geometry import Box
from deg.forms.form import Form, FormError, FormKind
from deg.forms.keywords import OFF
from deg.forms.labels import Label, unique_name
from deg.forms.pdf import blanks
from deg.forms.pdf.captions import PrintedPage
from deg.forms.pdf.choices import tick_questions
from deg.forms.pdf.controls import Control, ControlKind, controls_of
from deg.forms.pdf.file import as_pdf, opened
from deg.forms.pdf.geometry import Rect, Size
from deg.forms.pdf.grouping import questions_of
from deg.forms.pdf.links import drawn_link
from deg.forms.pdf.naming import properties_of
from deg.forms.pdf.pages import Word, page_picture, page_words
from deg.forms.pdf.questions import Question, blank_question
from deg.forms.pdf.view import field_boxes, page_sizes
from deg.forms.pdf.widgets import widgets_of
from deg.schema.keywords import Keywords
from deg.wording import counted

MAX_FLAT_PAGES = 50
"""Pages of a flat form that are searched for blanks."""

_SIGNATURE = re.compile(r"(?i)^(?!.*\b(?:date|name|title)\b).*\b(?:signature|sign here|signed$)")
_FIGURES = re.compile(r"\d[.,]\d\d$|\d[-/.]\d\d?[-/.]\d")


def read(data: bytes, name: str) -> Form:
    sizes = page_sizes(data, name)
    controls, left_alone, filled = _own_controls(data, name)
    pdf, notes = as_pdf(data, name), []
    if controls:
        numbers = sorted({control.rect.page for control in controls})
        words = page_words(pdf, numbers, name, not all(each.tool_tip for each in controls))
    else:
        words = page_words(pdf, list(range(1, len(sizes) + 1))[:MAX_FLAT_PAGES], name, True)
        controls = _proposed(pdf, name, words, sizes)
        notes.append(
            "The form has no fields of its own, so its blanks were proposed from its lines and "
            "boxes. Check them, and draw any that are missing."
        )
        if len(sizes) > MAX_FLAT_PAGES:
            notes.append(f"Only the first {MAX_FLAT_PAGES} pages were searched for blanks.")
    questions = questions_of(controls, words)
    signatures = [each for each in questions if _is_signature(each)]
    left_alone += Counter(signature=len(signatures))
    properties = properties_of([each for each in questions if each not in signatures])
    unlabelled = sum(OFF in each for each in properties.values())
    schema = {"title": name.rpartition(".")[0] or name, "type": "object", "properties": properties}
    return Form(name, FormKind.PDF, data, schema, (*notes, *_notes(left_alone, filled, unlabelled)))


def is_blank(data: bytes, name: str) -> bool:
    """A flat PDF needs several labelled blanks at its start, and hardly any amounts or dates."""
    controls, _, filled = _own_controls(data, name)
    if controls:
        return len(filled) < min(0.15 * len({each.field_name for each in controls}), 4)
    pdf, sizes = as_pdf(data, name), page_sizes(data, name)
    words = page_words(pdf, [1, 2][: len(sizes)], name, recognise=False)
    texts = [word.text for on_page in words.values() for word in on_page]
    if not texts or sum(bool(_FIGURES.search(text)) for text in texts) > 2:
        return False
    questions = questions_of(_proposed(pdf, name, words, sizes), words)
    asked = [x for x in questions if not _is_signature(x) and x.label.title != "Date signed"]
    return len(asked) >= 5


def add_blank(
    data: bytes, schema: Keywords, box: Box, title: str | None = None, tick: bool = False
) -> tuple[Keywords, str]:
    """The schema with a field for a blank that the user drew, and that field's pointer."""
    sizes = page_sizes(data)
    if not 1 <= box.page <= len(sizes):
        raise FormError(f"The form has no page {box.page}.")
    size = sizes[box.page - 1]
    rect = Rect.of_box(box, size)
    if min(rect.width, rect.height) < 4:
        raise FormError("The blank is too small to write in.")
    kind = ControlKind.TICK if tick else ControlKind.TEXT
    control = Control(kind, rect, drawn_link(rect.box(size), tick))
    boxes = [each for found in field_boxes(data, schema).values() for each in found]
    others = [
        Control(ControlKind.TEXT, Rect.of_box(x, size), {}) for x in boxes if x.page == box.page
    ]
    words = page_words(as_pdf(data, "The form"), [box.page], "The form", recognise=not title)
    PrintedPage(words[box.page], [control, *others]).label_controls()
    control.caption = title or control.caption
    question = next(tick_questions([control], {})) if tick else blank_question(control)
    if title:
        question.label = Label(title)
    ((name, field),) = properties_of([question]).items()
    changed = deepcopy(schema)
    name = unique_name(name, changed.setdefault("properties", {}))
    changed["properties"][name] = field
    return changed, pointers.child("", name)


def _own_controls(data: bytes, name: str) -> tuple[list[Control], Counter[str], set[str]]:
    """With the kinds of field that are left alone, and the names of those that hold a value."""
    with opened(data, name) as reader:
        controls, left_alone = controls_of(reader)
        filled = {widget.name for widget in widgets_of(reader) if widget.value}
    return controls, left_alone, filled & {control.field_name for control in controls}


def _proposed(
    pdf: bytes, name: str, words: dict[int, list[Word]], sizes: list[Size]
) -> list[Control]:
    return [
        control
        for page, on_page in words.items()
        for control in blanks.find_blanks(
            page_picture(pdf, page, blanks.SCALE, name), on_page, page, sizes[page - 1]
        )
    ]


def _is_signature(question: Question) -> bool:
    return question.controls[0].kind is ControlKind.TEXT and bool(
        _SIGNATURE.match(question.label.title)
    )


def _notes(left_alone: Counter[str], filled: set[str], unlabelled: int) -> list[str]:
    notes = []
    if left_alone:
        kinds = ", ".join(counted(count, kind) for kind, count in left_alone.items())
        notes.append(f"Left alone: {kinds}.")
    if filled:
        notes.append(
            f"The form already has a value in {counted(len(filled), 'field')}. "
            "Saving replaces or clears it, unless the field is switched off."
        )
    if unlabelled:
        notes.append(
            f"No label was found for {counted(unlabelled, 'field')}. "
            "Such a field is switched off until you name it and switch it on."
        )
    return notes
