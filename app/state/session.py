"""What belongs to this computer and not to a project: preferences, layout, the last project."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from deg.files import write_atomically
from deg.model import parse_generate

from .preferences import ZOOM_STEPS, Appearance, Preferences

FORMAT = 1

T = TypeVar("T")


@dataclass
class Session:
    preferences: Preferences = field(default_factory=Preferences)
    project: Path | None = None
    layout: dict[str, str] = field(default_factory=dict)
    """The sizes of the window and its panes, which only the window understands."""
    hides_cuda_notice: bool = False
    """The user has turned off the notice about the edition for NVIDIA cards."""
    prefers_json: bool = False
    """The schema was last seen as text, and not as the table of fields."""


class SessionStore:
    """None of the user's work is here, so a file that cannot be used just means the defaults."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_newer = False

    def load(self) -> Session:
        try:
            saved = json.loads(self.path.read_bytes())
            self._is_newer = _as(int, saved["format"]) > FORMAT
            return Session() if self._is_newer else _decode(saved)
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            return Session()

    def save(self, session: Session) -> None:
        """Raises `OSError`. A newer release's file is left as it is."""
        if not self._is_newer:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self.path, json.dumps(_encode(session)).encode("ascii"), private=True)


def _encode(session: Session) -> dict[str, Any]:
    preferences = session.preferences
    return {
        "format": FORMAT,
        "project": session.project and str(session.project),
        "device": preferences.device,
        "appearance": preferences.appearance.value,
        "fill_on_arrival": preferences.fill_on_arrival,
        "refill_on_edit": preferences.refill_on_edit,
        "zoom": preferences.zoom,
        "writers": dict(preferences.writers),
        "layout": session.layout,
        "knows_of_cuda": session.hides_cuda_notice,
        "prefers_json": session.prefers_json,
    }


def _decode(saved: Any) -> Session:
    preferences = Preferences(
        device=_as(str, saved["device"]),
        appearance=Appearance(saved["appearance"]),
        fill_on_arrival=_as(bool, saved["fill_on_arrival"]),
        refill_on_edit=_as(bool, saved.get("refill_on_edit", True)),
        zoom=_as(int, saved["zoom"]) if saved["zoom"] in ZOOM_STEPS else 0,
        writers={
            model: str(parse_generate(_as(str, mode)))
            for model, mode in _as(dict, saved.get("writers", {})).items()
        },
    )
    layout = {key: _as(str, value) for key, value in _as(dict, saved["layout"]).items()}
    project = Path(saved["project"]) if saved["project"] else None
    flags = (_as(bool, saved.get(name, False)) for name in ("knows_of_cuda", "prefers_json"))
    return Session(preferences, project, layout, *flags)


def _as(kind: type[T], value: object) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}")
    return value
