"""Reading, splitting and writing the runs of a paragraph."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy

from lxml import etree

from deg.documents.office.word_styles import W, is_on, setting
from deg.documents.symbol_fonts import symbol_text
from deg.forms.office.package import XML_SPACE, Element, remove, xml_text

_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A text box has paragraphs of its own, and a Fallback repeats its Choice for older programs.
_UNSHOWN = {"del", "moveFrom", "pPr", "sdtPr", "txbxContent", "Fallback"}


def tag_of(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def within(parent: Element, *tags: str) -> Iterator[Element]:
    """Its children with those tags, looking through wrappers such as links and insertions."""
    for child in parent:
        if tag_of(child) in tags:
            yield child
        elif tag_of(child) not in _UNSHOWN:
            yield from within(child, *tags)


def nearest(element: Element, tag: str) -> Element | None:
    return next(element.iterancestors(W + tag), None)


def child(parent: Element, tag: str, index: int | None = None) -> Element:
    """Its child with that tag, which is added at `index`, or else last, if there is none."""
    if (found := parent.find(W + tag)) is None:
        parent.insert(len(parent) if index is None else index, found := etree.Element(W + tag))
    return found


def run_text(run: Element) -> str:
    if is_on(run.find(f"{W}rPr/{W}vanish")):
        return ""
    return "".join(map(_part_text, run))


def _part_text(part: Element) -> str:
    if part.tag == W + "sym":
        return symbol_text(chr(int(part.get(W + "char", "20"), 16)), part.get(W + "font", ""))
    return (part.text or "") if part.tag == W + "t" else _MARKS.get(tag_of(part), "")


def text_of(element: Element) -> str:
    """Of a paragraph, a cell or a control, on one line."""
    paragraphs = list(within(element, "p")) or [element]
    return " ".join(" ".join("".join(map(run_text, within(p, "r"))) for p in paragraphs).split())


def is_underlined(run: Element) -> bool:
    return run.find(f"{W}rPr/{W}u") is not None and setting(run, "rPr", "u") != "none"


def is_bold(run: Element) -> bool:
    return is_on(run.find(f"{W}rPr/{W}b"))


def has_heading_style(paragraph: Element) -> bool:
    style = setting(paragraph, "pPr", "pStyle").lower()
    return bool(re.match(r"heading|title|subtitle|.?berschrift|titre|titolo|ttulo|kop\d", style))


def new_run(model: Element | None, text: str = "") -> Element:
    """A run with the look of `model`, which is anything that has run properties."""
    run = etree.Element(W + "r")
    if model is not None and (properties := model.find(W + "rPr")) is not None:
        run.append(copy := deepcopy(properties))
        for mark in copy.findall(W + "ins") + copy.findall(W + "del"):  # a paragraph mark's
            remove(mark)
    set_text(run, text)
    return run


def set_text(run: Element, text: str) -> None:
    for part in list(run):
        if part.tag != W + "rPr":
            remove(part)
    for piece in filter(None, re.split(r"([\n\t])", xml_text(text))):
        if piece in ("\n", "\t"):
            etree.SubElement(run, W + ("br" if piece == "\n" else "tab"))
        else:
            etree.SubElement(run, W + "t", {XML_SPACE: "preserve"}).text = piece


def replace_with_text(elements: Sequence[Element], model: Element | None, text: str) -> Element:
    elements[0].addprevious(run := new_run(model, text))
    for element in elements:
        remove(element)
    return run


def split_parts(run: Element) -> list[Element]:
    """Gives each text, tab or field mark in the run a run of its own."""
    runs = [run]
    for part in [each for each in run if each.tag != W + "rPr"][1:]:
        runs[-1].addnext(own := new_run(run))
        own.append(part)
        runs.append(own)
    return runs


def split_text(run: Element, offset: int) -> Element:
    """Cuts a run that holds one text in two, and returns the second."""
    text = run_text(run)
    set_text(run, text[:offset])
    run.addnext(second := new_run(run, text[offset:]))
    return second
