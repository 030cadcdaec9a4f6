"""A question is what becomes one field of the schema. It may have several controls."""

from dataclasses import dataclass, field, replace

from deg.forms.labels import Label, parse_label, parse_tool_tip, words_of
from deg.forms.pdf.controls import Control
from deg.forms.pdf.geometry import Rect
from deg.forms.pdf.links import Link
from deg.forms.value_types import type_from_label
from deg.schema.keywords import Keywords

_SHORT_TITLE = 6
_LONG_LIST = 20
"""A list with more choices is searched for in the text, as weighing each would be slow."""


@dataclass(eq=False)
class Question:
    controls: list[Control]
    label: Label
    keywords: Keywords
    link: Link
    members: list["Question"] = field(default_factory=list)
    """An object's properties, or the columns of an array's rows."""

    @property
    def start(self) -> Rect:
        return self.controls[0].rect

    @property
    def rect(self) -> Rect:
        return Rect.around(control.rect for control in self.controls)


def blank_question(control: Control) -> Question:
    label = label_of(control.tool_tip, control.caption, control.name_words)
    keywords = dict(control.keywords)
    guessed = type_from_label(label.title, f"{control.tool_tip} {control.caption} {control.hint}")
    if not keywords:
        keywords = guessed if control.prefix not in ("$", "£", "€") else {"type": "number"}
    if len(keywords.get("enum", ())) > _LONG_LIST:
        keywords["x-deg-mode"] = "extract"
    if control.limit and keywords["type"] == "string" and "format" not in keywords:
        keywords["maxLength"] = control.limit
    link = control.link | ({"prefix": control.prefix} if control.prefix else {})
    if control.follows is not None:
        link["if_ticked"] = control.follows.link
        option = parse_label(control.follows.caption).title
        if not set(words_of(option)) <= set(words_of(label.title)):
            label = replace(label, title=f"{option}: {label.title}")
    return Question([control], label, keywords, link)


def label_of(tool_tip: str, caption: str, name_words: str) -> Label:
    """From the tool tip, else from the printed label or the field's name, whichever says more."""
    printed = parse_label(caption)
    if (tip := parse_tool_tip(tool_tip, caption)).title:
        is_wordy = len(words_of(tip.title)) > _SHORT_TITLE + 2 and "?" not in tip.title
        shared = set(words_of(printed.name)) & set(words_of(tip.title))
        if is_wordy and shared and len(words_of(printed.title)) <= 4:
            return replace(tip, title=printed.title)
        is_asked_on_page = printed.title.endswith("?") and not tip.title.endswith("?")
        is_bare = words_of(tip.description) == words_of(tip.title)
        return (
            replace(tip, description=printed.description) if is_asked_on_page and is_bare else tip
        )
    named = parse_label(name_words)
    own, on_page = set(words_of(named.title)), set(words_of(printed.title))
    if not own or (len(own) == 1 and on_page):
        return printed
    is_short = len(on_page) <= _SHORT_TITLE and not printed.title.endswith("?")
    if is_short and own & on_page and not own > on_page:
        return printed
    return Label(named.title, "" if own > on_page else printed.description)


def columns_of(questions: list[Question]) -> list[list[Question]]:
    """In the order in which they are read, page after page."""
    pages = sorted({question.rect.page for question in questions})
    on_pages = ([each for each in questions if each.rect.page == page] for page in pages)
    return [column for on_page in on_pages for column in _columns(on_page)]


def rows_of(questions: list[Question]) -> list[list[Question]]:
    """Questions that start on one line, from the top and from the left."""
    rows: list[list[Question]] = []
    for question in sorted(questions, key=lambda each: each.start.left):
        rect = question.start
        level = [row for row in rows if row[-1].start.is_level_with(rect)]
        if level:
            min(level, key=lambda row: abs(row[-1].start.top - rect.top)).append(question)
        else:
            rows.append([question])
    return sorted(rows, key=lambda row: row[0].start.top)


def _columns(questions: list[Question]) -> list[list[Question]]:
    """A page has columns where nothing crosses a gap, and the two sides do not share their rows."""
    rects = sorted((each.rect for each in questions), key=lambda rect: rect.left)
    for at in range(3, len(rects) - 2):
        left, right = rects[:at], rects[at:]
        if max(rect.right for rect in left) < right[0].left:
            shared = sum(any(abs(a.bottom - b.bottom) < 2 for b in right) for a in left)
            if shared < 0.5 * min(len(left), len(right)):
                first = [each for each in questions if each.rect.left < right[0].left]
                return [first, *_columns([each for each in questions if each not in first])]
    return [questions]
