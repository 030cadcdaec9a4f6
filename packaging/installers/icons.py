"""The application's icon, in the forms that each system wants."""

from __future__ import annotations

import shutil
from importlib.resources import files
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader


def draw(folder: Path) -> None:
    """Writes `deg-desk.svg`, `.png` (256 pixels), `.ico` and `.icns`."""
    folder.mkdir(parents=True, exist_ok=True)
    stem = folder / "deg-desk"
    shutil.copyfile(str(files("deg_resources") / "icons/deg-desk.svg"), f"{stem}.svg")
    reader = QImageReader(f"{stem}.svg")
    reader.setScaledSize(QSize(1024, 1024))
    if not reader.read().save(f"{stem}.png"):
        raise SystemExit(f"The icon cannot be drawn: {reader.errorString()}")
    with Image.open(f"{stem}.png") as drawn:
        large = drawn.copy()
    large.save(f"{stem}.ico")
    large.save(f"{stem}.icns")
    large.resize((256, 256), Image.Resampling.LANCZOS).save(f"{stem}.png")
