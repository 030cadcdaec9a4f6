"""The words that a static XFA form has for its fields, which its widgets often lack."""

from collections import Counter
from collections.abc import Iterator

from lxml import etree
from pypdf import PdfReader
from pypdf.generic import StreamObject

from deg.forms.pdf.objects import get, items_of

_CONTAINERS = ("{*}subform", "{*}subformSet", "{*}area", "{*}exclGroup", "{*}field")


def xfa_tool_tips(reader: PdfReader) -> dict[str, str]:
    """By the field's full name without its unnamed steps, as `named_steps` gives it."""
    xfa = get(reader.root_object, "/AcroForm", "/XFA")
    packets = [each for each in items_of(xfa) or [xfa] if isinstance(each, StreamObject)]
    if not packets:
        return {}
    parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=True)
    try:
        root = etree.fromstring(b"".join(each.get_data() for each in packets), parser)
    except etree.XMLSyntaxError:
        return {}
    found = () if root is None else root.iter("{*}template")
    template = next((each for each in found if "xfa-template" in str(each.tag)), None)
    return {} if template is None else dict(_tips(template, "", Counter()))


def named_steps(field_name: str) -> str:
    return ".".join(step for step in field_name.split(".") if not step.startswith("#"))


def _tips(parent: etree._Element, path: str, seen: Counter[str]) -> Iterator[tuple[str, str]]:
    for child in parent.iterchildren(*_CONTAINERS):
        if not (name := child.get("name")):
            yield from _tips(child, path, seen)
            continue
        own = f"{path}{name}[{seen[name]}]"
        seen[name] += 1
        texts = (child.findtext(f"{{*}}assist/{{*}}{tag}") or "" for tag in ("toolTip", "speak"))
        if tip := next(filter(str.strip, texts), None):
            yield own, tip
        yield from _tips(child, f"{own}.", Counter())
