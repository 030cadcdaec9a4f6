"""What a model has learned from the project, and the SQL that reads and writes it."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from deg import registry
from deg.files import write_atomically
from deg.project.encoding import now, pack_json, unpack_json

Files = Mapping[str, bytes]
"""The files of a taught folder, by name."""

_FILE_NAME = re.compile(r"[a-z]+\.(?:json|safetensors)")


@dataclass(frozen=True)
class TeachingScores:
    """F1 before and after teaching, on documents that were held aside."""

    documents: int
    held_aside: int
    is_deep: bool
    before: float
    after: float

    @classmethod
    def of(cls, report: Any) -> TeachingScores:
        """From a teaching's outcome in its JSON form."""
        counts = report["documents"], report["held_aside"], report["is_deep"]
        return cls(*counts, report["before"]["f1"], report["after"]["f1"])


@dataclass(frozen=True)
class TaughtModel:
    model: str
    base_binding: str
    """The base model's binding at the time of teaching."""
    binding: str
    """The binding of the base model with the taught weights."""
    made: str
    gain: TeachingScores
    sources: frozenset[int]
    """The documents whose words its weights may hold."""

    def obstacle(self, model: str) -> str | None:
        """Why it cannot be used with that model on this machine, as a sentence."""
        unused = "What this project learned is not used"
        if model != self.model:
            return f"{unused}: it was taught on {self.model}, and the model is {model}."
        try:
            registry.model_binding(registry.find_model(model))
        except registry.RegistryError as error:
            return f"{unused}. {error}"
        return None

    @property
    def is_outdated(self) -> bool:
        """Whether its base has changed since, so that only part of it is used."""
        try:
            return registry.model_binding(registry.find_model(self.model)) != self.base_binding
        except registry.RegistryError:
            return False

    @property
    def is_current(self) -> bool:
        """Whether `base_binding` and `binding` are those that fills have now."""
        return not (self.obstacle(self.model) or self.is_outdated)


def read_folder(folder: Path, sources: Iterable[int]) -> tuple[TaughtModel, Files]:
    """A folder that teaching has just written. Raises `RegistryError` and `OSError`."""
    taught = registry.read_taught(folder)
    binding = registry.model_binding(registry.with_taught(registry.find_model(taught.base), taught))
    gain = TeachingScores.of(taught.report)
    files = {p.name: p.read_bytes() for p in folder.iterdir() if _FILE_NAME.fullmatch(p.name)}
    return TaughtModel(taught.base, taught.binding, binding, now(), gain, frozenset(sources)), files


def write_folder(folder: Path, files: Files) -> None:
    for name, data in files.items():
        write_atomically(folder / name, data, private=True)


def load(connection: sqlite3.Connection) -> TaughtModel | None:
    if (found := connection.execute("SELECT body FROM lesson").fetchone()) is None:
        return None
    body = unpack_json(found[0])
    return TaughtModel(
        **body | {"gain": TeachingScores(**body["gain"]), "sources": frozenset(body["sources"])}
    )


def load_files(connection: sqlite3.Connection) -> Files:
    """A project may come from anyone, so a name that could lead out of a folder is passed over."""
    found = connection.execute("SELECT CAST(name AS TEXT), CAST(data AS BLOB) FROM lesson_files")
    return {name: data for name, data in found if _FILE_NAME.fullmatch(name)}


def save(connection: sqlite3.Connection, taught: TaughtModel | None, files: Files) -> None:
    connection.execute("DELETE FROM lesson")
    connection.execute("DELETE FROM lesson_files")
    if taught:
        body = pack_json(asdict(taught) | {"sources": sorted(taught.sources)})
        connection.execute("INSERT INTO lesson VALUES (?)", (body,))
        connection.executemany("INSERT INTO lesson_files VALUES (?, ?)", files.items())
