"""Plain Python values to and from pypdf's objects."""

from collections.abc import Mapping
from typing import Any

from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    FloatObject,
    IndirectObject,
    NameObject,
    NullObject,
    NumberObject,
    PdfObject,
    StreamObject,
    TextStringObject,
)


def as_object(value: object) -> PdfObject:
    """A `str` is a name, with its slash. Text must be given as a `TextStringObject`."""
    match value:
        case PdfObject():
            return value
        case str():
            return NameObject(value)
        case int():
            return NumberObject(value)
        case float():
            return FloatObject(round(value, 4))
        case list() | tuple():
            return ArrayObject(map(as_object, value))
        case dict():
            return put(DictionaryObject(), value)
    raise TypeError(value)


def put(dictionary: DictionaryObject, entries: Mapping[str, object]) -> DictionaryObject:
    """None removes an entry."""
    for key, value in entries.items():
        if value is None:
            dictionary.pop(key, None)
        else:
            dictionary[NameObject(key)] = as_object(value)
    return dictionary


def get(dictionary: object, *keys: str) -> Any:
    """What the keys lead to, one after another, or None."""
    found = resolved(dictionary)
    for key in keys:
        found = resolved(found.get(key)) if isinstance(found, dict) else None
    return found


def resolved(value: object) -> Any:
    found = value.get_object() if isinstance(value, IndirectObject) else value
    return None if isinstance(found, NullObject) else found


def items_of(array: object) -> list[Any]:
    found = resolved(array)
    return [resolved(each) for each in found] if isinstance(found, list) else []


def text_of(value: object) -> str:
    """A string, or a stream that stands for one."""
    found = resolved(value)
    if isinstance(found, StreamObject):
        found = found.get_data()
    if isinstance(found, bytes):
        is_wide = found.startswith((b"\xfe\xff", b"\xff\xfe"))
        return found.decode("utf-16" if is_wide else "latin-1", "replace")
    return str(found) if isinstance(found, str) else ""


def text(value: str) -> TextStringObject:
    return TextStringObject(value)


def add(writer: PdfWriter, value: object) -> IndirectObject:
    return writer._add_object(as_object(value))  # pypdf has no public way to do this


def add_stream(writer: PdfWriter, data: bytes, entries: Mapping[str, object]) -> IndirectObject:
    stream = DecodedStreamObject()
    stream.set_data(data)
    return add(writer, put(stream.flate_encode(), entries))
