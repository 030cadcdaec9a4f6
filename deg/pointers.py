"""JSON Pointers (RFC 6901), which name the leaves of a result."""

from collections.abc import Iterable

ANY_ITEM = "*"
"""Stands for the index of an anchored array in a field's path, as in `/items/*/price`."""


def child(pointer: str, key: str | int) -> str:
    return f"{pointer}/{str(key).replace('~', '~0').replace('/', '~1')}"


def join(keys: Iterable[str | int]) -> str:
    return "".join(child("", key) for key in keys)


def split(pointer: str) -> list[str]:
    return [key.replace("~1", "/").replace("~0", "~") for key in pointer.split("/")[1:]]
