"""Every feature that a ranker may weigh: its name, its group, and the group in plain words.

The names are stored in the rankers' files, so renaming one needs new weights.
"""

import tomllib
from dataclasses import dataclass
from importlib.resources import files

RESCORING = (
    "taken by a surer leaf",
    "taken by a less sure leaf",
    "partly taken",
    "taken in another row",
    "taken in this row",
    "value taken elsewhere",
    "beside a sibling",
)
"""Those that the rounds weigh, outside the networks."""


@dataclass(frozen=True)
class Feature:
    name: str
    group: str
    words: str | None
    """A noun phrase for explanations. None where it describes only the field or the document."""


_GROUPS = tomllib.loads((files("deg_resources") / "features.toml").read_text(encoding="utf-8"))
FEATURES = {
    name: Feature(name, group, listed.get("words"))
    for group, listed in _GROUPS.items()
    for name in listed["names"]
}
