"""A table on one page, however it was found."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from deg.documents.layout.phrases import TICKS, Phrase
from deg.documents.layout.tables import is_figure

Extent = tuple[float, float]
"""Left and right."""

_PERIOD = re.compile(
    r"(?:(?:FY|[QH][1-4]) ?)?(?:19|20)\d\d(?:[/–-]\d\d(?:\d\d)?)?|[QH][1-4]|FY ?\d\d"
)
_DIGIT = re.compile(r"\d")
_DAY = re.compile(r"\d\d?\.? [^\W\d]{3,9}\.?(?: \d{2,4})?|[^\W\d]{3,9}\.? \d\d?(?:, \d{4})?")


@dataclass(slots=True)
class PrintedCell:
    phrases: list[Phrase]
    """In reading order, over all its lines."""
    row: int
    column: int
    rows: int = 1
    columns: int = 1

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)


@dataclass(eq=False)
class PrintedTable:
    rows: list[list[PrintedCell]]
    """None of them is empty."""
    columns: list[Extent]
    header_rows: int | None = field(init=False)
    """0 where the first row is a record, and None where that is not plain."""
    header: list[str] = field(init=False)
    """Its own, or that of the table on an earlier page that it goes on from."""

    def __post_init__(self) -> None:
        first, *_ = is_record = [has_value(cell.text for cell in row) for row in self.rows[:6]]
        count = 1
        # A header that is merged over columns or rows has a further row of headers.
        while count < min(3, len(self.rows) - 1) and not is_record[count]:
            is_group = any(cell.columns > 1 and cell.column for cell in self.rows[count - 1])
            if not is_group and all(cell.rows <= count for cell in self.rows[0]):
                break
            count += 1
        is_plain = len(self.columns) > 2 and (any(is_record) or count > 1)
        self.header_rows = 0 if first else count if is_plain else None
        rows = self.rows[: 1 if self.header_rows is None else self.header_rows]
        self.header = [cell.text for row in rows for cell in row]

    @property
    def phrases(self) -> list[Phrase]:
        return [phrase for row in self.rows for cell in row for phrase in cell.phrases]

    @property
    def has_values(self) -> bool:
        return any(has_value(cell.text for cell in row) for row in self.rows)

    def take_columns_of(self, other: "PrintedTable") -> bool:
        """If this may be its continuation: under the same header or none, in the same columns."""
        has_its_header = self.header == other.header
        if has_its_header and len(self.columns) == len(other.columns):
            return True
        places = [overlapping(other.columns, *extent) for extent in self.columns]
        # A few words at the top of a page are the rest of a row, though they look like a header.
        has_header = self.header_rows and 2 * len(self.rows[0]) > len(self.columns)
        if (has_header and not has_its_header) or any(len(place) != 1 for place in places):
            return False
        moved = [place[0] for place in places]
        if len(set(moved)) < len(moved):
            return False
        for cell in (cell for row in self.rows for cell in row):
            last = moved[cell.column + cell.columns - 1]
            cell.column, cell.columns = moved[cell.column], last - moved[cell.column] + 1
        self.columns, self.header = other.columns, other.header
        return True


def overlapping(columns: list[Extent], left: float, right: float) -> list[int]:
    """Those that share more than a sliver with it."""
    slack = 0.05 * min(right - left, 20)
    return [at for at, (a, b) in enumerate(columns) if a < right - slack and left + slack < b]


@lru_cache(maxsize=4096)
def is_value(text: str) -> bool:
    """A figure, a date, a code or a tick, none of which wraps as words do."""
    if len(text) > 24:
        return False
    digits = len(_DIGIT.findall(text))
    if not digits:
        return text in TICKS or text in ("X", "x", "-", "–", "—")
    return digits * 10 >= 3 * len(text) or is_figure(text) or bool(_DAY.fullmatch(text))


def has_value(texts: Iterable[str]) -> bool:
    """Whether a row is a record. Years and quarters are headers, as are a few other values."""
    cells = list(texts)
    values = [text for text in cells if is_value(text) and not _PERIOD.fullmatch(text)]
    is_certain = any(is_figure(text) or text in TICKS for text in values)
    return is_certain or len(values) * 3 > len(cells)
