"""What a named model was taught from, so that it can be taught again when its base changes.

It is kept in `models.json` and not in the taught folder, so an export gives away no path.
"""

from dataclasses import dataclass
from pathlib import Path

from deg.registry.user_models import ModelEntry, read_user_models


@dataclass(frozen=True)
class TeachingSource:
    path: Path
    """A case file or a project."""
    is_deep: bool = False
    limit: int | None = None
    """Only this many of its first cases were used."""

    def to_entry(self) -> ModelEntry:
        path = str(self.path.absolute())
        return {"taught_from": {"path": path, "deep": self.is_deep, "limit": self.limit}}


def source_of(name: str) -> TeachingSource | None:
    match read_user_models().get(name, {}).get("taught_from"):
        case {"path": str(path), "deep": bool(is_deep), "limit": int() | None as limit}:
            return TeachingSource(Path(path), is_deep, limit)
    return None


def outdated_words(name: str, base: str) -> str:
    """Says that a named model is outdated, and how to mend that."""
    source = source_of(name)
    command = (
        f'deg teach --again --name "{name}"'
        if source and source.path.is_file()
        else f'deg teach CASES.jsonl|PROJECT.deg --name "{name}" --replace'
    )
    return (
        f"{name} was taught on another version of {base}, so only part of what it learned is "
        f"used; teach it again with: {command}"
    )
