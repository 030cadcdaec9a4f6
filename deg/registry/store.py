"""The parts on this machine, and whether their files are intact."""

import os
import shutil
import sys
from pathlib import Path

from deg.registry.checkpoints import files_in
from deg.registry.errors import RegistryError, os_errors_as
from deg.registry.hashes import hash_of, known_hash
from deg.registry.partial_downloads import delete_partial_downloads
from deg.registry.spec import ModelSpec, Part, PartFile

BUNDLED_MODELS = "models"
"""In an offline installer's files: a folder for each part, named by its revision."""


def hub_cache() -> Path:
    from huggingface_hub import constants  # keeps start-up light

    return Path(constants.HF_HUB_CACHE)


def bundled(part: Part) -> Path | None:
    """The copy that came with the installer. None if it is known to be damaged."""
    bundle = getattr(sys, "_MEIPASS", None)  # set by PyInstaller
    if bundle is None or not part.files:
        return None
    folder = Path(bundle, BUNDLED_MODELS, part.revision)
    return folder if all(_matches(folder / f.name, f, read=False) for f in part.files) else None


def repository(part: Part) -> Path:
    """Its folder in the hub's cache."""
    return hub_cache() / f"models--{part.repo.replace('/', '--')}"


def snapshot(part: Part) -> Path:
    """Where its files are, or would be."""
    return part.folder or bundled(part) or repository(part) / "snapshots" / part.revision


def is_intact(part: Part, file: PartFile, *, read: bool) -> bool:
    """Without `read`, a file of the right size that was never hashed is taken on trust."""
    return _matches(snapshot(part) / file.name, file, read=read)


def _matches(path: Path, file: PartFile, *, read: bool) -> bool:
    try:
        if path.stat().st_size != file.size:
            return False
        found = hash_of(path) if read else known_hash(path)
    except OSError:
        return False
    return found is None or file.sha256 in (found, "")


def missing_parts(spec: ModelSpec) -> list[Part]:
    """Parts that a download would fetch or repair, as far as is known without reading weights."""
    return [
        part
        for part in spec.parts
        if part.folder is None
        and not (part.files and all(is_intact(part, file, read=False) for file in part.files))
    ]


def locate(part: Part, *, read: bool = True) -> Path:
    """The part's folder, once every file matches its pinned hash. It uses no network."""
    delete_partial_downloads(repository(part))
    folder = snapshot(part)
    faulty = [f.name for f in part.files if not _matches(folder / f.name, f, read=read)]
    if part.folder and not faulty and not part.gguf:
        # transformers would load a file that has appeared since.
        faulty = sorted({*files_in(folder)} - {file.name for file in part.files})
    if part.files and not faulty:
        return folder
    path = folder / (faulty or [""])[0]
    if part.folder:
        fault = "has changed since" if path.exists() else "is no longer where it was when"
        raise RegistryError(f"{path} {fault} {part.repo} was added; add the model again.")
    if not part.files or not os.path.lexists(path):
        raise RegistryError(f"The {part.role} model ({part.repo}) is not downloaded yet.")
    raise RegistryError(f"{path} is damaged or unreadable; download {part.repo} again.")


def check_room(folder: Path, needed: int) -> None:
    with os_errors_as(f"The folder {folder} cannot be made"):
        folder.mkdir(parents=True, exist_ok=True)
        free = shutil.disk_usage(folder).free
    if free < needed:
        raise RegistryError(
            f"The model needs {needed / 1e6:,.0f} MB, but the disk that holds {folder} "
            f"has {free / 1e6:,.0f} MB free."
        )
