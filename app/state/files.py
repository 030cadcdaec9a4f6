"""Writing files so that a crash or a full disk leaves the old one whole."""

import os
import shutil
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    path = path.resolve()  # Write through a link, not over it.
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
