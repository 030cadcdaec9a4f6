"""A taught folder: what was learned from a user's documents, and the model that it was for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from deg.files import write_atomically
from deg.registry.binding import file_digest, model_binding
from deg.registry.catalogue import BUILT_IN, DEFAULT_MODEL
from deg.registry.errors import RegistryError
from deg.registry.linear_adapter import (
    ADAPTER,
    WHOLE_RANKER,
    LinearAdapter,
    adapter_path,
    cached_adapter,
    read_adapter,
)
from deg.registry.records import read_record, write_record
from deg.registry.spec import LAYOUTS, READER, SECOND_READER, ModelSpec

MANIFEST = "taught.json"
_FORMAT = 3


@dataclass(frozen=True)
class Taught:
    folder: Path
    base: str
    binding: str
    """Of the base, when it was taught."""
    report: Any


def write_taught(folder: Path, base: ModelSpec, report: Mapping[str, Any] | None) -> Taught:
    """Call it once what was learned is in the folder."""
    # A layout memory suits any weights, so its base need not have been downloaded.
    binding = model_binding(base) if adapter_path(folder) else ""
    content = {"base": base.name, "binding": binding, "report": report}
    write_record(folder / MANIFEST, _FORMAT, content)
    return read_taught(folder)


def read_taught(folder: Path) -> Taught:
    if not (folder / MANIFEST).is_file():
        raise RegistryError(f"{folder} is not a taught model: it has no {MANIFEST}.")
    if not (adapter_path(folder) or (folder / LAYOUTS).is_file()):
        raise RegistryError(f"{folder} is not a taught model: it has no {ADAPTER} or {LAYOUTS}.")
    match record := read_record(folder / MANIFEST, _FORMAT):
        case {"base": str(base), "binding": str(binding)}:
            return Taught(folder, base, binding, record.get("report"))
    raise RegistryError(f"{folder / MANIFEST} is damaged: it names no base model and binding.")


def copy_taught(origin: Path, folder: Path) -> None:
    """Copies in the current format, for the owner only. A folder copied onto itself is upgraded.

    Raises `RegistryError` and `OSError`.
    """
    taught, path = read_taught(origin), adapter_path(origin)
    adapter = path and read_adapter(path, file_digest(path))
    folder.mkdir(0o700, parents=True, exist_ok=True)
    if adapter:
        adapter.save(folder)
    for name in (READER, LAYOUTS):
        if (origin / name).is_file():
            write_atomically(folder / name, (origin / name).read_bytes(), private=True)
    about = {"base": taught.base, "binding": taught.binding, "report": taught.report}
    write_record(folder / MANIFEST, _FORMAT, about)
    (folder / WHOLE_RANKER).unlink(missing_ok=True)


def suits(taught: Taught, spec: ModelSpec) -> bool:
    """What the default model was taught also serves it with a second reader."""
    is_careful = spec.has_second_reader and not spec.taught
    return taught.base == spec.name or (is_careful and taught.base == DEFAULT_MODEL)


def with_taught(base: ModelSpec, taught: Taught) -> ModelSpec:
    """The base with what was taught. Weights fitted on another version of it are `outdated`."""
    taught_on = BUILT_IN[DEFAULT_MODEL] if base.name != taught.base == DEFAULT_MODEL else base
    is_outdated = adapter_path(taught.folder) and model_binding(taught_on) != taught.binding
    outdated = base.outdated | {taught.folder} if is_outdated else base.outdated
    return replace(base, taught=(*base.taught, taught.folder), outdated=outdated, base=base.name)


def adapter_of(spec: ModelSpec) -> LinearAdapter:
    """The latest teaching's, which includes those before it. Raises `RegistryError`.

    The weights of a second reader's opinions are the shipped ones, until teaching changes them.
    """
    adapter = LinearAdapter()
    if path := spec.adapter_file:
        adapter = cached_adapter(path, file_digest(path))
        adapter = adapter.carried_over() if spec.is_outdated else adapter
    if not spec.has_second_reader:
        return adapter
    path = Path(str(files("deg_resources") / "weights" / SECOND_READER / ADAPTER))
    shipped = cached_adapter(path, file_digest(path)).weights
    both = {task: {**known, **adapter.weights.get(task, {})} for task, known in shipped.items()}
    return replace(adapter, weights={**adapter.weights, **both})
