"""Files' SHA-256, remembered by size and modification time so that weights are read once."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs

from deg.registry.binding import sha256_of
from deg.registry.errors import RegistryError
from deg.registry.records import read_record, write_record

_FORMAT = 1


def _record_path() -> Path:
    return platformdirs.user_cache_path("deg-desk", appauthor=False) / "verified.json"


def _records() -> dict[str, object]:
    """Path to [size, mtime in nanoseconds, SHA-256]. An unreadable record costs only a re-hash."""
    with suppress(RegistryError):
        match read_record(_record_path(), _FORMAT):
            case {"files": dict(files)}:
                return files
    return {}


def known_hash(path: Path) -> str | None:
    status = path.stat()
    match _records().get(str(path)):
        case [status.st_size, status.st_mtime_ns, str(known)]:
            return known
    return None


def hash_of(
    path: Path, *, afresh: bool = False, on_read: Callable[[int], object] | None = None
) -> str:
    if not afresh and (known := known_hash(path)):
        return known
    status = path.stat()
    found = sha256_of([path], on_read)
    files = _records() | {str(path): [status.st_size, status.st_mtime_ns, found]}
    with suppress(RegistryError):  # a read-only home still works, by hashing each time
        write_record(_record_path(), _FORMAT, {"files": files})
    return found
