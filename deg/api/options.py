"""A request's options, and what each may be."""

import argparse
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, Literal

from deg.api.errors import RequestError
from deg.model import parse_generate
from deg.model.generate import GenerateMode
from deg.parsers.parsed_value import Conventions, DateOrder
from deg.schema.plan import Problem
from deg.schema.values import is_number

_LOC = ("body", "options")
_OFFSET = re.compile(r"Z|[+-](?:[01][0-9]|2[0-3]):[0-5][0-9]")


class ArrayDecode(StrEnum):
    """How an array's anchors are chosen."""

    THRESHOLD = "threshold"
    COUNT_PEAKS = "count_peaks"
    HYBRID = "hybrid"


def _is_integer(value: object) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)


def _is_finite(value: Any) -> bool:
    # Compared, not converted: an integer may be too large for a float.
    return is_number(value) and bool(abs(value) <= sys.float_info.max)


_RULES: dict[str, tuple[Callable[[Any], object], str]] = {
    "max_new_tokens": (lambda v: _is_integer(v) and v >= 1, "an integer >= 1"),
    "max_items": (lambda v: v is None or (_is_integer(v) and v >= 1), "an integer >= 1 or null"),
    "date_order": (lambda v: v in (None, *DateOrder), '"MDY", "DMY" or null'),
    "decimal_mark": (lambda v: v in (None, ".", ","), '".", "," or null'),
    "default_offset": (
        lambda v: isinstance(v, str) and _OFFSET.fullmatch(v),
        '"Z" or a real offset written +HH:MM or -HH:MM',
    ),
    "temperature": (lambda v: _is_finite(v) and v >= 0, "a finite number >= 0"),
    "seed": (lambda v: v is None or _is_integer(v), "an integer or null"),
    "array_decode": (lambda v: v in tuple(ArrayDecode), '"threshold", "count_peaks" or "hybrid"'),
    "null_margin": (lambda v: v is None or _is_finite(v), "a finite number or null"),
}


def option_faults(given: Mapping[Any, object]) -> list[Problem]:
    faults = {}
    for name, value in given.items():
        if name not in _RULES:
            faults[str(name)] = "unknown option"
        elif not _RULES[name][0](value):
            faults[name] = f"{name} must be {_RULES[name][1]}"
    if given.get("temperature") and "temperature" not in faults and given.get("seed") is None:
        faults["seed"] = "seed is required when temperature is above 0"
    return [Problem((*_LOC, name), msg) for name, msg in faults.items()]


@dataclass(frozen=True)
class FillOptions:
    """Raises `RequestError` for values that a request may not have."""

    max_new_tokens: int = 256
    max_items: int | None = None
    date_order: DateOrder | None = None
    decimal_mark: Literal[".", ","] | None = None
    default_offset: str = "Z"
    temperature: float = 0.0
    seed: int | None = None
    array_decode: ArrayDecode = ArrayDecode.COUNT_PEAKS
    null_margin: float | None = None

    def __post_init__(self) -> None:
        if faults := option_faults(self.to_dict()):
            raise RequestError(faults)
        exact: dict[str, Callable[[Any], object]] = {
            "date_order": DateOrder,
            "array_decode": ArrayDecode,
            "temperature": float,
            "null_margin": float,
        }
        for name, convert in exact.items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, convert(value))

    @property
    def conventions(self) -> Conventions:
        return Conventions(self.date_order, self.decimal_mark, self.default_offset)

    def to_dict(self) -> dict[str, Any]:
        """The options as a request spells them."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {k: v.value if isinstance(v, StrEnum) else v for k, v in values.items()}


def generate_arg(text: str) -> GenerateMode:
    """The argparse type of `--generate`."""
    try:
        return parse_generate(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
