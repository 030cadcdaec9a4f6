"""The saved session: what comes back after a restart."""

import itertools
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from deg.api import FillOptions
from deg.registry import DEFAULT_MODEL

from .document import Document
from .examples import examples
from .files import write_atomically
from .notices import Notice
from .preferences import ZOOM_STEPS, Appearance, Preferences, runnable_models
from .workspace import Workspace

FORMAT = 1

T = TypeVar("T")

# JSON reads a lone high surrogate followed by a lone low one as a single character, so a text is
# stored as a list of pieces, cut at such places.
_FALSE_PAIR = re.compile("(?<=[\ud800-\udbff])(?=[\udc00-\udfff])")


class _NewerFormat(ValueError):
    pass


@dataclass
class Session:
    workspace: Workspace
    layout: dict[str, str] = field(default_factory=dict)
    """The sizes of the window and its panes, which only the window understands."""


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._may_write = True

    def load(self) -> Session:
        """The saved session, or a first one. A file that cannot be used is kept and reported."""
        try:
            return _decode(json.loads(self.path.read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            return _first_session()
        except _NewerFormat:
            why = "was saved by a newer version of DEG Desk"
        except OSError as error:
            why = f"could not be read ({error.strerror})"
        except (ValueError, LookupError, TypeError, RecursionError):
            why = "is damaged"
        session = _first_session()
        text = f"Your last session {why}, so this is a fresh one. {self._set_aside()}"
        session.workspace.notices.post(Notice("session", text, is_error=True))
        return session

    def save(self, session: Session) -> bool:
        """Whether it was saved; if not, a notice says why."""
        if not self._may_write:
            return False
        notices = session.workspace.notices
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self.path, json.dumps(_encode(session)).encode("ascii"))
        except OSError as error:
            text = f"Your work is not being saved to {self.path}: {error.strerror or error}."
            notices.post(Notice("autosave", text, is_error=True))
            return False
        notices.withdraw("autosave")
        return True

    def _set_aside(self) -> str:
        names = (self.path.with_suffix(f".kept-{number}.json") for number in itertools.count(1))
        try:
            kept = self.path.rename(next(name for name in names if not name.exists()))
        except OSError:
            self._may_write = False
            return f"{self.path} is left as it is, and this session will not be saved."
        return f"The old one is kept as {kept}"


def _first_session() -> Session:
    first = examples()[0]
    return Session(Workspace([Document(first.text)], first.schema))


def _encode(session: Session) -> dict[str, Any]:
    workspace, preferences = session.workspace, session.workspace.preferences
    return {
        "format": FORMAT,
        "documents": [
            {"name": each.name, "path": each.path, "text": _pieces(each.text)}
            for each in workspace.documents
        ],
        "current": workspace.documents.index(workspace.current),
        "schema": _pieces(workspace.schema.text),
        "earlier_schemas": [_pieces(source) for source in workspace.earlier_schemas],
        "preferences": {
            "model": preferences.model,
            "options": preferences.options.to_dict(),
            "device": preferences.device,
            "appearance": preferences.appearance.value,
            "fill_on_arrival": preferences.fill_on_arrival,
            "zoom": preferences.zoom,
        },
        "layout": session.layout,
    }


def _decode(saved: Any) -> Session:
    if _as(int, saved["format"]) > FORMAT:
        raise _NewerFormat
    documents = [
        Document("".join(each["text"]), _as(str, each["name"]), _as(str, each["path"]))
        for each in saved["documents"]
    ]
    workspace = Workspace(documents, "".join(saved["schema"]), _preferences(saved["preferences"]))
    workspace.current = documents[saved["current"]]
    workspace.earlier_schemas = ["".join(pieces) for pieces in saved["earlier_schemas"]]
    layout = {key: _as(str, value) for key, value in _as(dict, saved["layout"]).items()}
    return Session(workspace, layout)


def _preferences(saved: Any) -> Preferences:
    return Preferences(
        model=saved["model"] if saved["model"] in runnable_models() else DEFAULT_MODEL,
        options=FillOptions(**saved["options"]),
        device=_as(str, saved["device"]),
        appearance=Appearance(saved["appearance"]),
        fill_on_arrival=_as(bool, saved["fill_on_arrival"]),
        zoom=_as(int, saved["zoom"]) if saved["zoom"] in ZOOM_STEPS else 0,
    )


def _pieces(text: str) -> list[str]:
    return [text] if text.isascii() else _FALSE_PAIR.split(text)


def _as(kind: type[T], value: object) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}")
    return value
