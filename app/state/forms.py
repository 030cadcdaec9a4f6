"""Taking a blank form for the project, and the schema's edits that only a form has."""

from deg.authoring.edit_targets import EditTarget, schema_edit
from deg.authoring.errors import AuthoringError
from deg.forms import CONSTANT, OFF, Form
from deg.parsers.parsed_value import Conventions
from deg.project import Refused
from deg.project import operations as ops
from deg.project.values import read_typed
from deg.schema import SchemaError, compile_schema
from deg.schema.plan import Leaf

from .history import UndoStep
from .operations import keep_schema, scratch_documents
from .workspace import Workspace


def use_form(workspace: Workspace, form: Form) -> bool:
    """Its fields replace the schema, and the examples go, as one undo step."""
    project, step = workspace.project, UndoStep("Open Form", workspace.viewer.location)
    workspace.schema.check()
    if not keep_schema(workspace):
        return False
    if not workspace.changes.perform(lambda: ops.set_form(project, form), step):
        return False
    if spare := scratch_documents(workspace):
        workspace.changes.perform(lambda: ops.remove_documents(project, spare), step)
    workspace.schema.check()
    if form.notes:
        workspace.notices.info("form", "\n".join(form.notes))
    return True


def remove_form(workspace: Workspace) -> None:
    """Its fields stay as the schema."""
    workspace.changes.perform(lambda: ops.remove_form(workspace.project))
    workspace.notices.withdraw("form")


@schema_edit
def switch_field(target: EditTarget, is_on: bool) -> None:
    keywords = target.at(target.field.loc)
    if is_on:
        keywords.pop(OFF, None)
    else:
        keywords[OFF] = True


@schema_edit
def set_constant(target: EditTarget, typed: str, conventions: Conventions) -> None:
    """It is read like a typed correction. A blank has the field looked for again."""
    keywords, field = target.at(target.field.loc), target.field
    keywords.pop(CONSTANT, None)
    if not typed.strip():
        return
    try:
        leaf = compile_schema(target.at(field.layers[-1])).root
        if not isinstance(leaf, Leaf):
            raise AuthoringError(f"“{field.name}” holds several values, so it has no constant.")
        keywords[CONSTANT] = read_typed(leaf, typed, conventions)
    except SchemaError:
        raise AuthoringError("Fix the error in the Schema tab first.") from None
    except Refused as error:
        raise AuthoringError(str(error)) from None
    keywords.pop(OFF, None)
