"""Changes to the schema that are not typed. Each is one step on the undo stack."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from deg.authoring import edits
from deg.authoring.edit_targets import Edited
from deg.authoring.errors import AuthoringError
from deg.authoring.fields import read_fields
from deg.authoring.json_document import JsonDocument
from deg.authoring.proposals import FieldProposal, properties_of, schema_text
from deg.project import Refused
from deg.project import operations as ops

from .buffer import difference
from .history import UndoStep
from .operations import replace_schema
from .workspace import Workspace


def change_schema(
    workspace: Workspace,
    label: str,
    edit: Callable[[str], Edited],
    moves: str | None = None,
    *,
    step: UndoStep | None = None,
) -> str:
    """Returns the field's path afterwards, or raises `AuthoringError`.

    `moves` is the path of a field that is renamed or moved. Its annotations move with it.
    """
    if workspace.project.is_read_only:
        raise AuthoringError("This project is read-only. Save a copy of it to change its schema.")
    (text, path), step = edit(workspace.schema.text), step or UndoStep(label)
    workspace.changes.edit(workspace.schema, difference(workspace.schema.text, text), label, step)
    workspace.schema.check()
    if moves is not None and moves != path:
        with suppress(Refused):  # It has none, or they do not fit there and stay as orphans.
            workspace.changes.perform(lambda: ops.reassign(workspace.project, moves, path), step)
    return path


def start_schema(workspace: Workspace, root: FieldProposal) -> None:
    replace_schema(workspace, schema_text(root))


def extend_schema(workspace: Workspace, root: FieldProposal) -> str:
    """Add the proposed fields that the schema lacks. Raises `AuthoringError`."""
    schema = workspace.schema.check().schema
    had = {each.name for each in read_fields(schema).children} if isinstance(schema, dict) else ()
    wanted = [replace(root, name="rows")] if root.type.is_list else root.children
    fields = properties_of(each for each in wanted if each.name not in had or root.type.is_list)
    if not fields:
        raise AuthoringError("The schema has all of these fields already.")
    return change_schema(workspace, "Add Fields", lambda text: edits.add(text, "", fields))


def convert_to_json(workspace: Workspace) -> None:
    """The YAML, with its comments, is kept under Earlier Schemas."""
    json_document = JsonDocument("{}\n")
    json_document.value = workspace.schema.check().schema
    replace_schema(workspace, json_document.written())
