"""The blanks in one paragraph: controls, fields, `{{placeholders}}`, lines and printed boxes."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass

from lxml import etree

from deg.documents.office.word_styles import W
from deg.forms.office.package import Element, remove
from deg.forms.word.blank import Blank, Content
from deg.forms.word.controls import control_blank, is_value_control
from deg.forms.word.field_codes import field_blank, mark_of
from deg.forms.word.runs import (
    is_underlined,
    new_run,
    replace_with_text,
    run_text,
    set_text,
    split_parts,
    split_text,
    within,
)

_OBJECT = "\ufffc"
"""Stands for a control or a field in a paragraph's text."""
_MARKER = re.compile(
    r"\{\{\s*(?P<name>[^\W\d][\w .'/-]{0,80}?)\s*(?:\|[^{}]{1,80})?\}\}"
    r"|\[(?i:insert|enter) (?P<prompt>[^\[\]\n]{2,60})\]"
    r"|(?P<box>[☐□❑❒◻]|\[ {1,3}\])"
    r"|(?P<date>_{2,} ?[/.-] ?_{2,} ?[/.-] ?(?:20)?_{2,})"
    r"|(?P<line>_{3,}(?: ?_+)*|(?<![.…])(?:[.…]{6,}+|…{3,}+)(?!\s*\d+$))"
    rf"|(?P<object>{_OBJECT})"
    r"|(?P<gap>(?<=[:：])[ \t]*(?=\n|$)|(?<=[:：]) *(?=\t+[^\t:：_\ufffc{]{1,40}[:：]))"
)
_RUN_PROPERTIES_AFTER_UNDERLINE = (
    *("effect", "bdr", "shd", "fitText", "vertAlign", "rtl", "cs", "em", "lang"),
    *("eastAsianLayout", "specVanish", "oMath", "rPrChange"),
)


@dataclass
class _Piece:
    text: str
    run: Element | None = None
    blank: Blank | None = None


def paragraph_blanks(paragraph: Element) -> list[Blank]:
    """Splits the paragraph's runs, so that each blank is made of whole ones."""
    for control in paragraph.iterancestors(W + "sdt"):
        if is_value_control(control):
            return [control_blank(control)] if next(within(control, "p")) is paragraph else []
    pieces = list(_pieces(paragraph))
    _show_ruled_space(paragraph, pieces)
    text = "".join(piece.text for piece in pieces)
    blanks: list[Blank] = []
    end = 0
    for marker in _MARKER.finditer(text):
        if (blank := _blank(marker, pieces)) is not None:
            blank.before, blank.after = text[end : marker.start()], text[marker.end() :]
            if blanks:
                blanks[-1].after = blank.before
            blanks.append(blank)
            end = marker.end()
    return blanks


def empty_paragraph_blank(paragraph: Element) -> Blank:
    return Blank([paragraph], _write_in_paragraph, is_explicit=False)


def is_after_colon(blank: Blank) -> bool:
    """Whether nothing marks it but its label's colon, which may as well introduce what follows."""
    return blank.write is _write_after_label


def _pieces(parent: Element) -> Iterator[_Piece]:
    field: list[Element] = []
    depth = 0
    for element in list(within(parent, "r", "sdt", "fldSimple")):
        if element.tag == W + "sdt":
            if is_value_control(element):
                yield _Piece(_OBJECT, blank=control_blank(element))
            else:
                yield from _pieces(element)
        elif element.tag == W + "fldSimple":
            yield _Piece(_OBJECT, blank=field_blank([element]))
        else:
            for run in split_parts(element):
                depth += mark_of(run) == "begin"
                if not depth:
                    yield _Piece(run_text(run), run)
                    continue
                field.append(run)
                if not (depth := depth - (mark_of(run) == "end")):
                    yield _Piece(_OBJECT, blank=field_blank(field))
                    field = []


