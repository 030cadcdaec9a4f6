"""What the settings dialog sets."""

from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum

from deg.api import FillOptions
from deg.registry import DEFAULT_MODEL, RegistryError, find_model, model_names

ZOOM_STEPS = range(-4, 17)


class Appearance(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


@dataclass(frozen=True)
class Preferences:
    model: str = DEFAULT_MODEL
    options: FillOptions = field(default_factory=FillOptions)
    device: str = "auto"
    appearance: Appearance = Appearance.SYSTEM
    fill_on_arrival: bool = True
    """Fill a document as soon as it is opened or pasted."""
    refill_on_edit: bool = True
    """Fill the document on screen again as the schema is changed."""
    zoom: int = 0
    """Points added to the document's font."""


def runnable_models() -> list[str]:
    """A request may also name models that this release cannot run; those are not offered."""
    names = []
    for name in model_names():
        with suppress(RegistryError):
            names.append(find_model(name).name)
    return names
