"""The XML parts of an OpenDocument or PowerPoint package."""

import zipfile

from lxml import etree

from deg import limits
from deg.documents.context import ReadContext
from deg.documents.office.package import open_package

Element = etree._Element


class XmlPackage:
    def __init__(self, data: bytes, context: ReadContext) -> None:
        self._archive, self._context = zipfile.ZipFile(open_package(data, context)), context
        self.names = set(self._archive.namelist())

    def xml(self, name: str) -> Element:
        if self._archive.getinfo(name).file_size > limits.MAX_MARKUP_BYTES:
            most = limits.MAX_MARKUP_BYTES >> 20
            raise self._context.refusal(f"has more than the limit of {most} MiB of XML")
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        with self._archive.open(name) as stream:
            return etree.parse(stream, parser).getroot()


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attributes(element: Element) -> dict[str, str]:
    """By their names without namespaces."""
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def count_of(found: dict[str, str], name: str, default: int = 1) -> int:
    digits = found.get(name, "")
    return int(digits) if digits.isdecimal() and len(digits) < 10 else default
