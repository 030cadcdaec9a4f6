"""An OpenDocument package: its content, and its styles."""

from functools import cache

from lxml import etree

from deg.documents.context import ReadContext
from deg.documents.errors import LOCKED
from deg.documents.layout.scripts import Script
from deg.documents.richtext.markup import Element, XmlPackage, attributes, local_name
from deg.documents.richtext.story import TextStyle


class OpenDocument:
    def __init__(self, data: bytes, context: ReadContext) -> None:
        package = XmlPackage(data, context)
        if package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise context.refusal(LOCKED)
        self.content = package.xml("content.xml")
        has_styles = "styles.xml" in package.names
        self.shared = package.xml("styles.xml") if has_styles else etree.Element("styles")


class Styles:
    """Each part has automatic styles of its own, whose names the other part may use too."""

    def __init__(self, document: OpenDocument, part: Element) -> None:
        holders = [
            *document.shared.iterfind("{*}styles"),
            *document.shared.iterfind("{*}automatic-styles"),
            *part.iterfind("{*}automatic-styles"),
            *part.iterfind("{*}font-face-decls"),
        ]
        self._elements = {
            (own.get("family") or _family(element), own.get("name", "")): element
            for holder in holders
            for element in holder.iterchildren("{*}*")
            for own in [attributes(element)]
        }
        self.properties = cache(self._properties)

    def element(self, family: str, name: str) -> Element | None:
        """Besides those of `style:family`, the families are `list`, `font` and `data`."""
        return self._elements.get((family, name))

    def _properties(self, family: str, name: str, depth: int = 0) -> dict[str, str]:
        """With those it inherits. The background of its text is called `text-background`."""
        if (style := self.element(family, name)) is None or depth > 10:
            return {}
        own = attributes(style)
        parent = own.get("parent-style-name")
        found = (self.properties(family, parent, depth + 1) if parent else {}) | own
        for child in style.iterchildren("{*}*"):
            values = attributes(child)
            if local_name(child) == "text-properties" and "background-color" in values:
                values["text-background"] = values.pop("background-color")
            if "color" in values:
                found.pop("use-window-font-color", None)
            if "text-line-through-type" in values:  # either of the two strikes it
                found.pop("text-line-through-style", None)
            found |= values
        return found

    def text_style(self, family: str, name: str, outer: TextStyle) -> TextStyle:
        found, style = self.properties(family, name), outer
        if (face := self.element("font", found.get("font-name", ""))) is not None:
            style = style._replace(font=attributes(face).get("font-family", "").strip("'"))
        if line := found.get("text-line-through-style") or found.get("text-line-through-type"):
            style = style._replace(is_struck=line != "none")
        if found.get("display") == "none":
            style = style._replace(is_hidden=True)
        if position := found.get("text-position"):
            style = style._replace(script=_script(position.split()[0]))
        if found.get("use-window-font-color") == "true":
            style = style._replace(colour=None)
        elif "color" in found:
            style = style._replace(colour=colour_of(found["color"]))
        return style._replace(shading=colour_of(found.get("text-background")) or style.shading)


def colour_of(value: str | None) -> str | None:
    return value[1:].upper() if value and value.startswith("#") else None


def background_of(properties: dict[str, str]) -> str | None:
    if properties.get("fill", "none") != "none":
        return (
            colour_of(properties.get("fill-color")) if properties["fill"] == "solid" else "filled"
        )
    return colour_of(properties.get("background-color"))


def _family(element: Element) -> str:
    kinds = {"list-style": "list", "outline-style": "outline", "font-face": "font"}
    return kinds.get(local_name(element), "data")


def _script(position: str) -> Script:
    """It is `super`, `sub`, or a share of the line's height."""
    lift = {"super": 33.0, "sub": -33.0}.get(position) or float(position.rstrip("%"))
    return Script.SUPER if lift >= 20 else Script.SUB if lift <= -8 else Script.BASELINE
