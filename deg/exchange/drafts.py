"""Files that are written beside their places, and moved there only when all are whole."""

import io
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from deg.exchange.errors import ExchangeError
from deg.project import SUFFIX, Project


class Drafts:
    def __init__(self, project: Project, path: Path) -> None:
        self.path = path
        """The main file."""
        self._project = project
        self._drafts: dict[Path, tuple[Path, Path]] = {}

    def beside(self, ending: str) -> Path:
        return self.path.with_name(f"{self.path.stem}.{ending}")

    @contextmanager
    def binary(self, path: Path | None = None) -> Iterator[BinaryIO]:
        path = path or self.path
        with _explained(path):
            target = path.resolve()
            self._check(path, target)
            draft = target.with_name(f".{uuid.uuid4().hex}.part")
            self._drafts[path] = draft, target
            with draft.open("xb") as stream:
                with suppress(OSError):
                    shutil.copymode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())

    @contextmanager
    def text(self, path: Path | None = None, encoding: str = "utf-8") -> Iterator[TextIO]:
        with self.binary(path) as stream:
            wrapper = io.TextIOWrapper(stream, encoding, newline="")
            try:
                yield wrapper
            finally:
                wrapper.detach()

    def publish(self) -> tuple[Path, ...]:
        """The main file is moved first: it is the one that a spreadsheet may be holding."""
        for path, (draft, target) in self._drafts.items():
            with _explained(path):
                draft.replace(target)
        return tuple(self._drafts)

    def discard(self) -> None:
        for draft, _ in self._drafts.values():
            with suppress(OSError):
                draft.unlink()

    def _check(self, path: Path, target: Path) -> None:
        if self._project.is_at(target) or target.suffix.lower() == SUFFIX:
            raise ExchangeError(f"{path.name} names a project; export to another file.")
        if not target.parent.is_dir():
            raise ExchangeError(f"The folder {path.parent} does not exist.")
        if target.exists() and not target.is_file():
            raise ExchangeError(f"{path} is a folder or a device, not a file.")
        if target.exists() and not target.stat().st_mode & 0o222:
            raise ExchangeError(f"{path.name} is read-only.")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        hint = "; is it open in another program?" if isinstance(error, PermissionError) else "."
        reason = error.strerror or error
        raise ExchangeError(f"{path.name} cannot be written ({reason}){hint}") from error
