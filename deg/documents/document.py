"""What reading a file gives."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Document:
    name: str
    text: str
    """As saved, line endings included, without a byte-order mark."""
    notes: tuple[str, ...] = ()
    """Assumptions made in reading it, as sentences for the user."""


class DocumentError(ValueError):
    """One sentence that names the file and says why it cannot be read."""
