"""The registry's slow work, as jobs for a worker."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from deg import registry
from deg.registry import Holding, Part
from deg.registry.spec import Source

from ..work.jobs import Errand, Transferred


@dataclass(frozen=True)
class Done:
    model: str
    words: str


@dataclass(frozen=True)
class Holdings:
    all: tuple[Holding, ...]


@dataclass(frozen=True)
class Chore:
    doing: str
    """As in "Downloading my-model"."""
    work: Callable[[Errand], Done]
    can_stop: bool = True


def list_holdings(errand: Errand) -> None:
    errand.report(Holdings(tuple(registry.holdings())))


def download(name: str) -> Chore:
    def work(errand: Errand) -> Done:
        _fetch(errand, errand.backend.missing_parts(name))
        return Done(name, f"{name} is ready.")

    return Chore(f"Downloading {name}", work)


def add(name: str, source: str) -> Chore:
    def work(errand: Errand) -> Done:
        registry.add_model(name, source, fetch=partial(_fetch, errand))
        return Done(name, f"Added {name}.")

    return Chore(f"Adding {name}", work, can_stop=is_on_hub(source))


def verify(name: str) -> Chore:
    def work(errand: Errand) -> Done:
        registry.verify_model(name, partial(_meter, errand), errand.cancelled)
        return Done(name, f"Every file of {name} is sound.")

    return Chore(f"Verifying {name}", work)


def remove(name: str) -> Chore:
    def work(_: Errand) -> Done:
        registry.remove_model(name)
        return Done(name, f"Removed {name}.")

    return Chore(f"Removing {name}", work, can_stop=False)


def export(name: str, folder: Path) -> Chore:
    """Into a folder of its own inside that one, unless that is empty."""

    def work(errand: Errand) -> Done:
        target = folder / name if any(folder.glob("[!.]*")) else folder
        registry.export_model(name, target, partial(_meter, errand), errand.cancelled)
        return Done(name, f"Exported {name} to {target}.")

    return Chore(f"Exporting {name}", work)


def import_from(folder: Path) -> Chore:
    def work(errand: Errand) -> Done:
        name = registry.import_model(folder, partial(_meter, errand), errand.cancelled).name
        return Done(name, f"Imported {name}.")

    return Chore(f"Importing {folder.name}", work)


def is_on_hub(source: str) -> bool:
    """As the registry reads it: a path that exists comes first."""
    return Source.parse(source) is not None and not os.path.exists(source)  # noqa: PTH110


def _fetch(errand: Errand, parts: Sequence[Part]) -> None:
    errand.backend.download(parts, partial(_meter, errand), errand.cancelled)


def _meter(errand: Errand, done: int, total: int) -> None:
    errand.report(Transferred(done, total))
