"""Python's strings and JSON as bytes. SQLite's own text ends at NUL and refuses surrogates."""

import json
from datetime import UTC, datetime
from hashlib import blake2b
from typing import Any

from deg.api.pins import Row
from deg.spans import Span


def pack(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def unpack(data: bytes) -> str:
    return data.decode("utf-8", "surrogatepass")


def pack_json(value: object) -> bytes:
    # Not as escapes: JSON would read two lone surrogates in a row back as one character.
    return pack(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def unpack_json(data: bytes) -> Any:
    return json.loads(unpack(data))


def digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=16).digest()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def span_from(data: Any) -> Span | None:
    return None if data is None else (data[0], data[1])


def rows_to(rows: tuple[Row, ...]) -> list[Any]:
    return [[row.id, row.anchor] for row in rows]


def rows_from(data: Any) -> tuple[Row, ...]:
    return tuple(Row(name, span_from(anchor)) for name, anchor in data)
