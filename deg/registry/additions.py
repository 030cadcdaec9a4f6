"""Adds the user's own models to the registry."""

import re
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from deg.registry.binding import model_binding
from deg.registry.checkpoints import files_in, model_files, pinned
from deg.registry.downloads import download
from deg.registry.errors import RegistryError, os_errors_as
from deg.registry.names import find_model
from deg.registry.revisions import as_pinned, backbone, pin_of
from deg.registry.sources import TeachingSource
from deg.registry.spec import HubSource, ModelSpec, Part
from deg.registry.store import missing_parts
from deg.registry.taught import MANIFEST, copy_taught, read_taught
from deg.registry.user_models import (
    ModelEntry,
    data_folder,
    editing_user_models,
    own_folder,
    read_user_models,
)

_LONGEST_NAME = 64


def check_name(name: str, *, replace: bool = False) -> None:
    """Raises `RegistryError` unless a new model may have this name."""
    if not re.fullmatch(r"\w(?:[\w .+-]*\w)?", name) or len(name) > _LONGEST_NAME:
        raise RegistryError(
            f"A model's name has up to {_LONGEST_NAME} letters, digits, spaces, dots, dashes and "
            "plus signs, and starts and ends with a letter or a digit."
        )
    if name.casefold().startswith("deg-"):
        raise RegistryError('Names that start with "deg-" are kept for the built-in models.')
    if not replace and name in read_user_models():
        raise RegistryError(f"There is already a model named {name}; remove it, or use another.")


def add_taught(
    name: str, folder: Path, *, replace: bool = False, source: TeachingSource | None = None
) -> ModelSpec:
    """Copies the folder, which can then be deleted."""
    check_name(name, replace=replace)
    base = find_model(read_taught(folder).base)
    model_binding(base)  # A base that was never downloaded has none.
    if name == base.name:
        raise RegistryError(f"It was taught on {name}, so it needs another name.")
    with new_folder() as own:
        copy_taught(folder, own)
        entry = {"kind": "taught", "base": base.name, "own": own.name}
        register(name, entry | (source.to_entry() if source else {}), replace)
    return find_model(name)


def add_model(
    name: str,
    source: str | Path,
    *,
    replace: bool = False,
    fetch: Callable[[list[Part]], object] = download,
) -> ModelSpec:
    """From a taught folder, a backbone's folder or GGUF file, or the hub through `fetch`.

    A backbone's files stay where they are. All its weights are read, to pin them.
    """
    check_name(name, replace=replace)
    path = Path(source).expanduser().absolute()
    if (path / MANIFEST).is_file():
        return add_taught(name, path, replace=replace)
    if path.exists():
        register(name, local_entry(_local(name, path)), replace)
    elif isinstance(source, str) and (on_hub := HubSource.parse(source)):
        part = as_pinned(backbone(on_hub.repo, on_hub))
        if missing := missing_parts(ModelSpec(name, (part,))):
            fetch(missing)
        register(name, {"kind": "hub", "source": str(on_hub)}, replace)
    else:
        raise RegistryError(f"{source} is not a folder, a file, or a hub name such as owner/name.")
    return find_model(name)


def _local(name: str, path: Path) -> Part:
    """A symbolic link is not resolved, since the hub's cache links to files named by hash."""
    if path.is_dir():
        return pinned(backbone(name, None, path), path, files_in(path))
    if path.suffix.lower() != ".gguf":
        raise RegistryError(f"{path} is not a GGUF file; for other models, name the folder.")
    return pinned(backbone(name, None, path.parent), path.parent, model_files([path.name], path))


def local_entry(part: Part) -> ModelEntry:
    return {"kind": "local", "id": part.repo, "folder": str(part.folder), "pin": pin_of(part)}


@contextmanager
def new_folder() -> Iterator[Path]:
    """An empty folder of the registry's own, deleted again if the block raises."""
    folder = own_folder(uuid.uuid4().hex)
    try:
        with os_errors_as(f"The model cannot be copied to {folder.parent}"):
            for each in (data_folder(), folder.parent, folder):
                each.mkdir(0o700, parents=True, exist_ok=True)
            yield folder
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def register(name: str, entry: ModelEntry, replace: bool) -> None:
    with editing_user_models() as models:
        check_name(name, replace=replace)
        former = models.get(name, {})
        # Teaching a model again only makes those that were taught on it outdated.
        if former and not ("base" in entry and former.get("base") == entry["base"]):
            check_unneeded(name)
        models[name] = entry
    discard_files(former)


def check_unneeded(name: str) -> None:
    if above := [other for other, entry in read_user_models().items() if entry.get("base") == name]:
        raise RegistryError(f"{', '.join(above)} was taught on {name}; remove that first.")


def discard_files(entry: ModelEntry) -> None:
    """Deletes only a folder that `new_folder` made, even if models.json was edited by hand."""
    if re.fullmatch("[0-9a-f]{32}", str(entry.get("own"))):
        shutil.rmtree(own_folder(entry["own"]), ignore_errors=True)
