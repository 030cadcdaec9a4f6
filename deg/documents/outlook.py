"""The properties of an Outlook message's parts, as Microsoft's MS-OXMSG lays them out.

python-oxmsg is not used, as it refuses a message whose text does not fit its stated code page.
"""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from struct import iter_unpack
from typing import Any

from deg.documents.plaintext import decode_declared

_TABLE = "__properties_version1.0"
_UNICODE, _ANSI, _BINARY, _OBJECT = 0x001F, 0x001E, 0x0102, 0x000D
_CODE_PAGE = 0x3FFD
# Bytes before the first property.
_OF_FILE, _OF_INNER_MESSAGE, _OF_PART = 32, 24, 8


class MessagePart:
    """A message, or one of its recipients or attachments. Properties are asked for by their ids."""

    def __init__(
        self, file: Any, path: tuple[str, ...] = (), header: int = _OF_FILE, code_page: int = 1252
    ) -> None:
        self._file, self._path = file, path
        table = self._stream(_TABLE)[header:]
        rows = iter_unpack("<2xH4xQ", table[: len(table) - len(table) % 16])
        self._numbers: dict[int, int] = dict(rows)
        self._code_page = self.number(_CODE_PAGE) or code_page

    def number(self, key: int) -> int:
        return self._numbers.get(key, 0) & 0xFFFFFFFF

    def time(self, key: int) -> datetime | None:
        ticks = self._numbers.get(key)  # tenths of a microsecond
        return (
            datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=ticks // 10**7) if ticks else None
        )

    def data(self, key: int) -> bytes:
        return self._stream(_name(key, _BINARY))

    def text(self, key: int) -> str:
        if ansi := self._stream(_name(key, _ANSI)).rstrip(b"\0"):
            return decode_declared(ansi, f"cp{self._code_page}")
        return self._stream(_name(key, _UNICODE)).decode("utf-16-le", "replace").rstrip("\0")

    def parts(self, kind: str) -> list[MessagePart]:
        """`kind` is "recip" or "attach"."""
        storage = self._file.root
        for name in self._path:
            storage = storage.kids_dict[name.lower()]
        names = sorted(each.name for each in storage.kids if each.name.startswith(f"__{kind}_"))
        return [self._inner(name, _OF_PART) for name in names]

    def message(self, key: int) -> MessagePart | None:
        """The message that an attachment is, if it is one."""
        is_message = self._file.exists([*self._path, _name(key, _OBJECT), _TABLE])
        return self._inner(_name(key, _OBJECT), _OF_INNER_MESSAGE) if is_message else None

    def _inner(self, name: str, header: int) -> MessagePart:
        return MessagePart(self._file, (*self._path, name), header, self._code_page)

    def _stream(self, name: str) -> bytes:
        path = [*self._path, name]
        return bytes(self._file.openstream(path).read()) if self._file.exists(path) else b""


def _name(key: int, kind: int) -> str:
    return f"__substg1.0_{key:04X}{kind:04X}"
