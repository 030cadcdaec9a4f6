"""Dressing the whole application in a theme."""

from importlib.resources import files
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from ..state.preferences import Appearance
from .icons import icon_folder
from .theme import DARK, LIGHT, Theme, mix

_Role = QPalette.ColorRole
_SCHEMES = {
    Appearance.SYSTEM: Qt.ColorScheme.Unknown,
    Appearance.LIGHT: Qt.ColorScheme.Light,
    Appearance.DARK: Qt.ColorScheme.Dark,
}


def dress(appearance: Appearance) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    hints = QGuiApplication.styleHints()
    hints.setColorScheme(_SCHEMES[appearance])  # for the title bar and native dialogs
    follows_dark = appearance is Appearance.SYSTEM and hints.colorScheme() == Qt.ColorScheme.Dark
    look = DARK if appearance is Appearance.DARK or follows_dark else LIGHT
    sheet = _sheet(look)
    if not application.styleSheet():
        application.setStyle("Fusion")
        _choose_font()
    if sheet != application.styleSheet():
        application.setPalette(_palette(look))
        application.setStyleSheet(sheet)


def _choose_font() -> None:
    font = QApplication.font()
    # With no desktop to ask, Qt falls back on a small, wide font.
    if font.family() == "Sans Serif":
        for family in filter(QFontDatabase.hasFamily, ("Inter", "Noto Sans")):
            font.setFamily(family)
            break
    font.setPointSizeF(max(font.pointSizeF(), 10))
    QApplication.setFont(font)


def _palette(look: Theme) -> QPalette:
    palette = QPalette(look.surface, look.window)
    for role, colour in {
        _Role.Window: look.window,
        _Role.Base: look.surface,
        _Role.AlternateBase: look.window,
        _Role.Button: look.surface,
        _Role.ToolTipBase: look.surface,
        _Role.PlaceholderText: look.faint,
        _Role.Highlight: mix(look.surface, look.accent, 0.55 if look.is_dark else 0.28),
        _Role.Accent: look.accent,
        _Role.Link: look.link,
    }.items():
        palette.setColor(role, colour)
    inks = (
        _Role.WindowText,
        _Role.Text,
        _Role.ButtonText,
        _Role.ToolTipText,
        _Role.HighlightedText,
    )
    for role in inks:
        palette.setColor(role, look.text)
        palette.setColor(QPalette.ColorGroup.Disabled, role, look.faint)
    return palette


def _sheet(look: Theme) -> str:
    colours = {name: value for name, value in vars(look).items() if isinstance(value, QColor)}
    colours |= {
        "hover": mix(look.window, look.text, 0.07),
        "edge": mix(look.line, look.text, 0.12),
        "accent_hover": mix(look.accent, QColor("black"), 0.12),
        "accent_wash": look.wash(look.accent),
        "warning_wash": look.wash(QColor("#e69f00")),
        "error_wash": look.wash(look.error, 0.8),
    }
    source = (files("deg_resources") / "window.qss").read_text(encoding="utf-8")
    names = {name: colour.name() for name, colour in colours.items()}
    return Template(source).substitute(names, icons=icon_folder().as_posix())
