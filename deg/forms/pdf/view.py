"""A form's pages and the boxes of its fields, for showing it. Safe on any thread."""

from collections import defaultdict

from deg.documents.geometry import Box
from deg.documents.rendering import Raster
from deg.forms.form import FormError
from deg.forms.pdf.file import as_pdf, opened
from deg.forms.pdf.geometry import PageFrame, Size
from deg.forms.pdf.links import links_by_pointer, places
from deg.forms.pdf.pages import page_picture
from deg.forms.pdf.widgets import Widget, widgets_of
from deg.schema.keywords import Keywords

_NAME = "The form"


def page_sizes(data: bytes, name: str = _NAME) -> list[Size]:
    """In points, as shown."""
    with opened(data, name) as reader:
        return [PageFrame(page, number).size for number, page in enumerate(reader.pages, 1)]


def draw_page(data: bytes, number: int, width: int) -> Raster:
    """A page, counted from 1, `width` pixels wide unless that is huge."""
    sizes = page_sizes(data)
    if not 1 <= number <= len(sizes):
        raise FormError(f"The form has no page {number}.")
    scale = (max(width, 1) - 0.001) / sizes[number - 1][0]
    picture = page_picture(as_pdf(data, _NAME), number, scale, _NAME)
    return Raster(picture.width, picture.height, picture.tobytes())


def field_boxes(data: bytes, schema: Keywords) -> dict[str, tuple[Box, ...]]:
    """By pointer, for every row that the form has room for. A choice has a box for each option."""
    by_name: dict[str, list[Widget]] = defaultdict(list)
    with opened(data, _NAME) as reader:
        for widget in widgets_of(reader):
            by_name[widget.name] += [widget] * widget.is_seen
        boxes: dict[str, list[Box]] = defaultdict(list)
        for pointer, link in links_by_pointer(schema, len(reader.pages)).items():
            for place in places(link):
                boxes[pointer] += (
                    [Box(*place["box"])]
                    if "field" not in place
                    else [
                        widget.rect.box(widget.frame.size)
                        for widget in by_name[place["field"]]
                        if "state" not in place or widget.state == place["state"]
                    ]
                )
    return {pointer: tuple(found) for pointer, found in boxes.items()}
