"""Which columns a spreadsheet export has, and how its rows are arranged."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from deg.exchange.wording import labels
from deg.schema import FillPlan


@dataclass(frozen=True)
class SheetLayout:
    columns: tuple[str, ...] | None = None
    """Some of `sheet_columns`, in order. None is all of them."""
    bookkeeping: bool = True
    """Whether to add the columns that say where a row belongs and how far it was reviewed."""
    flat: bool = False
    """One sheet, in which a record's fields are repeated on each of its rows."""
    links: bool = False
    """Whether to add a column that leads to the source file."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"columns": None if self.columns is None else list(self.columns)}

    @classmethod
    def from_dict(cls, data: object, plan: FillPlan | None) -> Self:
        """Without the columns that the schema no longer has. None gives the usual layout."""
        if not isinstance(data, dict):
            return cls()
        known = sheet_columns(plan) if plan else []
        columns = tuple(name for name in data.get("columns") or () if name in known)
        switches = {key: bool(data[key]) for key in ("bookkeeping", "flat", "links") if key in data}
        return cls(columns or None, **switches)


def sheet_columns(plan: FillPlan) -> list[str]:
    """What can be chosen: the file's name, then each field by its dotted name."""
    fields = list(labels(plan).values())
    return [added_name("file", fields), *fields]


def added_name(name: str, fields: list[str]) -> str:
    """A field keeps its name, so an added column of that name gets a leading underscore."""
    is_taken = name in (each.casefold() for each in fields)
    return added_name(f"_{name}", fields) if is_taken else name
