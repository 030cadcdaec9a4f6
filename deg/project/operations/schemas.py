"""Editing the schema and the settings, and the annotations of fields that the schema has lost."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from deg.parsers.parsed_value import DateOrder
from deg.pointers import ANY_ITEM
from deg.project.annotations import Annotation
from deg.project.changes import Annotate, AnnotationChanges, Change, SetSchema, SetSettings
from deg.project.config import Settings
from deg.project.encoding import pack, unpack
from deg.project.errors import Refused
from deg.project.project import Project
from deg.schema.plan import Array, Leaf, walk
from deg.schema.source import SourceCheck


@dataclass(frozen=True)
class Orphan:
    """Annotations of a field, object or array that the schema no longer has."""

    field: str
    count: int
    targets: tuple[str, ...]
    """The paths that could take them, likeliest first."""


def edit_schema(project: Project, source: str, check: SourceCheck | None = None) -> Change:
    """Save the schema's text. If it compiles, it also becomes the revision in use.

    `check` is the verdict on that text, if the caller has it.
    """
    steps = () if source == project.schema_source else (SetSchema(source, check=check),)
    return Change(project.store, "Edit Schema", steps).apply()


def change_settings(project: Project, settings: Settings) -> Change:
    if not 0 <= settings.threshold <= 1:
        raise Refused("The threshold must be from 0 to 1.")
    if settings.threshold != project.settings.threshold:
        settings = replace(settings, is_threshold_chosen=True)
    steps = () if settings == project.settings else (SetSettings(settings),)
    return Change(project.store, "Change Settings", steps).apply()


def choose_date_order(project: Project, order: DateOrder | None) -> Change:
    """Every unchecked ambiguous date is read that way at once, with no refill."""
    options = replace(project.settings.options, date_order=order)
    inverse = change_settings(project, replace(project.settings, options=options))
    return replace(inverse, label="Choose Date Order")


def orphans(project: Project) -> list[Orphan]:
    """They stay in the project, and come back if their field does. Outermost first."""
    with project.store.reading():
        plan, nodes, counts = project.plan, project.store.config.nodes, _counts(project)
    if plan is None:
        return []
    shapes = {
        node.path: "leaf" if isinstance(node, Leaf) else "list" if isinstance(node, Array) else ""
        for node in walk(plan.root)
    }
    lost: Counter[tuple[str, str]] = Counter()
    for (path, is_list), count in counts.items():
        if (path, is_list) in nodes:
            continue
        lost[path, "list" if is_list else "leaf"] += count
        while path:
            path, _, last = path.rpartition("/")
            if path not in shapes and not path.endswith(f"/{ANY_ITEM}"):
                lost[path, "list" if last == ANY_ITEM else ""] += count
    used = {path for path, _ in counts}

    def targets(field: str, shape: str) -> tuple[str, ...]:
        fits = [p for p in shapes if shapes[p] == shape and p and _depth(p) == _depth(field)]
        fits.sort(key=lambda p: (p in used, -SequenceMatcher(None, field, p).ratio()))
        return tuple(fits)

    return [
        Orphan(path, count, targets(path, shape)) for (path, shape), count in sorted(lost.items())
    ]


def reassign(project: Project, field: str, target: str) -> Change:
    """Give an orphan's annotations to another field. Those whose place is taken stay orphans."""
    with project.transaction():
        if not any(o.field == field and target in o.targets for o in orphans(project)):
            raise Refused(f"The annotations of {field} cannot go to {target}.")
        steps = []
        for document, found in _orphaned(project, field).items():
            taken = project.store.record(document).annotations
            changes: AnnotationChanges = {}
            for old in found:
                new = replace(old, field=target + old.field.removeprefix(field))
                if new.key not in taken:
                    changes |= {old.key: None, new.key: new}
            steps += [Annotate(document, changes)] if changes else []
        return Change(project.store, "Reassign Annotations", tuple(steps)).apply()


def discard_orphans(project: Project, field: str) -> Change:
    with project.transaction():
        steps = tuple(
            Annotate(document, {annotation.key: None for annotation in found})
            for document, found in _orphaned(project, field).items()
        )
        return Change(project.store, "Discard Annotations", steps).apply()


def _depth(path: str) -> int:
    return path.split("/").count(ANY_ITEM)


def _counts(project: Project) -> dict[tuple[str, bool], int]:
    with project.store.reading() as connection:
        found = connection.execute(
            """SELECT field, is_list, count(*) FROM annotations
            WHERE document NOT IN (SELECT id FROM documents WHERE removed) GROUP BY 1, 2"""
        )
        return {(unpack(field), bool(is_list)): count for field, is_list, count in found}


def _orphaned(project: Project, field: str) -> dict[int, list[Annotation]]:
    store, by_document = project.store, defaultdict(list)
    with store.reading() as connection:
        found = connection.execute(
            "SELECT DISTINCT document FROM annotations WHERE field = ? OR field BETWEEN ? AND ?",
            (pack(field), pack(f"{field}/"), pack(f"{field}0")),  # "0" comes just after "/"
        )
        for (document,) in found.fetchall():
            for key, annotation in store.record(document).annotations.items():
                is_under = f"{key.field}/".startswith(f"{field}/")
                if is_under and (key.field, key.is_list) not in store.config.nodes:
                    by_document[document].append(annotation)
    return by_document
