"""Writing a file so that a crash or a full disk leaves the old one whole."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """An empty file to write, which takes the place of `path` if the block ends without error.

    A file that is replaced keeps its mode. A new `private` one is for its owner only.
    """
    path = path.resolve()  # Write through a link, not over it.
    draft = path.with_name(f".{path.name[:100]}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        draft.touch(0o600 if private or path.exists() else 0o666, exist_ok=False)
        yield draft
        with draft.open("rb+") as stream:
            os.fsync(stream.fileno())
        with suppress(OSError):  # There is no file yet, or its drive has no modes.
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # Windows cannot sync a folder, and need not.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    with replacing(path, private=private) as draft:
        draft.write_bytes(content)


def is_protected_from_root(path: Path) -> bool:
    """Whether the superuser is about to write a file that is marked read-only.

    Anyone else must just try the write, because a mode can mislead: Windows shows its Documents
    folder as read-only. The superuser's writes always succeed, so only the mode can stop them.
    """
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return is_root and path.is_file() and not path.stat().st_mode & 0o222
