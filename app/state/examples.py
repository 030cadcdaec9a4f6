"""The examples that ship in `resources/examples`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class GalleryExample:
    title: str
    shows: str
    """One line on what it is an example of."""
    text: str
    schema: str


@cache
def examples() -> tuple[GalleryExample, ...]:
    """In the order of their file names; the first is what a first launch opens."""
    entries = sorted((files("deg_resources") / "examples").iterdir(), key=lambda entry: entry.name)
    return tuple(
        GalleryExample(**tomllib.loads(entry.read_text(encoding="utf-8")))
        for entry in entries
        if entry.name.endswith(".toml")
    )


def example_with_text(text: str) -> GalleryExample | None:
    return next((example for example in examples() if example.text == text), None)


def is_example_schema(source: str) -> bool:
    return any(example.schema == source for example in examples())
