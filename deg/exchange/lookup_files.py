"""CSV files and workbooks as the lists that a schema's lookups name."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from os import PathLike
from pathlib import Path

from deg.api.lists import HeldLists, ListError, Lists, LookupTable
from deg.exchange.errors import ExchangeError
from deg.exchange.tables import Table, read_table
from deg.schema.plan import ListName

_Path = str | PathLike[str]
LookupPaths = Iterable[_Path] | Mapping[str, _Path]
"""Files, each named by its name without the ending; or the files by name."""


class LookupFiles:
    """Only these files are ever read, whatever a schema says. One that changes is read again."""

    def __init__(self, files: LookupPaths, others: Lists | None = None) -> None:
        """`others` serve the names that no file has."""
        self._others = others
        files = [files] if isinstance(files, str | PathLike) else files
        named = files if isinstance(files, Mapping) else {Path(f).stem: f for f in files}
        self._paths = {name.casefold(): Path(path).absolute() for name, path in named.items()}

    def has(self, name: ListName) -> bool:
        return name.name.casefold() in self._paths

    def table(self, name: ListName) -> LookupTable:
        if self.has(name):
            return self._read(name)[0]
        advice = "name its file with --lookup, or in Python with lookups=[…]"
        return (self._others or HeldLists({}, advice)).table(name)

    def every_sheet(self) -> dict[ListName, LookupTable]:
        """Each file's usual sheet must be a table. Raises `ListError`."""
        tables = {}
        for name in self._paths:
            tables[ListName(name)], sheets = self._read(ListName(name))
            for each in (ListName(name, sheet) for sheet in sheets):
                with suppress(ListError):
                    tables[each] = self.table(each)
        return tables

    def _read(self, name: ListName) -> tuple[LookupTable, tuple[str, ...]]:
        path = self._paths[name.name.casefold()]
        try:
            status = path.stat()
        except (OSError, ValueError):
            raise ListError(f"The list {path.name} does not exist, or cannot be opened.") from None
        return _cached(path, name.sheet, status.st_mtime_ns, status.st_size)


def as_list(table: Table) -> LookupTable:
    return LookupTable(table.columns, table.rows, str(table.path), table.notes)


@lru_cache(maxsize=8)
def _cached(
    path: Path, sheet: str | None, _modified: int, _size: int
) -> tuple[LookupTable, tuple[str, ...]]:
    """With the names of all the file's sheets."""
    try:
        table = read_table(path, sheet)
    except ExchangeError as error:
        raise ListError(str(error)) from None
    return as_list(table), table.sheets
