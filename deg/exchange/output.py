"""Files that are written beside their places, and moved there only when all are whole."""

import io
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from deg.exchange.errors import ExchangeError
from deg.exchange.overwriting import holds_other_work
from deg.files import is_protected_from_root, replacing
from deg.project import SUFFIX, Project, origins

_LOOKED_AT = 1_000_000
"""Bytes at the start of a file that tell whether an export wrote it."""


class OutputFiles(ExitStack):
    """Leaving its `with` block discards what was not published."""

    def __init__(self, project: Project, path: Path) -> None:
        super().__init__()
        self._project, self._path = project, path
        self._replacements: dict[Path, ExitStack] = {}

    def beside(self, ending: str, own: re.Pattern[bytes]) -> Path:
        """A file that the user did not name. One that is there must start as `own` says."""
        path = self._path.with_name(f"{self._path.stem}.{ending}")
        with _reporting_errors(path):
            self._check(path)
            if path.exists():
                with path.open("rb") as stream:
                    is_own = own.match(stream.read(_LOOKED_AT))
                if not is_own:
                    raise ExchangeError(
                        f"This export also writes {path.name}, and would replace a file of that "
                        "name that no export wrote; move that file, or export under another name."
                    )
        return path

    @contextmanager
    def binary(self, path: Path | None = None) -> Iterator[BinaryIO]:
        path = path or self._path
        with _reporting_errors(path):
            self._check(path)
            self._replacements[path] = self.enter_context(ExitStack())
            with self._replacements[path].enter_context(replacing(path)).open("wb") as stream:
                yield stream

    @contextmanager
    def text(self, path: Path | None = None, encoding: str = "utf-8") -> Iterator[TextIO]:
        with self.binary(path) as stream, io.TextIOWrapper(stream, encoding, newline="") as text:
            yield text

    def publish(self) -> tuple[Path, ...]:
        """The main file is moved first: it is the one that a spreadsheet may be holding."""
        for path, replacement in self._replacements.items():
            with _reporting_errors(path):
                replacement.close()
        return tuple(self._replacements)

    def _check(self, path: Path) -> None:
        target = path.resolve()
        if self._project.is_at(target) or target.suffix.lower() == SUFFIX:
            raise ExchangeError(f"{path.name} names a project; export to another file.")
        with self._project.store.reading() as connection:
            if target.exists() and origins.find(connection, "file", str(target), 1):
                why = "is where some of the project's documents came from"
                raise ExchangeError(f"{path.name} {why}; export to another file.")
        if not target.parent.is_dir():
            raise ExchangeError(f"The folder {path.parent} does not exist.")
        if target.exists() and not target.is_file():
            raise ExchangeError(f"{path} is a folder or a device, not a file.")
        if is_protected_from_root(target):
            raise ExchangeError(f"{path.name} is read-only.")
        if target.exists():
            target.open("rb+").close()  # A rename alone would replace a read-only file.
            if holds_other_work(target):
                raise ExchangeError(
                    f"{path.name} would be lost: no export wrote it, or it was edited since. "
                    "Export under another name, or open it as a form to add rows to it."
                )


@contextmanager
def _reporting_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_denied = isinstance(error, PermissionError)
        hint = "; is it read-only, or open in another program?" if is_denied else "."
        reason = error.strerror or error
        raise ExchangeError(f"{path.name} cannot be written ({reason}){hint}") from error
