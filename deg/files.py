"""Writing a file so that a crash or a full disk leaves the old one whole."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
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
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    with replacing(path, private=private) as draft:
        draft.write_bytes(content)
