"""How each element of a page is shown, as far as that decides its text."""

import re
from dataclasses import dataclass

import cssselect2
from lxml import etree
from tinycss2 import color3

from deg.documents.html.cascade import Cascade
from deg.documents.layout.scripts import Script
from deg.documents.omissions import Omission

_Element = etree._Element
_Colour = tuple[float, float, float, float]
"""Red, green, blue and opacity, each from 0 to 1."""

_BLACK, _WHITE = (0.0, 0.0, 0.0, 1.0), (1.0, 1.0, 1.0, 1.0)
_SCRIPTS = {"sup": Script.SUPER, "super": Script.SUPER, "sub": Script.SUB}
_INLINE = ("span", "a", "b", "strong", "label", "time")
_ZERO = re.compile(r"0*\.?0+(?:[a-z]+|%)?")
_FAR_LEFT = re.compile(r"-\d{4,}px|-\d{3,}r?em")


@dataclass(frozen=True, slots=True)
class ComputedStyle:
    display: str = ""
    is_removed: bool = False
    """Whether it is unseen together with everything in it."""
    is_invisible: bool = False
    has_no_size: bool = False
    is_struck: bool = False
    script: Script = Script.BASELINE
    font: str = ""
    foreground: _Colour | None = None
    background: _Colour | None = None
    """Either colour is None where it is not known, as over a picture."""

    @property
    def omission(self) -> Omission | None:
        """Why its own text is not seen."""
        is_camouflaged = self.foreground is not None and self.foreground == self.background
        if self.is_removed or self.is_invisible or self.has_no_size or is_camouflaged:
            return Omission.HIDDEN
        return Omission.STRUCK if self.is_struck else None


def computed_styles(root: _Element, cascade: Cascade) -> dict[_Element, ComputedStyle]:
    page = ComputedStyle(foreground=_BLACK, background=_WHITE)
    styles: dict[_Element, ComputedStyle] = {}
    for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
        element = wrapper.etree_element
        parent = styles.get(element.getparent(), page)
        styles[element] = _style(element, cascade.declared(wrapper), parent, cascade.knows_colours)
    return styles


def _style(
    element: _Element, css: dict[str, str], parent: ComputedStyle, knows_colours: bool
) -> ComputedStyle:
    if element.tag in ("html", "body"):  # a page that hides itself is waiting for its script
        css = {name: value for name, value in css.items() if name.startswith(("color", "backg"))}
    is_closed = element.tag == "dialog" and element.get("open") is None
    display = css.get("display", "none" if is_closed or element.get("hidden") is not None else "")
    if parent.display.endswith(("flex", "grid")) and not display and element.tag in _INLINE:
        display = "inline-block"  # the items stand apart
    is_removed = parent.is_removed or display == "none" or _is_out_of_sight(css)
    visibility, size = css.get("visibility", "inherit"), css.get("font-size", "inherit")
    is_relative = size == "inherit" or re.fullmatch(r"[\d.]+(?:em|%)", size) is not None
    line = "line-through" if element.tag in ("s", "strike", "del") else ""
    family = css.get("font-family") or element.get("face") or parent.font
    return ComputedStyle(
        display,
        is_removed,
        parent.is_invisible if visibility == "inherit" else visibility in ("hidden", "collapse"),
        bool(_ZERO.fullmatch(size)) or (parent.has_no_size and is_relative),
        parent.is_struck or "line-through" in css.get("text-decoration", line),
        _script(element, css) or parent.script,
        family.partition(",")[0].strip(" \"'"),
        _foreground(element, css, parent.foreground) if knows_colours else None,
        _background(element, css, parent.background),
    )


def _is_out_of_sight(css: dict[str, str]) -> bool:
    if any(name.startswith(("transition", "animation")) for name in css):
        return False  # it is about to fade or slide in
    is_flat = any(_ZERO.fullmatch(css.get(name, "")) for name in ("height", "max-height"))
    is_clipped = "hidden" in (css.get("overflow"), css.get("overflow-y"))
    is_placed = css.get("position") in ("absolute", "fixed")
    is_far = is_placed and _FAR_LEFT.fullmatch(css.get("left", ""))
    return bool((is_flat and is_clipped) or is_far or _ZERO.fullmatch(css.get("opacity", "")))


def _script(element: _Element, css: dict[str, str]) -> Script | None:
    align = css.get("vertical-align", "")
    # Shops set a price's cents small, at the top of the line.
    is_lifted = align in ("top", "text-top") or re.fullmatch(r"[\d.]*[1-9][\d.]*[a-z%]+", align)
    is_small = "font-size" in css or element.tag == "small"
    is_cents = is_small and re.fullmatch(r"\d\d?", element.text or "")
    if element.tag in ("td", "th") or css.get("display") == "table-cell":
        return None  # there the property places the cell's content
    if is_lifted and is_cents:
        return Script.SUPER
    return _SCRIPTS.get(align if align in ("super", "sub") else str(element.tag))


def _foreground(
    element: _Element, css: dict[str, str], inherited: _Colour | None
) -> _Colour | None:
    attribute = {"font": "color", "body": "text"}.get(str(element.tag))
    value = css.get("color") or (attribute and element.get(attribute))
    if value:
        return _colour(value)
    return None if element.tag == "a" else inherited  # a link has the browser's colour


def _background(
    element: _Element, css: dict[str, str], inherited: _Colour | None
) -> _Colour | None:
    has_picture = css.get("background-image", "none") != "none" or element.get("background")
    if has_picture or ":" in str(element.tag):  # Outlook's v:rect and the like have a fill
        return None
    values = {css.get("background-color"), css.get("background")} - {None, "none", "transparent"}
    if values or (values := {element.get("bgcolor")} - {None}):
        return _colour(str(values.pop())) if len(values) == 1 else None
    return inherited if css.get("position", "static") == "static" else None


def _colour(value: str) -> _Colour | None:
    colour = color3.parse_color(value)
    if not isinstance(colour, color3.RGBA) or colour.alpha < 1:
        return None
    return colour.red, colour.green, colour.blue, colour.alpha
