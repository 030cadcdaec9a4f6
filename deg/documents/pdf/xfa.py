"""The values of a static XFA form, which may be saved only in its XML data."""

import ctypes
import re
from collections import defaultdict

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from lxml import etree

from deg import limits

FormData = dict[str, list[tuple[list[str], str]]]
"""By their last name, the paths to the values, each step as `name[index]`, and the values."""

_DATA = re.compile(rb"<(\w+):datasets\b.*</\1:datasets\s*>", re.DOTALL)


def form_data(pdf: pdfium.PdfDocument) -> FormData:
    data: FormData = defaultdict(list)
    parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=True)
    for index in range(raw.FPDF_GetXFAPacketCount(pdf)):
        size = ctypes.c_ulong()
        raw.FPDF_GetXFAPacketContent(pdf, index, None, 0, size)
        packet = ctypes.create_string_buffer(min(size.value, limits.MAX_MARKUP_BYTES))
        raw.FPDF_GetXFAPacketContent(pdf, index, packet, len(packet), size)
        found = _DATA.search(packet.raw)
        if found and (root := etree.fromstring(found[0], parser)) is not None:
            for values in root.iterfind("{*}data"):
                _collect(values, [], data)
    return data


def field_value(data: FormData, field_name: str) -> str:
    """For a name such as `form1[0].Page1[0].Total[0]`. The data leaves out some of its steps."""
    *above, last = field_name.split(".")

    def is_within(path: list[str]) -> bool:
        steps = iter(above)
        return all(step in steps for step in path[1:-1])  # the root may have another name

    found = [(path, value) for path, value in data.get(last, ()) if is_within(path)]
    return max(found, key=lambda each: len(each[0]))[1] if found else ""


def _collect(parent: etree._Element, path: list[str], data: FormData) -> None:
    counts: dict[str, int] = defaultdict(int)
    for child in parent.iterchildren("{*}*"):
        name = str(child.tag).rpartition("}")[2]
        steps = [*path, f"{name}[{counts[name]}]"]
        counts[name] += 1
        if len(child) and child.find("{http://www.w3.org/1999/xhtml}body") is None:
            _collect(child, steps, data)
        else:
            data[steps[-1]].append((steps, "".join(child.itertext()).strip()))
