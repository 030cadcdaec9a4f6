"""What all of a project's documents are filled with: the schema, the model and the options."""

from __future__ import annotations

import sqlite3
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

from deg.api import FillOptions
from deg.api.lists import HeldLists
from deg.api.review import DEFAULT_THRESHOLD
from deg.forms import schema_to_fill
from deg.pointers import ANY_ITEM
from deg.project import stored_lists, taught_models
from deg.project.encoding import digest, now, pack, pack_json, unpack, unpack_json
from deg.registry import DEFAULT_MODEL
from deg.schema import FillPlan, SchemaError, compile_schema
from deg.schema.plan import Array, Leaf, walk
from deg.schema.rule_edits import without_checks
from deg.schema.source import check_source

_TYPING_SECONDS = 30
"""A schema that was replaced sooner, and never used, was only a step in typing."""


@dataclass(frozen=True)
class Settings:
    model: str = DEFAULT_MODEL
    options: FillOptions = field(default_factory=FillOptions)
    threshold: float = DEFAULT_THRESHOLD
    """An answer at least this likely to be right is accepted without review."""
    is_threshold_chosen: bool = False
    """Until the user changes the threshold, it follows the default of each release."""


@dataclass(frozen=True)
class SchemaRevision:
    id: int
    source: str
    adopted: str
    """When it last came into use, in ISO 8601."""


@dataclass(frozen=True, eq=False)
class Config:
    source: str
    """The schema as last typed, which may not compile."""
    schema: int | None
    """The last revision that compiled, which `plan` is made from."""
    compiled_source: str
    plan: FillPlan | None
    """Without a form's constants and switched-off fields."""
    settings: Settings
    binding: str | None
    """The chosen model's, when it last answered."""
    taught: taught_models.TaughtModel | None
    covering: frozenset[int]
    """The schema revisions, of those that results were filled under, with all of today's fields."""
    equivalent: frozenset[int]
    """Those of them that differ from today's only in checks and lookups, which need no refill."""
    lists: HeldLists

    @cached_property
    def whole_schema(self) -> Any:
        return deepcopy(check_source(self.compiled_source).schema)

    @cached_property
    def options(self) -> bytes:
        return options_key(self.settings.options)

    @cached_property
    def nodes(self) -> dict[tuple[str, bool], Leaf | Array]:
        """What can be annotated, by path and by whether it is a list."""
        return _nodes(self.plan)

    def arrays_over(self, path: str) -> list[str]:
        """The paths of the anchored arrays that a field is in, outermost first."""
        steps = path.split("/")
        above = ("/".join(steps[:at]) for at, step in enumerate(steps) if step == ANY_ITEM)
        return [each for each in above if (each, True) in self.nodes]


def chosen(options: FillOptions) -> dict[str, Any]:
    """The options that are not the default, so that a later release's new one changes nothing."""
    defaults = FillOptions().to_dict()
    return {name: value for name, value in options.to_dict().items() if value != defaults[name]}


def options_key(options: FillOptions) -> bytes:
    """The date order is left out, since a result holds its dates as read under each order."""
    return pack_json({k: v for k, v in sorted(chosen(options).items()) if k != "date_order"})


def get_property(connection: sqlite3.Connection, name: str, default: Any = None) -> Any:
    found = connection.execute("SELECT body FROM properties WHERE name = ?", (name,)).fetchone()
    return default if found is None else unpack_json(found[0])


def set_property(connection: sqlite3.Connection, name: str, value: object) -> None:
    connection.execute("REPLACE INTO properties VALUES (?, ?)", (name, pack_json(value)))


@lru_cache(maxsize=4)
def plan_of(body: bytes) -> FillPlan | None:
    try:
        return compile_schema(unpack_json(body))
    except SchemaError:
        return None


def plan_to_fill(plan: FillPlan) -> FillPlan:
    """Constants are left out of a revision, so that changing one makes no result stale."""
    schema = schema_to_fill(plan.schema)
    return plan if schema == plan.schema else plan_of(pack_json(schema)) or plan


