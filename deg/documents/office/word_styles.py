"""How a run of a Word document is set, by its own properties and those of its styles."""

from collections.abc import Iterator

from lxml import etree

from deg.documents.layout.scripts import Script
from deg.documents.omissions import Omission

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_Element = etree._Element
_SCRIPTS = {"superscript": Script.SUPER, "subscript": Script.SUB}
_HIGHLIGHTS = {"black": "000000", "white": "FFFFFF"}


def setting(element: _Element | None, *path: str) -> str:
    """The `val` of an element below, or nothing."""
    found = None if element is None else element.find("/".join(W + step for step in path))
    return "" if found is None else found.get(W + "val", "")


def is_on(switch: _Element | None) -> bool:
    return switch is not None and switch.get(W + "val") not in ("0", "false", "off")


def by_id(roots: list[_Element], tag: str, key: str) -> dict[str, _Element]:
    return {each.get(W + key, ""): each for root in roots for each in root.findall(W + tag)}


class Styles:
    def __init__(self, roots: list[_Element]) -> None:
        self._styles = by_id(roots, "style", "styleId")
        self._run_properties: dict[str, dict[str, _Element]] = {}

    def chain(self, style_id: str) -> Iterator[_Element]:
        """A style, then those that it is based on."""
        for _ in range(10):  # styles can be based on one another in a ring
            if (style := self._styles.get(style_id)) is None:
                return
            yield style
            style_id = setting(style, "basedOn")

    def is_heading(self, paragraph: _Element) -> bool:
        """A style's id is in the language of Word, but its name and its outline level are not."""
        style_id = setting(paragraph, "pPr", "pStyle")
        styles = list(self.chain(style_id))
        levels = (setting(each, "pPr", "outlineLvl") for each in (paragraph, *styles))
        if level := next(filter(None, levels), None):
            return level != "9"  # body text
        names = (style_id, *(setting(style, "name") for style in styles))
        return any(name.lower().startswith(("heading", "title")) for name in names)

    def of_run(self, run: _Element, paragraph: _Element) -> "RunStyle":
        properties = self._inherited(setting(paragraph, "pPr", "pStyle"))
        properties = properties | self._inherited(setting(run, "rPr", "rStyle")) | _own(run)
        style_id = setting(paragraph, "pPr", "pStyle")
        return RunStyle(properties, [paragraph, *self.chain(style_id)])

    def _inherited(self, style_id: str) -> dict[str, _Element]:
        if style_id not in self._run_properties:
            styles = reversed(list(self.chain(style_id)))
            found = {name: each for style in styles for name, each in _own(style).items()}
            self._run_properties[style_id] = found
        return self._run_properties[style_id]


def _own(element: _Element) -> dict[str, _Element]:
    return {str(each.tag).removeprefix(W): each for each in element.iterfind(f"{W}rPr/*")}


class RunStyle:
    def __init__(self, properties: dict[str, _Element], paragraph: list[_Element]) -> None:
        """`paragraph` is the run's paragraph, followed by that one's styles."""
        self._properties = properties
        self._paragraph = paragraph

    @property
    def font(self) -> str:
        return self._value("rFonts", "ascii")

    @property
    def script(self) -> Script:
        """Text that is raised by hand counts from three points, or six of Word's half points."""
        raised = self._value("position").isdecimal() and int(self._value("position")) >= 6
        return _SCRIPTS.get(self._value("vertAlign"), Script.SUPER if raised else Script.BASELINE)

    def omission(self, background: str | None) -> Omission | None:
        """`background` is the colour behind the paragraph as RRGGBB, if that is known."""
        if is_on(self._properties.get("vanish")):
            return Omission.HIDDEN
        if is_on(self._properties.get("strike")) or is_on(self._properties.get("dstrike")):
            return Omission.STRUCK
        foreground = self._value("color").upper()
        if (highlight := self._value("highlight")) not in ("", "none"):
            # Automatic text turns white on dark shading, but stays black on a dark highlight.
            foreground, background = (
                "000000" if foreground in ("", "AUTO") else foreground,
                _HIGHLIGHTS.get(highlight),
            )
        elif foreground:
            around = (each.find(f"{W}pPr/{W}shd") for each in self._paragraph)
            shadings = map(_shading, [self._properties.get("shd"), *around])
            background = next(filter(None, shadings), background)
        return Omission.HIDDEN if foreground == background else None

    def _value(self, name: str, attribute: str = "val") -> str:
        found = self._properties.get(name)
        return "" if found is None else found.get(W + attribute, "")


def _shading(shading: _Element | None) -> str | None:
    if shading is None or shading.get(W + "val") == "nil":
        return None
    if shading.get(W + "val", "clear") != "clear":
        return "patterned"
    return shading.get(W + "fill", "").upper().removeprefix("AUTO")
