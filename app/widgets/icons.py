"""The icons in `resources/icons`. They are a grey that suits both themes."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtGui import QIcon


def icon_folder() -> Path:
    return Path(str(files("deg_resources") / "icons"))


def icon(name: str) -> QIcon:
    return QIcon(str(icon_folder() / f"{name}.svg"))