def _nodes(plan: FillPlan | None) -> dict[tuple[str, bool], Leaf | Array]:
    nodes = walk(plan.root) if plan else ()
    return {(n.path, isinstance(n, Array)): n for n in nodes if isinstance(n, Leaf | Array)}


@lru_cache(maxsize=1_024)
def _node_names(body: bytes) -> frozenset[tuple[str, bool]]:
    return frozenset(_nodes(plan_of(body)))


@lru_cache(maxsize=1_024)
def _asked(body: bytes) -> bytes:
    """A digest of what a schema asks of the model."""
    return digest(pack_json(without_checks(unpack_json(body))))


def load_config(connection: sqlite3.Connection, plan: FillPlan | None = None) -> Config:
    """`plan` is that of the schema in use, if the caller has it."""
    latest = connection.execute(
        "SELECT id, body, source FROM schemas ORDER BY turn DESC"
    ).fetchone()
    settings = Settings()
    if saved := get_property(connection, "settings"):
        settings = Settings(saved["model"], FillOptions(**saved["options"]))
        if saved["threshold"] is not None:
            settings = replace(settings, threshold=saved["threshold"], is_threshold_chosen=True)
    schema, plan = latest and latest[0], plan or (latest and plan_of(latest[1]))
    earlier = connection.execute(
        """SELECT id, body FROM schemas s
        WHERE id != ? AND EXISTS (SELECT 1 FROM results WHERE schema = s.id)""",
        (schema,),
    ).fetchall()
    names = _nodes(plan).keys()
    return Config(
        get_property(connection, "schema", ""),
        schema,
        unpack(latest[2]) if latest else "",
        plan,
        settings,
        get_property(connection, "bindings", {}).get(settings.model),
        taught_models.load(connection),
        frozenset([schema, *(number for number, body in earlier if names <= _node_names(body))]),
        frozenset([schema, *(n for n, body in earlier if _asked(body) == _asked(latest[1]))]),
        stored_lists.load(connection),
    )


def save_settings(connection: sqlite3.Connection, settings: Settings) -> None:
    threshold = settings.threshold if settings.is_threshold_chosen else None
    saved = {"model": settings.model, "options": chosen(settings.options), "threshold": threshold}
    set_property(connection, "settings", saved)


def save_binding(connection: sqlite3.Connection, model: str, binding: str) -> bool:
    """Whether it differs from the one that was saved."""
    known = get_property(connection, "bindings", {})
    if known.get(model) == binding:
        return False
    set_property(connection, "bindings", known | {model: binding})
    return True


def adopt_schema(connection: sqlite3.Connection, source: str, schema: Any) -> None:
    """A schema that comes back is the same revision, so its results are current again."""
    body = pack_json(schema)
    connection.execute(
        """INSERT INTO schemas (digest, adopted, turn, source, body)
        VALUES (?, ?, (SELECT coalesce(max(turn), 0) + 1 FROM schemas), ?, ?)
        ON CONFLICT (digest) DO UPDATE
        SET adopted = excluded.adopted, turn = excluded.turn, source = excluded.source""",
        (digest(body), now(), pack(source), body),
    )


def readopt_schema(connection: sqlite3.Connection, schema: int) -> None:
    query = "UPDATE schemas SET turn = (SELECT max(turn) + 1 FROM schemas) WHERE id = ?"
    connection.execute(query, (schema,))


def schema_revisions(connection: sqlite3.Connection) -> list[SchemaRevision]:
    """Without those that were only a step in typing."""
    found = connection.execute(
        """SELECT id, source, adopted FROM (
            SELECT *, julianday(lead(adopted) OVER (ORDER BY turn)) - julianday(adopted) AS days
            FROM schemas
        ) WHERE days IS NULL OR days * 86400 >= :seconds
        OR id IN (SELECT schema FROM results) OR id IN (SELECT schema FROM annotations)
        OR id IN (SELECT schema FROM measurements)
        ORDER BY turn DESC""",
        {"seconds": _TYPING_SECONDS},
    )
    return [SchemaRevision(number, unpack(source), adopted) for number, source, adopted in found]
