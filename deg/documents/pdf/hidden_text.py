"""Which characters of a PDF page cannot be seen.

The page's objects only raise a suspicion, since a box may be translucent, hollow or clipped. The
page is then drawn with and without the suspected text, and what makes no difference is hidden.
"""

from collections.abc import Collection

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from deg.documents.pdf.canvas import FAINT, WHITE, Canvas, Pixels, Rectangles, alike, as_array, meet
from deg.documents.pdf.drawing import Colour, PageObject
from deg.documents.pdf.frame import Rectangle
from deg.documents.pdf.text_layer import COVERED


def hidden_characters(canvas: Canvas, overlays: list[Rectangle]) -> dict[int, str]:
    """What stands for each hidden character, by index. `overlays` are on top of the page."""
    hidden: dict[int, str] = {}
    suspects: dict[int, Rectangles] = {}
    shapes = np.concatenate([canvas.fills, canvas.images])
    on_top = as_array(overlays)
    for at in canvas.texts.tolist():
        text = canvas.objects[at]
        near = shapes[meet(canvas.bounds[shapes], text.bounds)] if len(shapes) else shapes
        over = on_top[meet(on_top, text.bounds)] if overlays else on_top
        is_unpainted = text.is_unpainted()
        pictures = [
            n for n in near if (is_unpainted or n > at) and _is_picture(canvas, canvas.objects[n])
        ]
        if pictures:  # OCR's text, over or under its scan, stands for what the scan shows
            later = [n for n in near if n > min(at, pictures[0]) and n not in pictures]
            if later or len(over):
                hidden |= _blank(canvas, at, np.concatenate([canvas.bounds[later], over]))
        elif is_unpainted:  # it may lie on letters that are drawn as shapes
            if _is_flat(canvas.crop(canvas.picture, text.bounds)):
                hidden |= dict.fromkeys(canvas.characters_of(text), "")
        elif raw.FPDFTextObj_GetTextRenderMode(text.handle) < raw.FPDF_TEXTRENDERMODE_FILL_CLIP:
            covers = np.concatenate([canvas.bounds[near[near > at]], over])
            if (
                len(covers)
                or text.is_optional
                or alike(text.colour(), _background(canvas, at, near))
            ):
                suspects[at] = covers
    return hidden | _without_effect(canvas, suspects)


def overprinted_texts(canvas: Canvas, hidden: Collection[int]) -> list[PageObject]:
    """The texts that have another one at the place of a hidden character."""

    def is_shared(index: int) -> bool:
        x0, y0, x1, y1 = canvas.box(index)
        x, y = (x0 + x1) / 2, (y0 + y1) / 2
        return bool(meet(canvas.bounds[canvas.texts], (x, y, x, y)).sum() > 1)

    return canvas.holders(set(filter(is_shared, hidden)))


def _background(canvas: Canvas, at: int, near: NDArray[np.int_]) -> Colour:
    under = [n for n in near if n < at and canvas.objects[n].type == raw.FPDF_PAGEOBJ_PATH]
    return canvas.objects[max(under)].colour() if under else WHITE


def _is_picture(canvas: Canvas, each: PageObject) -> bool:
    """An image of one colour is only a box."""
    if each.type != raw.FPDF_PAGEOBJ_IMAGE:
        return False
    is_large = each.bounds[3] - each.bounds[1] > 100 < each.bounds[2] - each.bounds[0]
    return is_large or not _is_flat(canvas.crop(canvas.picture, each.bounds, inset=2))


def _blank(canvas: Canvas, at: int, covers: Rectangles) -> dict[int, str]:
    """The characters of a text that are under a cover of one colour."""
    text = canvas.objects[at]
    overlaps = covers.clip(text.bounds[:2] * 2, text.bounds[2:] * 2).tolist()
    blank = covers[[_is_flat(canvas.crop(canvas.picture, each, inset=1)) for each in overlaps]]
    return {n: COVERED for n in canvas.characters_of(text) if _covered_part(canvas.box(n), blank)}


def _without_effect(canvas: Canvas, suspects: dict[int, Rectangles]) -> dict[int, str]:
    if not suspects:
        return {}
    # PDFium gives no characters for a text that repeats an earlier one, which stands for both.
    texts = ((at, canvas.objects[at]) for at in canvas.texts.tolist())
    tested = [text for at, text in texts if at in suspects or not canvas.characters_of(text)]
    whole, bare = canvas.picture, canvas.picture_without(tested)
    change = np.maximum(whole, bare) - np.minimum(whole, bare)
    hidden: dict[int, str] = {}
    for at, covers in suspects.items():
        for index in canvas.characters_of(canvas.objects[at]):
            box = canvas.box(index)
            part = _covered_part(box, covers)
            pixels = canvas.crop(change, part or box, inset=int(part not in (None, box)))
            if pixels.size and pixels.max() <= FAINT:
                hidden[index] = COVERED if part else ""
    return hidden


def _covered_part(box: Rectangle, covers: Rectangles) -> Rectangle | None:
    """The least that a cover has of the box, of the covers that have most of it."""
    parts = []
    for cover in covers.tolist():
        x0, y0 = max(box[0], cover[0]), max(box[1], cover[1])
        x1, y1 = min(box[2], cover[2]), min(box[3], cover[3])
        area = (x1 - x0) * (y1 - y0)
        if x1 > x0 and area > 0.7 * (box[2] - box[0]) * (box[3] - box[1]):
            parts.append((area, (x0, y0, x1, y1)))
    return min(parts)[1] if parts else None


def _is_flat(pixels: Pixels) -> bool:
    return bool(pixels.size and np.ptp(pixels, axis=(0, 1)).max() <= FAINT)
