"""A model is a list of parts, and a part is some files in a hub repository or in a folder."""

import re
from dataclasses import dataclass
from pathlib import Path

from deg.registry.errors import RegistryError
from deg.registry.linear_adapter import adapter_path

BACKBONE = "backbone"
"""The role of a causal language model that does all the work, or is the second reader."""
READER = "reader.safetensors"
LAYOUTS = "layouts.json"
SECOND_READER = "second_reader"
"""Among the shipped weights, the folder of the adapter that weighs a second reader's opinions."""


@dataclass(frozen=True)
class PartFile:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class HubSource:
    """A model on the hub, as a user names it: `owner/name[/file.gguf][@revision]`."""

    repo: str
    gguf: str = ""
    revision: str = "main"

    @classmethod
    def parse(cls, text: str) -> "HubSource | None":
        word = r"\w[\w.+-]*"
        pattern = rf"({word}/{word})(?:[/:]((?:{word}/)*{word}\.gguf))?(?:@({word}))?"
        found = re.fullmatch(pattern, text, re.ASCII)
        return found and cls(found[1], found[2] or "", found[3] or "main")

    def __str__(self) -> str:
        revision = "" if self.revision == "main" else f"@{self.revision}"
        return f"{self.repo}/{self.gguf}".rstrip("/") + revision


@dataclass(frozen=True, kw_only=True)
class Part:
    role: str
    repo: str
    """The model id of its binding: its repository, or the name that a folder was added under."""
    revision: str
    purpose: str
    """What it does, in words for the download prompt."""
    licence: str
    digest: str
    """Its tokenizer binding, pinned so that it is known before the files are here."""
    files: tuple[PartFile, ...]
    """These and the digest are empty for a hub backbone that has never been downloaded."""
    source: HubSource | None = None
    """Of a backbone from the hub."""
    folder: Path | None = None
    """Of a backbone that is not from the hub."""
    weights: str = ""
    """The SHA-256 of a backbone's weights."""
    estimate: int = 0
    """Its size in bytes, until the files are known."""

    @property
    def size(self) -> int:
        """Bytes to download."""
        return sum(file.size for file in self.files) or self.estimate

    @property
    def gguf(self) -> str | None:
        return next((f.name for f in self.files if f.name.lower().endswith(".gguf")), None)

    @property
    def expert_files(self) -> list[PartFile]:
        """Those of a `moe` checkpoint that are not its backbone's, in name order."""
        return sorted((f for f in self.files if f.name.startswith("experts")), key=lambda f: f.name)


@dataclass(frozen=True)
class ModelSpec:
    name: str
    parts: tuple[Part, ...]
    """In the order that the binding takes them."""
    taught: tuple[Path, ...] = ()
    """Taught folders, each made on the model before it."""
    base: str | None = None
    """The name of the model that the last of those was made on."""
    outdated: frozenset[Path] = frozenset()
    """The taught folders whose weights were fitted on another version of their base."""

    @property
    def is_backbone(self) -> bool:
        return self.parts[0].role == BACKBONE

    @property
    def has_second_reader(self) -> bool:
        return any(part.role == BACKBONE for part in self.parts[1:])

    @property
    def is_calibrated(self) -> bool:
        """A backbone's confidences mean little until a ranker has been taught for it."""
        return not self.is_backbone or bool(self.adapter_file and not self.is_outdated)

    @property
    def adapter_file(self) -> Path | None:
        return next(filter(None, map(adapter_path, reversed(self.taught))), None)

    @property
    def is_outdated(self) -> bool:
        """Whether only part of its teaching can be used, until it is taught again."""
        return bool(self.adapter_file and self.adapter_file.parent in self.outdated)

    @property
    def tuned_reader(self) -> Path | None:
        """The latest that was tuned on this version of the model."""
        paths = (each / READER for each in reversed(self.taught) if each not in self.outdated)
        return next((path for path in paths if path.is_file()), None)

    def part(self, role: str) -> Part:
        for part in self.parts:
            if part.role == role:
                return part
        raise RegistryError(f"The model {self.name} has no {role}.")
