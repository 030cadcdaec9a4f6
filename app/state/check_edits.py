"""Changes to the schema's checks. Each is one undo step, or raises `AuthoringError`."""

from functools import partial

from deg.api.lists import LookupTable
from deg.authoring import check_edits
from deg.project import operations as ops
from deg.schema.plan import Lookup

from .history import UndoStep
from .schema_edits import change_schema
from .workspace import Workspace


def add_rule(workspace: Workspace, path: str, rule: str) -> None:
    change_schema(workspace, "Add Check", lambda text: check_edits.add_rule(text, path, rule))


def remove_rule(workspace: Workspace, path: str, rule: str) -> None:
    change_schema(workspace, "Remove Check", lambda text: check_edits.remove_rule(text, path, rule))


def set_lookup(workspace: Workspace, path: str, lookup: Lookup, table: LookupTable) -> None:
    edited, step = check_edits.set_lookup(workspace.schema.text, path, lookup), UndoStep("Look Up")
    # The list comes first, so that no document is ever looked up without it.
    if workspace.changes.perform(
        lambda: ops.set_list(workspace.project, lookup.source, table), step
    ):
        change_schema(workspace, step.label, lambda _: edited, step=step)
        _drop_unused_lists(workspace, step)


def remove_lookup(workspace: Workspace, path: str) -> None:
    step = UndoStep("Remove Lookup")
    change_schema(workspace, step.label, lambda t: check_edits.remove_lookup(t, path), step=step)
    _drop_unused_lists(workspace, step)


def _drop_unused_lists(workspace: Workspace, step: UndoStep) -> None:
    project, plan = workspace.project, workspace.schema.check().plan
    for name in project.lists.tables if plan else ():
        if plan and not any(name.is_like(each.source) for each in plan.lookups.values()):
            workspace.changes.perform(partial(ops.set_list, project, name, None), step)
