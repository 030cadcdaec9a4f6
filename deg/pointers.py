"""JSON Pointers (RFC 6901), which name the leaves of a result."""

from collections.abc import Iterable
from typing import Any

from jsonpointer import escape, unescape

ANY_ITEM = "*"
"""Stands for the index of an anchored array in a field's path, as in `/items/*/price`."""


def child(pointer: str, key: str | int) -> str:
    return f"{pointer}/{escape(str(key))}"


def join(keys: Iterable[str | int]) -> str:
    return "".join(child("", key) for key in keys)


def split(pointer: str) -> list[str]:
    return [unescape(key) for key in pointer.split("/")[1:]]


def follow(value: Any, pointer: str) -> tuple[Any, tuple[str | int, ...]] | None:
    """What the pointer names, and the keys and indexes that lead to it; None if it is not there."""
    steps: list[str | int] = []
    for key in split(pointer):
        is_index = isinstance(value, list) and key in map(str, range(len(value)))
        if not (is_index or (isinstance(value, dict) and key in value)):
            return None
        steps.append(int(key) if is_index else key)
        value = value[steps[-1]]
    return value, tuple(steps)
