"""Values that the user has fixed."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from deg import pointers
from deg.api.errors import RequestError
from deg.limits import MAX_SCHEMA_VALUES
from deg.parsers.parsed_value import Form
from deg.schema.keywords import suggestion
from deg.schema.plan import Array, Kind, Leaf, Node, Problem, children
from deg.schema.values import Loc, NotJson, identity, plain_copy, shown, type_of
from deg.spans import Span

if TYPE_CHECKING:
    from deg.api.request import FillRequest

FORMAT_VERSION = 1

_Leaves = dict[str, tuple[Leaf, tuple[Array, ...]]]
"""By path, each leaf and the arrays that it is in, outermost first."""


@dataclass(frozen=True)
class Row:
    """An array item's identity: an id that lasts, and the place where the item starts."""

    id: str
    anchor: Span | None


def is_position(row: Row) -> bool:
    """An array addressed by index lists its positions before its anchored rows."""
    return row.id[0] == "p" and row.id[1:].isdecimal()


@dataclass(frozen=True)
class Pin:
    """A fixed value; None fixes the leaf as absent.

    `field` has `*` for each anchored array's index, and `rows` names the item of each of those
    arrays, outermost first. In a multi-select a pin names one chosen value.
    """

    field: str
    value: Any
    span: Span | None = None
    rows: tuple[Row, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "version": FORMAT_VERSION,
            "field": self.field,
            "value": self.value,
            "span": self.span and list(self.span),
            "rows": [{"id": r.id, "anchor": r.anchor and list(r.anchor)} for r in self.rows],
        }

    @classmethod
    def from_dict(cls, data: object) -> Pin:
        """Only `field` and `value` are needed. Raises `RequestError`."""
        faults: list[Problem] = []
        pin = _read(data, ("pins",), faults)
        if pin is None:
            raise RequestError(faults)
        return pin


def check_pins(pins: object, request: FillRequest) -> tuple[Pin, ...]:
    """Pins that fit the request, from `Pin`s, their JSON form, or a mapping of pointer to value.

    Raises `RequestError` with all their faults.
    """
    leaves = dict(_leaves(request.plan.root, ()))
    faults: list[Problem] = []
    checked: dict[Hashable, Pin] = {}
    anchors: dict[Hashable, Span | None] = {}
    chosen: set[Hashable] = set()
    for loc, given in _entries(pins):
        if (pin := _read(given, loc, faults)) is None:
            continue
        if pin.field not in leaves:
            faults.append(Problem((*loc, "field"), _unknown(pin.field, leaves)))
            continue
        leaf, arrays = leaves[pin.field]
        misfits = list(_misfits(pin, leaf, arrays, len(request.context_text)))
        faults += [Problem((*loc, *steps), msg) for steps, msg in misfits]
        if misfits:
            continue
        ids = tuple(row.id for row in pin.rows)
        for depth, (row, array) in enumerate(zip(pin.rows, arrays, strict=True)):
            if anchors.setdefault((array.path, ids[: depth + 1]), row.anchor) != row.anchor:
                msg = f"row {shown(row.id)} has another anchor in an earlier pin"
                faults.append(Problem((*loc, "rows", depth, "anchor"), msg))
        if (pin.field, ids) in checked:
            faults.append(Problem(loc, f"{pin.field} is pinned twice"))
        elif _is_choice(pin, arrays):
            choice = (pin.field, ids[:-1], identity(pin.value))
            if choice in chosen:
                faults.append(Problem(loc, f"{shown(pin.value)} is pinned twice"))
            chosen.add(choice)
        checked[pin.field, ids] = replace(pin, value=_as_listed(pin.value, leaf))
    if faults:
        raise RequestError(faults)
    return tuple(checked.values())


def _is_choice(pin: Pin, arrays: tuple[Array, ...]) -> bool:
    return bool(arrays) and arrays[-1].is_multi_select and pin.value is not None


def _as_listed(value: Any, leaf: Leaf) -> Any:
    """The schema's own spelling of a choice, and 2 for 2.0 where only integers fit."""
    if leaf.forms == (Form.INTEGER,) and isinstance(value, float):
        value = int(value)
    return next((choice for choice in leaf.choices if identity(choice) == identity(value)), value)


def _entries(pins: object) -> list[tuple[Loc, object]]:
    if pins is None:
        return []
    if isinstance(pins, Mapping):
        return [(("pins", str(key)), {"field": key, "value": v}) for key, v in pins.items()]
    if isinstance(pins, Iterable) and not isinstance(pins, str | bytes):
        return [(("pins", index), pin) for index, pin in enumerate(pins)]
    msg = "pins must be a list of pins, or an object of JSON Pointers and values"
    raise RequestError([Problem(("pins",), msg)])


