"""Exemplars as JSON, and a taught folder's file of them."""

import types
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from deg.memory.exemplars import Exemplar
from deg.memory.layouts import LayoutMemory
from deg.registry import RegistryError
from deg.registry.binding import file_digest
from deg.registry.records import read_record, write_record
from deg.registry.spec import LAYOUTS

_FORMAT = 1
_hints = cache(get_type_hints)


def to_json(value: Any) -> Any:
    if is_dataclass(value):
        return {each.name: to_json(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, Mapping):
        return {name: to_json(each) for name, each in value.items()}
    if isinstance(value, tuple | frozenset):
        return [*map(to_json, value if isinstance(value, tuple) else sorted(value))]
    return value


def exemplar_from(data: Any) -> Exemplar:
    """Raises `ValueError`, `LookupError`, `TypeError` or `AttributeError` if it is damaged."""
    exemplar: Exemplar = _typed(Exemplar, data)
    count = len(exemplar.signatures)
    places = (p for each in exemplar.fields.values() for p in (*each.places, each.rejected) if p)
    kinds = (k for table in exemplar.tables.values() for each in table.patterns for _, k in each)
    if not (
        0 < count == len(exemplar.line_shapes)
        and all(0 <= each.line < count and each.shape and each.line_count > 0 for each in places)
        and all(kinds)
    ):
        raise ValueError("its places are not in its lines")
    return exemplar


def _typed(kind: Any, data: Any) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, types.UnionType):
        return None if data is None else _typed(parts[0], data)
    if origin is Literal:
        return parts[parts.index(data)]
    if origin is Mapping:
        return {name: _typed(parts[1], each) for name, each in data.items()}
    if origin is tuple and parts[-1] is not ...:
        return tuple(_typed(*pair) for pair in zip(parts, data, strict=True))
    if origin in (tuple, frozenset):
        return origin(map(int, data) if parts[0] is int else (_typed(parts[0], e) for e in data))
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{name: _typed(hint, data[name]) for name, hint in _hints(kind).items()})
    return kind(data)


def save_layouts(memory: LayoutMemory, folder: Path) -> None:
    exemplars = [to_json(each) for each in memory.pruned().exemplars.values()]
    write_record(
        folder / LAYOUTS, _FORMAT, {"salt": memory.salt, "exemplars": exemplars}, indent=None
    )


def read_layouts(folder: Path) -> LayoutMemory | None:
    """Raises `RegistryError`."""
    path = folder / LAYOUTS
    return _read(path, file_digest(path)) if path.is_file() else None


@lru_cache(maxsize=8)
def _read(path: Path, _digest: str) -> LayoutMemory:
    record = read_record(path, _FORMAT)
    try:
        return LayoutMemory(
            dict(enumerate(map(exemplar_from, record["exemplars"]))), str(record["salt"])
        )
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        raise RegistryError(f"{path} is damaged.") from error