def _show_ruled_space(paragraph: Element, pieces: Sequence[_Piece]) -> None:
    """Underlined spaces and tabs, and tabs whose stop draws a line, count as underscores."""
    stops = paragraph.iterfind(f"{W}pPr/{W}tabs/{W}tab")
    leaders = [stop.get(W + "leader") for stop in stops if stop.get(W + "val") != "clear"]
    text = "".join(piece.text for piece in pieces)
    is_contents_line = re.search(r"\t[\d\ufffc]+$", text)
    for piece in pieces:
        leader = leaders.pop(0) if piece.text == "\t" and leaders else None
        is_ruled = leader in ("underscore", "heavy", "dot") and not is_contents_line
        if piece.text.isspace() and piece.text != "\n" and piece.run is not None:
            if piece.text == "\t" and (is_ruled or is_underlined(piece.run)):
                piece.text = "___"
            elif len(piece.text) >= 3 and is_underlined(piece.run):
                piece.text = "_" * len(piece.text)


def _blank(marker: re.Match[str], pieces: list[_Piece]) -> Blank | None:
    if marker.lastgroup == "gap":
        label = _isolate(pieces, marker.start() - 1, marker.start())
        return Blank(_runs(label), _write_after_label, is_explicit=False)
    covered = _isolate(pieces, *marker.span())
    match marker.lastgroup:
        case "object":
            return covered[0].blank
        case "name" | "prompt":
            name = marker[marker.lastgroup]
            return Blank(_runs(covered), _write_over, name, key=name.casefold())
        case "box":
            return Blank(_runs(covered), _write_box, is_box=True, is_explicit=False)
    keywords = {"type": "string", "format": "date"} if marker["date"] else {}
    return Blank(_runs(covered), _write_on_line, keywords=keywords, is_explicit=False)


def _runs(pieces: Sequence[_Piece]) -> list[Element]:
    return [piece.run for piece in pieces if piece.run is not None]


def _isolate(pieces: list[_Piece], start: int, end: int) -> list[_Piece]:
    """The pieces from `start` to `end` in the paragraph's text, once they are cut there."""
    covered, offset, index = [], 0, 0
    while index < len(pieces) and offset < end:
        piece = pieces[index]
        cut = (start if offset < start else end) - offset
        if cut < len(piece.text) and piece.run is not None and run_text(piece.run) == piece.text:
            pieces.insert(index + 1, _Piece(piece.text[cut:], split_text(piece.run, cut)))
            piece.text = piece.text[:cut]
        offset += len(piece.text)
        index += 1
        if offset > start and piece.text:
            covered.append(piece)
    return covered


def _write_over(runs: Sequence[Element], content: Content) -> Element:
    run = replace_with_text(runs, runs[0], content.text)
    for highlight in run.findall(f"{W}rPr/{W}highlight"):  # It marked what was left to do.
        remove(highlight)
    return run


def _write_box(runs: Sequence[Element], content: Content) -> Element:
    if not content.is_ticked:
        return runs[0]
    return replace_with_text(runs, runs[0], "[X]" if run_text(runs[0])[0] == "[" else "☒")


def _write_on_line(runs: Sequence[Element], content: Content) -> Element:
    """The value is underlined, and what is left of the line follows it."""
    if not content.text:
        return runs[0]
    line = "".join(map(run_text, runs))
    runs[0].addprevious(run := new_run(runs[0], content.text))
    _underline(run)
    if "\t" not in line:
        rest = line[0] * (len(line) - len(content.text) * 5 // 4) if len(set(line)) == 1 else ""
        replace_with_text(runs, runs[0], rest)
    return run


def _underline(run: Element) -> None:
    if (properties := run.find(W + "rPr")) is None:
        run.insert(0, properties := etree.Element(W + "rPr"))
    if properties.find(W + "u") is None:
        # Word is strict about the order of a run's properties.
        later = {W + tag for tag in _RUN_PROPERTIES_AFTER_UNDERLINE}
        at = sum(each.tag not in later and str(each.tag).startswith(W) for each in properties)
        properties.insert(at, etree.Element(W + "u", {W + "val": "single"}))


def _write_after_label(runs: Sequence[Element], content: Content) -> Element:
    run = deepcopy(runs[-1])
    set_text(run, content.text and f" {content.text}")
    for emphasis in [*run.iter(W + "b", W + "bCs", W + "u", W + "caps")]:
        remove(emphasis)
    runs[-1].addnext(run)
    return run


def _write_in_paragraph(elements: Sequence[Element], content: Content) -> Element:
    (paragraph,) = elements
    model = next(within(paragraph, "r"), None)
    has_look = model is not None and model.find(W + "rPr") is not None
    paragraph.append(run := new_run(model if has_look else paragraph.find(W + "pPr"), content.text))
    return run
