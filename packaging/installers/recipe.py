"""What a build was asked for."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, replace
from itertools import product
from pathlib import Path

HERE = Path(__file__).parent
EXTRAS = ("ocr", "serve", "cluster")
"""All of them, as nothing can be added to a frozen program."""
NOTICES = "NOTICES.txt"


@dataclass(frozen=True)
class Recipe:
    cuda: bool
    with_models: bool
    out: Path
    work: Path
    homepage: str
    maintainer: str

    @property
    def name(self) -> str:
        return "deg-desk" + "-cuda" * self.cuda + "-offline" * self.with_models

    @property
    def other_names(self) -> list[str]:
        choices = product((False, True), repeat=2)
        editions = [replace(self, cuda=cuda, with_models=models) for cuda, models in choices]
        return [edition.name for edition in editions if edition != self]

    @property
    def frozen(self) -> Path:
        """The folder that holds `deg-desk` and `deg`."""
        return self.work / "frozen" / "deg-desk"

    @property
    def icons(self) -> Path:
        return self.work / "icons"

    def to_json(self) -> str:
        return json.dumps(asdict(self), default=str)

    @classmethod
    def from_json(cls, text: str) -> Recipe:
        fields = json.loads(text)
        return cls(**{**fields, "out": Path(fields["out"]), "work": Path(fields["work"])})