def _leaves(
    node: Node, arrays: tuple[Array, ...]
) -> Iterator[tuple[str, tuple[Leaf, tuple[Array, ...]]]]:
    if isinstance(node, Leaf):
        yield node.path, (node, arrays)
    for below in children(node):
        yield from _leaves(below, (*arrays, node) if isinstance(node, Array) else arrays)


def _unknown(field: str, leaves: _Leaves) -> str:
    steps = pointers.split(field)
    for path in leaves:
        known = pointers.split(path)
        if (
            steps
            and len(known) == len(steps)
            and all(
                a == b or (b == pointers.ANY_ITEM and a.isdecimal())
                for a, b in zip(steps, known, strict=True)
            )
        ):
            return f"an item is pinned by its row, never by its index: use {shown(path)} and rows"
    if inner := next((path for path in leaves if path.startswith(f"{field}/")), None):
        return f"only single values can be pinned, such as {shown(inner)}"
    return f"unknown field{suggestion(field, leaves)}"


def _misfits(
    pin: Pin, leaf: Leaf, arrays: tuple[Array, ...], length: int
) -> Iterator[tuple[Loc, str]]:
    if len(pin.rows) != len(arrays):
        msg = f"{pin.field} needs one row for each array that it is in: {len(arrays)}"
        yield ("rows",), f"{msg}, not {len(pin.rows)}"
    spans: list[tuple[Loc, Span | None]] = [(("span",), pin.span)]
    spans += [(("rows", index, "anchor"), row.anchor) for index, row in enumerate(pin.rows)]
    for steps, span in spans:
        if span is not None and not 0 <= span[0] <= span[1] <= length:
            yield steps, f"{steps[-1]} must lie within the context, from 0 to {length}"
    if pin.value is None:
        return
    if leaf.kind is Kind.DECIDE:
        if identity(pin.value) not in map(identity, leaf.choices):
            yield ("value",), f"{shown(pin.value)} is not one of {shown(leaf.choices)}"
    elif type_of(pin.value) in ("object", "array"):
        yield ("value",), f"{pin.field} holds a single value, not {shown(pin.value)}"
    elif keyword := leaf.constraints.rejects(pin.value):
        yield ("value",), f'{shown(pin.value)} does not meet the field\'s "{keyword}"'


def _read(data: object, loc: Loc, faults: list[Problem]) -> Pin | None:
    """A pin of the right shape, whatever it is for."""
    data = vars(data) if isinstance(data, Pin) else data
    if not isinstance(data, Mapping):
        faults.append(Problem(loc, 'a pin must be an object with "field" and "value"'))
        return None
    if (version := data.get("version", FORMAT_VERSION)) != FORMAT_VERSION or version is True:
        msg = f"this release reads pins of version {FORMAT_VERSION}; a newer one may read this pin"
        faults.append(Problem((*loc, "version"), msg))
        return None
    before = len(faults)
    known = ("version", "field", "value", "span", "rows")
    faults += [Problem((*loc, str(key)), "unknown field") for key in data if key not in known]
    if not isinstance(data.get("field"), str):
        faults.append(Problem((*loc, "field"), 'field must be a JSON Pointer, such as "/total"'))
    value = None
    try:
        value = plain_copy(data["value"], MAX_SCHEMA_VALUES)
    except KeyError:
        faults.append(Problem((*loc, "value"), "field required"))
    except NotJson as error:
        faults.append(Problem((*loc, "value"), f"value {error}"))
    span = _read_span(data.get("span"), (*loc, "span"), faults)
    rows = _read_rows(data.get("rows"), (*loc, "rows"), faults)
    return Pin(data["field"], value, span, rows) if len(faults) == before else None


def _read_rows(data: object, loc: Loc, faults: list[Problem]) -> tuple[Row, ...]:
    if not isinstance(data, list | tuple | None):
        faults.append(Problem(loc, "rows must be a list"))
        return ()
    rows = []
    for index, given in enumerate(data or ()):
        row = vars(given) if isinstance(given, Row) else given
        if isinstance(row, Mapping) and row.keys() <= {"id", "anchor"} and _is_id(row.get("id")):
            anchor = _read_span(row.get("anchor"), (*loc, index, "anchor"), faults)
            rows.append(Row(row["id"], anchor))
        else:
            faults.append(Problem((*loc, index), 'a row must have a text "id" and an "anchor"'))
    return tuple(rows)


def _is_id(value: object) -> bool:
    return isinstance(value, str) and bool(value)


def _read_span(data: object, loc: Loc, faults: list[Problem]) -> Span | None:
    if isinstance(data, list | tuple) and [type(end) for end in data] == [int, int]:
        return (data[0], data[1])
    if data is not None:
        faults.append(Problem(loc, f"{loc[-1]} must be [start, end] or null"))
    return None
