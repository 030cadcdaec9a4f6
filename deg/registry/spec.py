"""A model is a list of parts, and a part is some files in a hub repository or in a folder."""

from dataclasses import dataclass
from pathlib import Path

from deg.registry.errors import RegistryError

BACKBONE = "backbone"
"""The role of a causal language model that does all the work."""


@dataclass(frozen=True)
class PartFile:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True, kw_only=True)
class Part:
    role: str
    repo: str
    revision: str
    purpose: str
    """What it does, in words for the download prompt."""
    licence: str
    digest: str
    """Its tokenizer binding, pinned so that it is known before the files are here."""
    files: tuple[PartFile, ...]

    @property
    def size(self) -> int:
        """Bytes to download."""
        return sum(file.size for file in self.files)


@dataclass(frozen=True)
class ModelSpec:
    name: str
    parts: tuple[Part, ...]
    """In the order that the binding takes them."""
    taught: tuple[Path, ...] = ()
    """Taught folders, each made on the model before it."""
    base: str | None = None
    """The name of the model that the last of those was made on."""

    def part(self, role: str) -> Part:
        for part in self.parts:
            if part.role == role:
                return part
        raise RegistryError(f"The model {self.name} has no {role}.")

    def taught_file(self, name: str) -> Path | None:
        """The latest taught weights of that name."""
        return next((f / name for f in reversed(self.taught) if (f / name).is_file()), None)
