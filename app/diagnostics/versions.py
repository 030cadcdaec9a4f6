"""What is installed."""

import platform
from contextlib import suppress

from PySide6.QtCore import qVersion


def version_of(distribution: str) -> str:
    """Without importing it."""
    from importlib import metadata  # It is slow to import.

    with suppress(metadata.PackageNotFoundError):
        return metadata.version(distribution)
    return "unknown"


def versions() -> dict[str, str]:
    return {
        "DEG Desk": version_of("deg-desk"),
        "Python": platform.python_version(),
        "Qt": str(qVersion()),
        "PyTorch": version_of("torch"),
        "transformers": version_of("transformers"),
        "System": f"{platform.system()} {platform.release()} {platform.machine()}",
    }
