"""A blank form, a filled one, and the kinds of file that they can be."""

import json
from dataclasses import dataclass, field
from enum import StrEnum

from deg.schema.keywords import Keywords


class FormError(ValueError):
    """One sentence that says why a form cannot be read or written."""


class FormKind(StrEnum):
    """Each value is stored in projects, and names the package that reads and writes the kind."""

    PDF = "pdf"
    WORD = "word"
    EXCEL = "excel"


@dataclass(frozen=True)
class Form:
    name: str
    kind: FormKind
    data: bytes = field(repr=False)
    schema: Keywords = field(repr=False)
    notes: tuple[str, ...] = ()
    """Sentences about what was left alone, such as signatures."""

    @property
    def source(self) -> str:
        """The schema as it is shown for editing."""
        return json.dumps(self.schema, indent=2, ensure_ascii=False) + "\n"


@dataclass(frozen=True)
class Remark:
    """Why a value is not in the filled form, or what is wrong with it there."""

    record: int
    """The index of the response."""
    pointer: str
    label: str
    reason: str
    text: str = ""
    """The value as it would have been written."""

    def __str__(self) -> str:
        value = f" (“{self.text}”)" if self.text else ""
        return f"{self.label}{value}: {self.reason}"


@dataclass(frozen=True)
class FilledForm:
    data: bytes = field(repr=False)
    suffix: str
    """With its dot. A scanned picture is saved as a PDF, so it need not be the blank form's."""
    left_blank: tuple[Remark, ...] = ()
    """Values that need review."""
    misfits: tuple[Remark, ...] = ()
    """Values that the form cannot hold or show, such as a text that is too long."""
