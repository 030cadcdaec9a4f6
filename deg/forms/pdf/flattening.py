"""Making a form's fields a part of its pages, so that they can no longer be edited."""

from pypdf import PdfWriter, Transformation
from pypdf.generic import IndirectObject, StreamObject

from deg.forms.labels import unique_name
from deg.forms.pdf import objects
from deg.forms.pdf.objects import get, items_of, put, resolved
from deg.forms.pdf.widgets import Flag, Widget, widgets_of


def flatten_fields(writer: PdfWriter) -> None:
    widgets = [
        each for each in widgets_of(writer) if each.is_seen and not each.has(Flag.PUSH_BUTTON)
    ]
    for number, page in enumerate(writer.pages, 1):
        resources = dict(resolved(page.get_inherited("/Resources")) or {})
        drawings = dict(get(resources, "/XObject") or {})
        content = ["Q"]
        for widget in (each for each in widgets if each.rect.page == number):
            if (picture := _picture(widget)) and (matrix := _placement(widget, resolved(picture))):
                name = unique_name(f"/Field{len(drawings)}", drawings)
                drawings[name] = picture
                content.append(f"q {' '.join(f'{each:.4f}' for each in matrix)} cm {name} Do Q")
        if len(content) > 1:
            own = page.raw_get("/Contents") if "/Contents" in page else []
            streams = resolved(own) if isinstance(resolved(own), list) else [own]
            first, last = (
                objects.add_stream(writer, text.encode(), {})
                for text in ("q\n", "\n" + "\n".join(content))
            )
            put(page, {"/Contents": [first, *streams, last]})
            put(page, {"/Resources": resources | {"/XObject": drawings}})
        others = [each for each in get(page, "/Annots") or () if get(each, "/Subtype") != "/Widget"]
        put(page, {"/Annots": others or None})
    put(writer.root_object, {"/AcroForm": None})


def _picture(widget: Widget) -> IndirectObject | None:
    drawn = get(widget.annotation, "/AP", "/N")
    if not isinstance(drawn, StreamObject):
        drawn = get(drawn, get(widget.annotation, "/AS") or "")
    if not isinstance(drawn, StreamObject):
        return None
    put(drawn, {"/Type": "/XObject", "/Subtype": "/Form"})
    return drawn.indirect_reference


def _placement(widget: Widget, picture: StreamObject) -> list[float] | None:
    """The matrix that fits the picture's bounds to the widget's, as a viewer does."""
    bounds = [float(each) for each in items_of(get(picture, "/BBox"))]
    a, b, c, d, e, f = map(float, items_of(get(picture, "/Matrix")) or (1, 0, 0, 1, 0, 0))
    corners = [
        Transformation((a, b, c, d, e, f)).apply_on((x, y))
        for x in bounds[::2]
        for y in bounds[1::2]
    ]
    xs, ys = [x for x, _ in corners], [y for _, y in corners]
    if not corners or min(xs) == max(xs) or min(ys) == max(ys):
        return None
    left, bottom, right, top = widget.frame.own(widget.rect)
    across, up = (right - left) / (max(xs) - min(xs)), (top - bottom) / (max(ys) - min(ys))
    return [across, 0, 0, up, left - min(xs) * across, bottom - min(ys) * up]
