"""The light and dark colours."""

from dataclasses import dataclass

from PySide6.QtGui import QColor, QGuiApplication, QPalette

# Okabe and Ito's palette, which colour-blind people can tell apart, with an indigo for its black.
# Neighbours differ most, since neighbouring fields are the ones that get compared.
_HUES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6554c8", "#b5a900")


def mix(base: QColor, other: QColor, amount: float) -> QColor:
    return QColor.fromRgbF(
        base.redF() + (other.redF() - base.redF()) * amount,
        base.greenF() + (other.greenF() - base.greenF()) * amount,
        base.blueF() + (other.blueF() - base.blueF()) * amount,
    )


@dataclass(frozen=True)
class Theme:
    is_dark: bool
    window: QColor
    surface: QColor
    line: QColor
    text: QColor
    muted: QColor
    faint: QColor
    accent: QColor
    link: QColor
    warning: QColor
    error: QColor
    good: QColor
    key: QColor
    string: QColor
    literal: QColor

    def hue(self, index: int) -> QColor:
        colour = QColor(_HUES[index % len(_HUES)])
        return mix(colour, QColor("white"), 0.15) if self.is_dark else colour

    def ink(self, index: int) -> QColor:
        """A field's colour, darkened or lightened for small text on its own tint."""
        return mix(self.hue(index), QColor("white" if self.is_dark else "black"), 0.45)

    def tint(self, colour: QColor, strength: float = 1.0) -> QColor:
        return mix(self.surface, colour, strength * (0.17 if self.is_dark else 0.11))


def _theme(is_dark: bool, **colours: str) -> Theme:
    return Theme(is_dark, **{name: QColor(value) for name, value in colours.items()})


LIGHT = _theme(
    False,
    window="#f5f6f8",
    surface="#ffffff",
    line="#e1e4e9",
    text="#1d232b",
    muted="#5b6572",
    faint="#858e9b",
    accent="#2f63d8",
    link="#2a59c4",
    warning="#9a5b00",
    error="#c02b2b",
    good="#1c7a4b",
    key="#2a59c4",
    string="#1c7a4b",
    literal="#a3480f",
)
DARK = _theme(
    True,
    window="#17191d",
    surface="#1f2227",
    line="#32363e",
    text="#e4e7ec",
    muted="#a0a8b4",
    faint="#78818e",
    accent="#3d6fe0",
    link="#8fb2ff",
    warning="#f0b657",
    error="#ff8a85",
    good="#6fcf9c",
    key="#8fb2ff",
    string="#8ed4ab",
    literal="#f2ab7c",
)


def theme() -> Theme:
    """The one in force."""
    window = QGuiApplication.palette().color(QPalette.ColorRole.Window)
    return DARK if window.lightness() < 128 else LIGHT
