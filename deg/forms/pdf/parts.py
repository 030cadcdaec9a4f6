"""Joining the controls that share one value: a split number or date, or the lines of a text."""

import re
from collections.abc import Iterator
from dataclasses import replace

from deg.forms.keywords import FORMAT
from deg.forms.labels import PART_HINT, sentences_of, words_of
from deg.forms.pdf.controls import Control, ControlKind
from deg.forms.pdf.questions import Question, rows_of
from deg.forms.value_types import date_pattern, type_from_label

_WIDEST_GAP = 24.0
_WIDEST_PART = 110.0
_LONGEST_PART = 8
_UNITS = {"day": "dd", "dd": "dd", "month": "MM", "mm": "MM", "mo": "MM"}
_UNITS |= {"year": "yyyy", "yyyy": "yyyy", "yr": "yyyy", "yy": "yy"}


def join_parts(questions: list[Question]) -> list[Question]:
    joined: list[Question] = []
    for row in rows_of(questions):
        for run in _runs(row):
            whole = None if len(run) == 1 else _date(run) or _time(run) or _number(run)
            joined += [whole] if whole else run
    return joined


def join_lines(questions: list[Question]) -> list[Question]:
    """A blank without a label of its own goes on from the one above it."""
    joined: list[Question] = []
    for question in sorted(questions, key=lambda each: (each.rect.page, each.rect.top)):
        above = next((each for each in joined if _goes_on(each, question)), None)
        if above is None:
            joined.append(question)
        else:
            above.link = {"lines": [*above.link.get("lines", [above.link]), question.link]}
            above.controls += question.controls
            above.keywords.pop("maxLength", None)
    return joined


def _goes_on(above: Question, below: Question) -> bool:
    if not (_is_text(above) and _is_text(below) and above.label.title):
        return False
    a, b = above.controls[-1].rect, below.rect
    is_under = (
        a.page == b.page
        and -2 < b.top - a.bottom < 12
        and abs(a.right - b.right) < 40
        and a.shared_width(b) > 0.6 * b.width
    )
    is_unnamed = not below.label.title or (
        below.label == above.label and not below.controls[0].caption
    )
    return is_under and is_unnamed and above.keywords.keys() <= {"type", "maxLength"}


def _is_text(question: Question) -> bool:
    return question.controls[0].kind is ControlKind.TEXT and "parts" not in question.link


def _runs(row: list[Question]) -> Iterator[list[Question]]:
    run = row[:1]
    for question in row[1:]:
        if _is_next_part(run, question):
            run.append(question)
        else:
            yield run
            run = [question]
    yield run


def _is_next_part(run: list[Question], question: Question) -> bool:
    first, last, control = run[0], run[-1], question.controls[0]
    gap = question.rect.left - last.rect.right
    if first.keywords.get("format") == "time":
        return len(run) == 1 and {"AM", "PM"} <= _options(question).keys() and gap < 2 * _WIDEST_GAP
    if not (_is_text(last) and _is_text(question)):
        return False
    if max(last.rect.width, question.rect.width) > _WIDEST_PART and not control.limit:
        return False
    if _unit(control) and _unit(last.controls[0]):
        return gap < 2 * _WIDEST_GAP and _unit(control) not in [_unit(x.controls[0]) for x in run]
    is_hinted = any(PART_HINT.match(each.rstrip(".")) for each in sentences_of(control.tool_tip))
    is_unnamed = bool(first.label.title) and _bare_title(question) in ("", _bare_title(first))
    # The cells of a table are unnamed too, but have no sign between them and no small limit.
    is_divided = bool(re.search(r"[-–/().]", f"{last.controls[0].hint} {control.hint}"))
    is_divided = is_divided or (gap > 3 and first.keywords.get("format") == "date")
    is_short = (control.limit or _LONGEST_PART + 1) <= _LONGEST_PART
    return gap < _WIDEST_GAP and (is_hinted or (is_unnamed and (is_divided or is_short)))


def _bare_title(question: Question) -> str:
    return re.sub(r"\W*\d+$", "", question.label.title)


def _options(question: Question) -> dict[str, object]:
    options = question.link.get("options", {})
    return {name.upper().replace(".", ""): link for name, link in options.items()}


def _unit(control: Control) -> str | None:
    """The part of a date that the control is for."""
    last_sentence = "".join(sentences_of(control.tool_tip)[-1:])
    for text in (last_sentence, control.hint, control.name_words, control.caption):
        units = [_UNITS[word] for word in words_of(text) if word in _UNITS]
        if len({unit[0] for unit in units}) == 1:
            return "yy" if units[0] == "yyyy" and control.limit == 2 else units[-1]
    return None


def _date(run: list[Question]) -> Question | None:
    controls = [question.controls[0] for question in run]
    units = [_unit(control) or "?" for control in controls]
    if "?" in units and len(run) == 3:
        texts = (f"{each.tool_tip} {each.caption} {each.hint}" for each in controls)
        units = re.findall("d+|M+|y+", date_pattern(" ".join(texts)) or "")
    if sorted(unit[0] for unit in units) != ["M", "d", "y"]:
        return None
    label = run[0].label
    words = re.sub(r"(?i)\w+[- ]digit", "", label.title).split()
    title = " ".join(word for word in words if word.lower() not in _UNITS)
    title = re.sub(r"^of ", "Date of ", title) or label.section or "Date"
    parts = [each.link | {"format": unit} for each, unit in zip(run, units, strict=True)]
    keywords = {"type": "string", "format": "date", FORMAT: "/".join(units)}
    return Question(
        controls, replace(label, title=title, description=""), keywords, {"parts": parts}
    )


def _time(run: list[Question]) -> Question | None:
    clock, half = run[0], run[-1]
    if "options" not in half.link:
        return None
    options = {name: _options(half)[name] for name in ("AM", "PM")}
    parts = [clock.link | {"format": "hh:mm"}, {"options": options, "format": "a"}]
    keywords = clock.keywords | {FORMAT: "hh:mm a"}
    return Question(clock.controls + half.controls, clock.label, keywords, {"parts": parts})


def _number(run: list[Question]) -> Question | None:
    controls = [question.controls[0] for question in run]
    label = run[0].label
    keywords = type_from_label(label.title)
    if keywords["type"] == "number" or "format" in keywords or any(map(_unit, controls)):
        return None
    if all(control.limit == 1 for control in controls):
        keywords["maxLength"] = len(controls)
    return Question(controls, label, keywords, {"parts": [each.link for each in run]})
