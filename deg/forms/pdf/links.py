"""The link from a schema's field to a PDF. docs/forms.md describes its members."""

from collections.abc import Iterator, Mapping
from dataclasses import astuple
from typing import Any

from deg.documents.geometry import Box
from deg.forms.form import FormError
from deg.forms.keywords import LINK, linked_fields
from deg.schema.keywords import Keywords
from deg.schema.values import is_number

Link = dict[str, Any]

_LISTS = ("parts", "lines", "rows")


def drawn_link(box: Box, is_tick: bool = False, cells: int | None = None) -> Link:
    link: Link = {"box": list(astuple(box))}
    return link | ({"state": "/Yes"} if is_tick else {}) | ({"cells": cells} if cells else {})


def places(link: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    """The parts of a link that name one field or one box."""
    if "field" in link or "box" in link:
        yield link
    for below in (*link.get("options", {}).values(), *(x for k in _LISTS for x in link.get(k, ()))):
        yield from places(below)


def links_by_pointer(schema: Keywords, pages: int) -> dict[str, Link]:
    """A field in an array has a link for each of the form's rows. Raises `FormError`."""
    links: dict[str, Link] = {}
    for path, field in linked_fields(schema):
        link = field[LINK]
        if not _is_sound(link, pages):
            raise FormError(f"The link ({LINK}) of “{path[1:]}” is no place in this PDF.")
        for row, each in enumerate(link.get("rows", [link])):
            links[path.replace("/*", f"/{row}", 1)] = each
    return links


def _is_sound(link: object, pages: int) -> bool:
    match link:
        case {"if_ticked": box} if not (_is_sound(box, pages) and "state" in box):
            return False
        case {"field": str()}:
            return True
        case {"box": [int(page), left, top, right, bottom], **rest}:
            if not all(map(is_number, (left, top, right, bottom, rest.get("cells", 1)))):
                return False
            return 1 <= page <= pages and left < right and top < bottom
        case {"options": dict(options)}:
            return all(_is_sound(each, pages) for each in options.values())
        case {"parts": list(below)} | {"lines": list(below)} | {"rows": list(below)}:
            return all(_is_sound(each, pages) for each in below)
    return False
