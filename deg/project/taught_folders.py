"""A project's taught model as a private folder for the engine, deleted when the project closes."""

import os
import shutil
import tempfile
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path

import platformdirs

from deg import registry
from deg.memory.layouts import LayoutMemory
from deg.memory.storage import save_layouts
from deg.project.encoding import digest
from deg.project.errors import ProjectError
from deg.project.taught_models import Files, TaughtModel, write_folder


class TaughtFolders:
    """A replaced model's folder stays, since a fill that began with it may still be running."""

    def __init__(self, project: Path, is_sole_holder: bool) -> None:
        self._home = platformdirs.user_cache_path("deg-desk", appauthor=False) / "lessons"
        self._prefix = f"{digest(os.fsencode(project)).hex()}-"
        self._folders: dict[Hashable, Path] = {}
        if is_sole_holder:
            with suppress(OSError):
                for left_by_a_crash in self._home.glob(f"{self._prefix}*"):
                    shutil.rmtree(left_by_a_crash, ignore_errors=True)

    def folder(self, taught: Hashable, write: Callable[[Path], object]) -> Path:
        if (folder := self._folders.get(taught)) and (folder / "taught.json").exists():
            return folder
        self._remove(taught)
        try:
            self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folders[taught] = Path(tempfile.mkdtemp(prefix=self._prefix, dir=self._home))
            write(self._folders[taught])
        except (OSError, registry.RegistryError) as error:
            self._remove(taught)
            place = f"{self._home} ({getattr(error, 'strerror', error)})"
            raise ProjectError(f"What this project learned cannot be put in {place}.") from error
        return self._folders[taught]

    def clear(self, but: TaughtModel | None = None) -> None:
        for taught in self._folders.keys() - {but}:
            self._remove(taught)

    def _remove(self, taught: Hashable) -> None:
        if folder := self._folders.pop(taught, None):
            shutil.rmtree(folder, ignore_errors=True)


def write_learning(
    files: Callable[[], Files], memory: LayoutMemory, model: str, folder: Path
) -> None:
    """A taught model's files, if there are any, with a layout memory for the same base."""
    write_folder(folder, own := files())
    save_layouts(memory, folder)
    if not own:
        registry.write_taught(folder, registry.find_model(model), None)
