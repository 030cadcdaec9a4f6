"""What the reader of an archive or a mailbox gives for each file in it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Member:
    name: str
    """Its path in the archive, with `/` between folders. It is only ever shown."""
    size: int
    """Bytes, once unpacked."""
    read: Callable[[str | None], bytes]
    """Takes a password. Raises `DocumentError`."""

    @classmethod
    def of(cls, name: str, data: bytes) -> Self:
        return cls(name, len(data), lambda _password: data)
