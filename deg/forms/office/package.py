"""An Office file, edited in place: the parts that are not edited are saved byte for byte."""

import io
import posixpath
import re
import zipfile
from collections.abc import Container, Iterator
from contextlib import contextmanager
from urllib.parse import unquote

from lxml import etree

from deg import limits
from deg.documents.context import ReadContext
from deg.documents.errors import DocumentError
from deg.documents.office.package import open_package
from deg.forms.form import FormError

Element = etree._Element

XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

_CONTENT_TYPES = "[Content_Types].xml"
_TRANSITIONAL = re.compile(
    rb'(?<==")http://schemas\.openxmlformats\.org/(\w+ml|officeDocument)/2006/(?=[\w/-]+")'
)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_DOCUMENT_TYPES = {
    "wordprocessingml.template.main": "wordprocessingml.document.main",
    "ms-word.template.macroEnabledTemplate.main": "ms-word.document.macroEnabled.main",
    "spreadsheetml.template.main": "spreadsheetml.sheet.main",
    "ms-excel.template.macroEnabled.main": "ms-excel.sheet.macroEnabled.main",
}
"""The content type of a template, and of a document that is made from it."""


@contextmanager
def damage_refused(name: str) -> Iterator[None]:
    try:
        yield
    except (FormError, MemoryError):
        raise
    except DocumentError as error:
        raise FormError(str(error)) from None
    except Exception as error:  # zipfile, zlib, lxml and openpyxl each have their own
        raise FormError(f"{name} is an Office file that is damaged or cut short.") from error


def xml_text(text: str) -> str:
    """With line feeds for line ends, and a space for each character that XML cannot hold."""
    return _NOT_IN_XML.sub(" ", re.sub("\r\n?", "\n", text))


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


class Package:
    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        readable = open_package(data, ReadContext(name))
        self.transitional = readable.getvalue()
        """The file with the usual namespaces, even if it is Strict Open XML."""
        self._is_strict = self.transitional != data
        self._original = zipfile.ZipFile(io.BytesIO(data))
        self._readable = zipfile.ZipFile(readable)
        self._names = dict.fromkeys(self._original.namelist())
        self._trees: dict[str, Element] = {}
        self._edited: set[str] = set()
        self._dropped: set[str] = set()
        if any(part.startswith("_xmlsignatures/") for part in self._names):
            raise FormError(
                f"{name} is digitally signed, and filling it would break the signature; "
                "use an unsigned copy."
            )
        self.main = next(iter(self.related("", "officeDocument").values()))

    def read(self, part: str) -> Element:
        if part not in self._trees:
            if self._readable.getinfo(part).file_size > limits.MAX_MARKUP_BYTES:
                most = limits.MAX_MARKUP_BYTES >> 20
                raise FormError(f"{self.name} has more than the limit of {most} MiB of XML.")
            parser = etree.XMLParser(resolve_entities=False, recover=part.endswith(".vml"))
            self._trees[part] = etree.fromstring(self._readable.read(part), parser)
        return self._trees[part]

    def edit(self, part: str) -> Element:
        """The part's root, whose changes are saved."""
        self._edited.add(part)
        return self.read(part)

    def parts(self, prefix: str) -> list[str]:
        return [name for name in self._names if name.startswith(prefix) and name.endswith(".xml")]

    def related(self, part: str, *roles: str) -> dict[str, str]:
        """The parts that `part` refers to in those roles, such as `header`, by relationship id."""
        found = {}
        for each in self._relationships(part, roles):
            target = posixpath.join("/", posixpath.dirname(part), unquote(each.get("Target", "")))
            if (target := posixpath.normpath(target).lstrip("/")) in self._names:
                found[each.get("Id", "")] = target
        return found

    def drop(self, part: str, *roles: str) -> None:
        """Removes what `part` refers to in those roles, inside the package or outside it."""
        dropped = set(self.related(part, *roles).values())
        self._dropped |= dropped
        for each in list(self.edit(_CONTENT_TYPES)):
            if each.get("PartName", "").lstrip("/") in dropped:
                remove(each)
        for each in self._relationships(part, roles):
            self._edited.add(_relationships_of(part))
            remove(each)

    def _relationships(self, part: str, roles: Container[str]) -> list[Element]:
        name = _relationships_of(part)
        listed = self.read(name) if name in self._names else ()
        return [each for each in listed if each.get("Type", "").rpartition("/")[2] in roles]

    @property
    def has_macros(self) -> bool:
        """Whether it is of the type that may hold them, which its suffix must then match."""
        kinds = (each.get("ContentType", "") for each in self.read(_CONTENT_TYPES))
        return any("macroEnabled" in kind and kind.endswith(".main+xml") for kind in kinds)

    def save(self) -> bytes:
        """A template is saved as a document."""
        for each in self.edit(_CONTENT_TYPES):
            for template, document in _DOCUMENT_TYPES.items():
                if template in (kind := each.get("ContentType", "")):
                    each.set("ContentType", kind.replace(template, document))
        saved = io.BytesIO()
        with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
            for part in self._names:
                if part not in self._dropped:
                    archive.writestr(part, self._content(part))
        return saved.getvalue()

    def _content(self, part: str) -> bytes:
        if part not in self._edited:
            return self._original.read(part)
        tree = self._trees[part].getroottree()
        xml = etree.tostring(tree, xml_declaration=True, encoding="UTF-8", standalone=True)
        return (
            _TRANSITIONAL.sub(rb"http://purl.oclc.org/ooxml/\1/", xml) if self._is_strict else xml
        )


def _relationships_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")
