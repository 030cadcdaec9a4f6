"""A taught folder: weights fitted to a user's documents, and the model that they were fitted on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from deg.files import write_atomically
from deg.registry.binding import model_binding
from deg.registry.cue_hashes import upgraded_ranker
from deg.registry.errors import RegistryError
from deg.registry.records import read_record, write_record
from deg.registry.spec import ModelSpec

MANIFEST = "taught.json"
_FORMAT = 2
_RANKER = "ranker.safetensors"


@dataclass(frozen=True)
class Taught:
    folder: Path
    base: str
    binding: str
    """Of the base, when it was taught."""
    report: Any
    has_clear_words: bool
    """True of format 1, whose ranker spells out words of the documents."""


def write_taught(folder: Path, base: ModelSpec, report: Mapping[str, Any]) -> Taught:
    """Call it once the weights are in the folder."""
    content = {"base": base.name, "binding": model_binding(base), "report": report}
    write_record(folder / MANIFEST, _FORMAT, content)
    return read_taught(folder)


def read_taught(folder: Path) -> Taught:
    for name in (MANIFEST, _RANKER):
        if not (folder / name).is_file():
            raise RegistryError(f"{folder} is not a taught model: it has no {name}.")
    match record := read_record(folder / MANIFEST, _FORMAT):
        case {"base": str(base), "binding": str(binding)}:
            return Taught(folder, base, binding, record.get("report"), record["format"] < 2)
    raise RegistryError(f"{folder / MANIFEST} is damaged: it names no base model and binding.")


def copy_taught(origin: Path, folder: Path) -> None:
    """Copies in the current format, for the owner only. A folder copied onto itself is upgraded.

    Raises `RegistryError` and `OSError`.
    """
    taught = read_taught(origin)
    files = {path.name: path.read_bytes() for path in origin.glob("[!.]*.safetensors")}
    if taught.has_clear_words:
        try:
            files[_RANKER] = upgraded_ranker(origin / _RANKER)
        except (SafetensorError, AttributeError, KeyError, TypeError, ValueError) as error:
            raise RegistryError(f"{origin / _RANKER} is damaged.") from error
    folder.mkdir(0o700, parents=True, exist_ok=True)
    for name, content in files.items():
        write_atomically(folder / name, content, private=True)
    about = {"base": taught.base, "binding": taught.binding, "report": taught.report}
    write_record(folder / MANIFEST, _FORMAT, about)


def with_taught(base: ModelSpec, taught: Taught) -> ModelSpec:
    """The base with the taught weights, unless they were fitted on anything else."""
    if (binding := model_binding(base)) != taught.binding:
        raise RegistryError(
            f"It was taught on another version of {taught.base} (binding {taught.binding[:12]}, "
            f"and this one is {binding[:12]}), so its weights do not fit; teach it again."
        )
    return replace(base, taught=(*base.taught, taught.folder), base=base.name)
