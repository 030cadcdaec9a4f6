"""A model exported to a folder, and imported from one, for machines with no network.

The folder has `deg-model.json`, each part's files under its role, and `taught-1`, `taught-2`…
"""

import hashlib
import shutil
import threading
from dataclasses import replace
from pathlib import Path
from typing import Any

from deg.files import replacing
from deg.registry.additions import add_taught, check_name, local_entry, new_folder, register
from deg.registry.binding import model_binding
from deg.registry.catalogue import BUILT_IN, DEFAULT_MODEL
from deg.registry.errors import RegistryError, os_errors_as
from deg.registry.installed import ByteCounter, OnProgress
from deg.registry.names import find_model, model_names, second_reader_name
from deg.registry.records import read_record, write_record
from deg.registry.revisions import as_pinned, backbone, pin_of, save_pin, with_pin
from deg.registry.spec import HubSource, ModelSpec, Part, PartFile
from deg.registry.store import check_room, is_intact, locate, snapshot
from deg.registry.taught import copy_taught, read_taught, with_taught

MANIFEST = "deg-model.json"
_FORMAT = 1


def export_model(
    name: str,
    folder: Path,
    on_progress: OnProgress | None = None,
    cancelled: threading.Event | None = None,
) -> None:
    """The models that it was taught on go with it. A failure leaves the folder empty."""
    spec = find_model(name)
    check_empty(folder)
    names = [*(read_taught(each).base for each in spec.taught), name]
    if second := second_reader_name(names[0]):
        raise RegistryError(f"{name} has two models; export {DEFAULT_MODEL} and {second} instead.")
    for part in spec.parts:
        locate(part, read=False)
    total = sum(part.size for part in spec.parts)
    check_room(folder, total)
    counter, first = ByteCounter(total, on_progress, cancelled), spec.parts[0]
    content: dict[str, Any] = {"names": names}
    if spec.is_backbone:
        source = first.source and str(first.source)
        content["backbone"] = {"id": first.repo, "source": source, "pin": pin_of(first)}
    taught = {folder / f"taught-{number}": each for number, each in enumerate(spec.taught, 1)}
    try:
        for part in spec.parts:
            copy_part(part, folder / part.role, counter)
        for target, origin in taught.items():
            with os_errors_as(f"{folder} cannot be written"):
                copy_taught(origin, target)
        write_record(folder / MANIFEST, _FORMAT, content, private=False)
    except BaseException:
        for made in (*taught, *(folder / part.role for part in spec.parts)):
            shutil.rmtree(made, ignore_errors=True)
        raise


def check_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*"))):
        raise RegistryError(f"{folder} is not an empty folder; name a new one.")


def copy_part(part: Part, folder: Path, counter: ByteCounter | None = None) -> None:
    for file in part.files:
        _copy(file, snapshot(part), folder, counter or ByteCounter(0, None, None))


def import_model(
    folder: Path, on_progress: OnProgress | None = None, cancelled: threading.Event | None = None
) -> ModelSpec:
    """Copies and verifies what this machine lacks; the folder can then be deleted."""
    chain = _exported(folder)
    here = {spec.name: find_model(spec.name) for spec in chain if spec.name in model_names()}
    for spec in chain:
        if (own := here.get(spec.name)) is None:
            check_name(spec.name)
        elif own.parts[0].digest and model_binding(own) != model_binding(spec):
            raise RegistryError(f"A different model named {spec.name} is here; remove it first.")
    root = chain[0]
    counter = ByteCounter(sum(part.size for part in root.parts), on_progress, cancelled)
    if root.parts[0].folder is None:
        _import_downloads(root, folder, counter)
    elif root.name not in here:
        with new_folder() as copies:
            part = replace(root.parts[0], folder=copies)
            _import_part(part, folder, counter)
            register(root.name, local_entry(part) | {"own": copies.name}, replace=False)
    for spec in chain[1:]:
        if spec.name not in here:
            add_taught(spec.name, spec.taught[-1])
    return find_model(chain[-1].name)


def _exported(folder: Path) -> list[ModelSpec]:
    """The untaught model, then each that was taught on the one before."""
    path = folder / MANIFEST
    if not path.is_file():
        raise RegistryError(f"{folder} is not an exported model: it has no {MANIFEST}.")
    match read_record(path, _FORMAT):
        case {"names": [str(name), *above], "backbone": {"id": str(repo), "pin": pin} as about}:
            source = HubSource.parse(str(about.get("source")))
            part = backbone(source.repo, source) if source else backbone(repo, None, folder)
            if name in BUILT_IN and BUILT_IN[name].parts[0].source != source:
                raise RegistryError(f"{folder} does not hold this release's {name}.")
            chain = [ModelSpec(name, (with_pin(part, pin, path),))]
        case {"names": [str(name), *above]} if name in BUILT_IN and BUILT_IN[name].parts[0].files:
            chain = [BUILT_IN[name]]
        case _:
            raise RegistryError(f"{path} names no model that this release can use.")
    for number, name in enumerate(above, 1):
        try:
            spec = with_taught(chain[-1], read_taught(folder / f"taught-{number}"))
        except RegistryError as error:
            raise RegistryError(f"{name} cannot be imported. {error}") from error
        chain.append(replace(spec, name=str(name)))
    return chain


def _import_downloads(spec: ModelSpec, folder: Path, counter: ByteCounter) -> None:
    first = spec.parts[0]
    known = first.source and as_pinned(backbone(first.repo, first.source))
    if known and known.digest not in ("", first.digest):
        raise RegistryError(f"Another version of {first.repo} is here; remove that model first.")
    for part in spec.parts:
        _import_part(part, folder, counter)
    if known and not known.digest:
        save_pin(first)
    if spec.name not in model_names():
        register(spec.name, {"kind": "hub", "source": str(first.source)}, replace=False)


def _import_part(part: Part, folder: Path, counter: ByteCounter) -> None:
    wanted = [file for file in part.files if not is_intact(part, file, read=True)]
    size = sum(file.size for file in wanted)
    check_room(snapshot(part), size)
    counter.add(part.size - size)
    for file in wanted:
        _copy(file, folder / part.role, snapshot(part), counter)


def _copy(file: PartFile, origin: Path, folder: Path, counter: ByteCounter) -> None:
    """The file takes its name only once its hash is found right."""
    source, target, digest = origin / file.name, folder / file.name, hashlib.sha256()
    with os_errors_as(f"{source} cannot be copied to {folder}"):
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.is_symlink():  # into the hub's blobs, which other revisions may share
            target.unlink()
        with replacing(target) as draft, source.open("rb") as reading, draft.open("wb") as writing:
            while block := reading.read(1 << 22):
                digest.update(block)
                writing.write(block)
                counter.add(len(block))
            if digest.hexdigest() != file.sha256:
                raise RegistryError(f"{source} is damaged: its hash is not the one recorded.")
