"""Applying a theme to the whole application."""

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


def apply_theme(appearance: Appearance) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    hints = QGuiApplication.styleHints()
    hints.setColorScheme(_SCHEMES[appearance])  # for the title bar and native dialogs
    follows_dark = appearance is Appearance.SYSTEM and hints.colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if appearance is Appearance.DARK or follows_dark else LIGHT
    sheet = _sheet(theme)
    if not application.styleSheet():
        application.setStyle("Fusion")
        _choose_font()
    if sheet != application.styleSheet():
        application.setPalette(_palette(theme))
        # A new sheet gives each widget back the font that it had when it was first shown.
        widgets = application.allWidgets()
        fonts = {w: w.font() for w in widgets if w.testAttribute(Qt.WidgetAttribute.WA_SetFont)}
        application.setStyleSheet(sheet)
        for widget, font in fonts.items():
            widget.setFont(font)


def _choose_font() -> None:
    font = QApplication.font()
    # With no desktop to ask, Qt falls back on a small, wide font.
    if font.family() == "Sans Serif":
        for family in filter(QFontDatabase.hasFamily, ("Inter", "Noto Sans")):
            font.setFamily(family)
            break
    font.setPointSizeF(max(font.pointSizeF(), 10))
    QApplication.setFont(font)


def _palette(theme: Theme) -> QPalette:
    palette = QPalette(theme.surface, theme.window)
    for role, colour in {
        _Role.Window: theme.window,
        _Role.Base: theme.surface,
        _Role.AlternateBase: theme.window,
        _Role.Button: theme.surface,
        _Role.ToolTipBase: theme.surface,
        _Role.PlaceholderText: theme.faint,
        _Role.Highlight: mix(theme.surface, theme.accent, 0.55 if theme.is_dark else 0.28),
        _Role.Accent: theme.accent,
        _Role.Link: theme.link,
    }.items():
        palette.setColor(role, colour)
    texts = _Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText, _Role.HighlightedText
    for role in texts:
        palette.setColor(role, theme.text)
        palette.setColor(QPalette.ColorGroup.Disabled, role, theme.faint)
    return palette


def _sheet(theme: Theme) -> str:
    colours = {name: value for name, value in vars(theme).items() if isinstance(value, QColor)}
    colours |= {
        "hover": mix(theme.window, theme.text, 0.07),
        "edge": mix(theme.line, theme.text, 0.12),
        "accent_hover": mix(theme.accent, QColor("black"), 0.12),
        "accent_tint": theme.tint(theme.accent),
        "warning_tint": theme.tint(QColor("#e69f00")),
        "error_tint": theme.tint(theme.error, 0.8),
    }
    source = (files("deg_resources") / "window.qss").read_text(encoding="utf-8")
    names = {name: colour.name() for name, colour in colours.items()}
    return Template(source).substitute(names, icons=icon_folder().as_posix())
