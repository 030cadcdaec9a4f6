"""Lists, verifies and removes the models on this machine."""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from deg.registry.additions import check_unneeded, discard_files
from deg.registry.binding import model_binding
from deg.registry.catalogue import BUILT_IN, CAREFUL_MODEL
from deg.registry.errors import DownloadCancelled, RegistryError
from deg.registry.hashes import hash_of
from deg.registry.names import find_model, model_names
from deg.registry.partial_downloads import delete_partial_downloads
from deg.registry.revisions import pin_path
from deg.registry.sources import outdated_words
from deg.registry.spec import Part
from deg.registry.store import bundled, hub_cache, locate, missing_parts, repository, snapshot
from deg.registry.user_models import editing_user_models, read_user_models

OnProgress = Callable[[int, int], object]
"""Takes the bytes done and the bytes in all."""


class ModelState(StrEnum):
    READY = "ready"
    NOT_DOWNLOADED = "not downloaded"
    UNUSABLE = "unusable"


@dataclass(frozen=True, kw_only=True)
class InstalledModel:
    name: str
    built_in: bool
    state: ModelState
    problem: str = ""
    """Why it is unusable or should be taught again, as a sentence."""
    origin: str = ""
    """Its repositories, its folder or file, or the model that it was taught on."""
    size_on_disk: int = 0
    """In bytes; a taught model's leaves out its base."""
    size_to_download: int = 0
    calibrated: bool = False
    binding: str | None = None


def installed_models() -> list[InstalledModel]:
    """Reads no weights. Raises `RegistryError` if models.json is damaged."""
    read_user_models()
    return [_installed_model(name) for name in model_names()]


def _installed_model(name: str) -> InstalledModel:
    try:
        spec = find_model(name)
        for part in spec.parts:
            if part.folder:
                locate(part, read=False)
        binding = model_binding(spec) if spec.parts[0].digest else None
    except RegistryError as error:
        return InstalledModel(
            name=name, built_in=name in BUILT_IN, state=ModelState.UNUSABLE, problem=str(error)
        )
    missing = missing_parts(spec)
    paths = spec.taught[-1].iterdir() if spec.taught else _paths(*spec.parts)
    return InstalledModel(
        name=name,
        built_in=name in BUILT_IN,
        state=ModelState.NOT_DOWNLOADED if missing else ModelState.READY,
        problem=outdated_words(name, spec.base or "") if spec.is_outdated else "",
        origin=f"taught on {spec.base}" if spec.base else ", ".join(map(_origin, spec.parts)),
        size_on_disk=sum(path.stat().st_size for path in paths if path.is_file()),
        size_to_download=sum(part.size for part in missing),
        calibrated=spec.is_calibrated,
        binding=binding,
    )


def _origin(part: Part) -> str:
    return str(part.folder / (part.gguf or "") if part.folder else part.source or part.repo)


def _paths(*parts: Part) -> Iterator[Path]:
    return (snapshot(part) / file.name for part in parts for file in part.files)


class ByteCounter:
    """Counts bytes for a long job, and raises `DownloadCancelled` once it is cancelled."""

    def __init__(
        self, total: int, on_progress: OnProgress | None, cancelled: threading.Event | None
    ) -> None:
        self._done, self._total = 0, total
        self._on_progress, self._cancelled = on_progress, cancelled

    def add(self, count: int) -> None:
        if self._cancelled is not None and self._cancelled.is_set():
            raise DownloadCancelled("It was cancelled.")
        self._done += count
        if self._on_progress is not None:
            self._on_progress(self._done, self._total)


def verify_model(
    name: str, on_progress: OnProgress | None = None, cancelled: threading.Event | None = None
) -> str:
    """Hashes every file afresh, and returns the binding; or raises, naming a bad file."""
    spec = find_model(name)
    counter = ByteCounter(sum(part.size for part in spec.parts), on_progress, cancelled)
    for path in _paths(*spec.parts):
        with suppress(OSError):  # `locate` says what is wrong with it
            hash_of(path, afresh=True, on_read=counter.add)
    for part in spec.parts:
        locate(part)
    return model_binding(spec)


def remove_model(name: str, *, keep_files: bool = False) -> None:
    """Deletes its copies, and downloads that no other model needs; never the user's own folder.

    A built-in model keeps its name, and can be downloaded again.
    """
    if name not in BUILT_IN and name not in read_user_models():
        find_model(name)
    parts = _untaught_parts(name)
    if name in BUILT_IN and all(map(bundled, parts)):
        raise RegistryError(f"{name} was installed with DEG Desk, and is removed only with it.")
    if name not in BUILT_IN:
        with editing_user_models() as models:
            check_unneeded(name)
            entry = models.pop(name, {})
        discard_files(entry)
    others = set(model_names()) - {name}
    if missing_parts(BUILT_IN[CAREFUL_MODEL]):  # until then, it has no claim to the default's parts
        others.discard(CAREFUL_MODEL)
    needed = set(_paths(*(part for other in others for part in _untaught_parts(other))))
    for part in parts:
        if part.folder is None and not keep_files and not bundled(part):
            _delete_download(part, needed, unpin=name not in BUILT_IN)


def _untaught_parts(name: str) -> tuple[Part, ...]:
    try:
        spec = find_model(name)
    except RegistryError:
        return ()
    return () if spec.taught else spec.parts


def _delete_download(part: Part, needed: set[Path], unpin: bool) -> None:
    """The hub's cache keeps a file's bytes once, however many revisions link to them."""
    paths = [path for path in _paths(part) if path not in needed]
    delete_partial_downloads(repository(part), resumable_too=True)
    try:
        blobs = {path.resolve() for path in paths}
        for path in paths:
            path.unlink(missing_ok=True)
        linked = {path.resolve() for path in hub_cache().glob("*/snapshots/**/*")}
        for blob in blobs - linked:
            if blob.is_relative_to(hub_cache().resolve()):
                blob.unlink(missing_ok=True)
        if unpin and part.source and len(paths) == len(part.files):
            pin_path(part.source).unlink(missing_ok=True)
    except OSError as error:
        raise RegistryError(f"{error.filename} cannot be deleted ({error.strerror}).") from error
