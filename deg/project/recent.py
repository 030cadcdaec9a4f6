"""Where untitled projects are kept, and which named ones were used lately."""

import json
import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from deg.files import write_atomically

SUFFIX = ".deg"

_RECENT_VERSION = 1
_MOST_RECENT = 10


def state_folder() -> Path:
    chosen = os.environ.get("DEG_DESK_STATE")
    return Path(chosen) if chosen else platformdirs.user_data_path("deg-desk", appauthor=False)


def untitled_folder() -> Path:
    return state_folder() / "untitled"


def untitled_projects() -> list[Path]:
    """Newest first, whether or not a window has them open."""
    dated = []
    with suppress(OSError):
        for path in untitled_folder().glob(f"*{SUFFIX}"):
            with suppress(OSError):
                dated.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(dated, reverse=True)]


def recent_projects() -> list[Path]:
    """Newest first; those that cannot be found now are passed over."""
    return [path for path in _remembered() if os.path.isfile(path)]  # noqa: PTH113, never raises


def remember_project(path: Path) -> None:
    _save([path.absolute(), *_remembered()])


def clear_recent_projects() -> None:
    _save([])


def _remembered() -> list[Path]:
    with suppress(OSError, ValueError, LookupError, TypeError):
        saved = json.loads((state_folder() / "recent.json").read_bytes())
        if saved["version"] == _RECENT_VERSION:
            return [Path(path) for path in saved["projects"]]
    return []


def _save(paths: list[Path]) -> None:
    """The list is a convenience, and failing to keep it stops nothing."""
    listed = [str(path) for path in dict.fromkeys(paths)][:_MOST_RECENT]
    saved = json.dumps({"version": _RECENT_VERSION, "projects": listed})
    with suppress(OSError):
        state_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(state_folder() / "recent.json", saved.encode(), private=True)
