"""Fonts, all sized from the system's own."""

from functools import cache

from PySide6.QtGui import QFont, QFontDatabase, QGuiApplication

_CODE_FAMILIES = ("SF Mono", "Menlo", "Cascadia Mono", "Consolas", "DejaVu Sans Mono")
_MOST_ZOOM = 8
"""Beyond this, nothing would fit in the panes beside the document."""

_zoom = 0


def text_font(points: float = 0, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    """The interface's font, larger or smaller by some points."""
    font = QGuiApplication.font()
    font.setPointSizeF(font.pointSizeF() + points)
    font.setWeight(weight)
    return font


def set_zoom(points: int) -> None:
    global _zoom
    _zoom = min(points, _MOST_ZOOM)


def zoom() -> int:
    """Points added to what is read beside the document: the form, JSON, lists and tables."""
    return _zoom


def reading_font(points: float = 0, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    return text_font(points + _zoom, weight)


def code_font(points: float = -0.5) -> QFont:
    font = QFont(_code_family())
    font.setStyleHint(QFont.StyleHint.Monospace)
    font.setPointSizeF(QGuiApplication.font().pointSizeF() + points)
    return font


@cache
def _code_family() -> str:
    fallback = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
    return next(filter(QFontDatabase.hasFamily, _CODE_FAMILIES), fallback)
