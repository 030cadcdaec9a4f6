"""The registry's slow work, as jobs for a worker."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from deg import registry
from deg.registry import Part
from deg.registry.spec import HubSource

from .jobs import JobContext


@dataclass(frozen=True)
class Done:
    model: str
    words: str


@dataclass(frozen=True)
class ModelJob:
    doing: str
    """As in "Downloading my-model"."""
    work: Callable[[JobContext], Done]
    can_stop: bool = True


def download(name: str) -> ModelJob:
    def work(context: JobContext) -> Done:
        _fetch(context, context.backend.missing_parts(name))
        return Done(name, f"{name} is ready.")

    return ModelJob(f"Downloading {name}", work)


def add(name: str, source: str) -> ModelJob:
    def work(context: JobContext) -> Done:
        registry.add_model(name, source, fetch=partial(_fetch, context))
        return Done(name, f"Added {name}.")

    return ModelJob(f"Adding {name}", work, can_stop=is_on_hub(source))


def verify(name: str) -> ModelJob:
    def work(context: JobContext) -> Done:
        registry.verify_model(name, context.report_bytes, context.cancelled)
        return Done(name, f"Every file of {name} is sound.")

    return ModelJob(f"Verifying {name}", work)


def remove(name: str) -> ModelJob:
    def work(_: JobContext) -> Done:
        registry.remove_model(name)
        return Done(name, f"Removed {name}.")

    return ModelJob(f"Removing {name}", work, can_stop=False)


def export(name: str, folder: Path) -> ModelJob:
    """Into a folder of its own inside that one, unless that is empty."""

    def work(context: JobContext) -> Done:
        target = folder / name if any(folder.glob("[!.]*")) else folder
        registry.export_model(name, target, context.report_bytes, context.cancelled)
        return Done(name, f"Exported {name} to {target}.")

    return ModelJob(f"Exporting {name}", work)


def import_from(folder: Path) -> ModelJob:
    def work(context: JobContext) -> Done:
        name = registry.import_model(folder, context.report_bytes, context.cancelled).name
        return Done(name, f"Imported {name}.")

    return ModelJob(f"Importing {folder.name}", work)


def is_on_hub(source: str) -> bool:
    """As the registry reads it: a path that exists comes first."""
    return HubSource.parse(source) is not None and not os.path.exists(source)  # noqa: PTH110


def _fetch(context: JobContext, parts: Sequence[Part]) -> None:
    context.backend.download(parts, context.report_bytes, context.cancelled)
