"""The schema's earlier versions, each with what it changed and how it scored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

from deg.evaluation.figures import Figures
from deg.project import Measurement, SchemaRevision
from deg.schema.plan import Node, walk
from deg.schema.source import check_source

from .measurements import field_words

_MOST_UNMEASURED = 30
_MOST_NAMED = 3
_NOT_ITS_OWN = {"loc", "properties", "variants", "item", "items", "rest"}


@dataclass(frozen=True)
class SchemaVersion:
    revision: SchemaRevision
    is_in_use: bool
    change: str
    """From the version that was written before it."""
    measurement: Measurement | None = None
    figures: Figures | None = None


def list_versions(
    revisions: Sequence[SchemaRevision], totals: Mapping[Measurement, Figures]
) -> list[SchemaVersion]:
    """Newest first. One that was measured with several models or options is there for each."""
    sources = {each.id: each.source for each in revisions}
    versions = []
    for number, revision in enumerate(revisions):
        measured = [each for each in totals if each.schema == revision.id]
        if measured or number < _MOST_UNMEASURED:
            before = max((other for other in sources if other < revision.id), default=0)
            change = _change(sources[before], revision.source) if before else "The first version"
            found = [
                SchemaVersion(revision, not number, change, each, totals[each]) for each in measured
            ]
            versions += found or [SchemaVersion(revision, not number, change)]
    return versions


@lru_cache(maxsize=64)
def _change(before: str, after: str) -> str:
    old, new = _fields(before), _fields(after)
    groups = {
        "added": [path for path in new if path not in old],
        "removed": [path for path in old if path not in new],
        "edited": [path for path in new if path in old and old[path] != new[path]],
    }
    words = "; ".join(f"{verb} {_named(paths)}" for verb, paths in groups.items() if paths)
    return words[:1].upper() + words[1:] or "No field was changed"


def _named(paths: Sequence[str]) -> str:
    more = f" and {len(paths) - _MOST_NAMED:,} more" if paths[_MOST_NAMED:] else ""
    return ", ".join(map(field_words, paths[:_MOST_NAMED])) + more


def _fields(source: str) -> dict[str, Any]:
    plan = check_source(source).plan
    return {node.path: _own_keywords(node) for node in walk(plan.root) if node.path} if plan else {}


def _own_keywords(node: Node) -> object:
    """Without its children, so that a change to them is not a change to it."""
    own = (each.name for each in fields(node) if each.name not in _NOT_ITS_OWN)
    return type(node), [getattr(node, name) for name in own]
