"""PowerPoint presentations: what each slide shows.

python-pptx does not tell struck or raised text, nor a hidden shape, so the XML is walked here.
"""

import posixpath
import re
from collections.abc import Iterator

from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.formats import FileKind
from deg.documents.layout.blocks import WIDEST_SPAN, Block, Cell, Grid
from deg.documents.layout.scripts import Script
from deg.documents.office.package import damage_reported
from deg.documents.omissions import Omission
from deg.documents.richtext.markup import Element, XmlPackage, attributes, count_of, local_name
from deg.documents.richtext.story import ParagraphStyle, Stories, Story, TextStyle

_TRUE = ("1", "true")


def read(data: bytes, context: ReadContext) -> Document:
    with damage_reported(context):
        package, stories = XmlPackage(data, context), Stories(context)
        main = _targets(package, "", "officeDocument").popitem()[1]
        presentation, paths = package.xml(main), _targets(package, main, "slide")
        sizes = map(attributes, presentation.iterchildren("{*}sldSz"))
        size = next(((int(each["cx"]), int(each["cy"])) for each in sizes), None)
        listed = presentation.findall("{*}sldIdLst/{*}sldId")
        context.check_pages(len(listed))
        blocks: list[Block] = []
        for number, entry in enumerate(listed):
            context.report(f"Reading slide {number + 1}", number / len(listed))
            path = next(paths[value] for name, value in entry.items() if name.endswith("}id"))
            if (slide := package.xml(path)).get("show", "1") not in _TRUE:
                stories.omissions.add(Omission.SLIDES)
                continue
            diagrams = map(package.xml, _targets(package, path, "diagramDrawing").values())
            for part in (slide, *diagrams):
                for tree in part.iter("{*}spTree"):
                    blocks += _shapes(tree, size if part is slide else None, stories)
        return stories.document([blocks], FileKind.PPTX)


def _targets(package: XmlPackage, part: str, role: str) -> dict[str, str]:
    """The paths of the parts that it uses in that role, by their ids."""
    folder, name = posixpath.split(part)
    if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in package.names:
        return {}
    return {
        link["Id"]: posixpath.normpath(posixpath.join("/", folder, link["Target"]))[1:]
        for link in map(attributes, package.xml(listing))
        if link["Type"].endswith(f"/{role}")
    }


def _shapes(group: Element, size: tuple[int, int] | None, stories: Stories) -> Iterator[Block]:
    """The title, then from the top down. A group has its own scale, so it is given no `size`."""
    for shape in sorted(group, key=lambda each: (not _is_title(each), _frame(each)[1::-1])):
        left, top, width, height = _frame(shape)
        is_outside = size and not (-width <= left <= size[0] and -height <= top <= size[1])
        if is_outside or any(each.get("hidden") in _TRUE for each in shape.iterfind("*/{*}cNvPr")):
            if any((each.text or "").strip() for each in shape.iter("{*}t")):
                stories.omissions.add(Omission.HIDDEN)
        elif local_name(shape) in ("grpSp", "AlternateContent", "Choice"):
            yield from _shapes(shape, None, stories)
        elif (table := shape.find("{*}graphic//{*}tbl")) is not None:
            yield _grid(table, stories)
        elif local_name(shape) == "sp":
            yield from ("", *_text(shape, stories, _is_title(shape)), "")


def _is_title(shape: Element) -> bool:
    holders = shape.iterfind("*/{*}nvPr/{*}ph")
    return any(holder.get("type") in ("title", "ctrTitle") for holder in holders)


def _frame(shape: Element) -> tuple[int, int, int, int]:
    """Left, top, width and height. They are 0 for a shape that the slide's layout places."""
    frames = [*shape.iterfind("{*}xfrm"), *shape.iterfind("*/{*}xfrm")]
    parts = frames[0].iterchildren("{*}off", "{*}ext") if frames else ()
    found = {name: int(value) for part in parts for name, value in attributes(part).items()}
    return found.get("x", 0), found.get("y", 0), found.get("cx", 0), found.get("cy", 0)


def _grid(table: Element, stories: Stories) -> Grid:
    cells = [
        Cell(
            _text(cell, stories),
            row,
            column,
            count_of(own, "rowSpan"),
            min(count_of(own, "gridSpan"), WIDEST_SPAN),
        )
        for row, element in enumerate(table.iterchildren("{*}tr"))
        for column, cell in enumerate(element.iterchildren("{*}tc"))
        for own in [attributes(cell)]
        if own.get("hMerge") not in _TRUE and own.get("vMerge") not in _TRUE
    ]
    return Grid(cells)


def _text(holder: Element, stories: Stories, is_title: bool = False) -> list[Block]:
    story = Story(stories)
    for paragraph in holder.iterfind("{*}txBody/{*}p"):
        for run in paragraph.iterchildren("{*}r", "{*}fld", "{*}br"):
            text = "\n" if local_name(run) == "br" else run.findtext("{*}t") or ""
            story.add(text, _style(run.find("{*}rPr")))
        bullets = paragraph.iterfind("{*}pPr/*")
        is_item = any(local_name(each) in ("buChar", "buAutoNum") for each in bullets)
        story.end_paragraph(ParagraphStyle(is_heading=is_title), "-" * is_item)
    return story.blocks()


def _style(properties: Element | None) -> TextStyle:
    if properties is None:
        return TextStyle()
    lift = properties.get("baseline", "0")
    is_level = not re.search("[1-9]", lift)
    return TextStyle(
        script=Script.BASELINE if is_level else Script.SUB if lift[0] == "-" else Script.SUPER,
        is_struck=properties.get("strike", "noStrike") != "noStrike",
        is_hidden=properties.find("{*}noFill") is not None and properties.find("{*}ln/*") is None,
    )
