"""What the settings dialog sets."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from deg.api import FillOptions
from deg.registry import DEFAULT_MODEL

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
    writers: Mapping[str, str] = field(default_factory=dict)
    """By model, who writes its generated fields, as `--generate` spells it."""

    @property
    def writer(self) -> str:
        """Empty for the model's own choice."""
        return self.writers.get(self.model, "")

    def with_writer(self, writer: str) -> "Preferences":
        writers = {**self.writers, self.model: writer}
        return replace(self, writers={model: mode for model, mode in writers.items() if mode})
