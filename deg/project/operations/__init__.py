"""What the user can do to a project.

Each operation makes and saves its change, and returns the `Change` that undoes it. One that raises
`Refused` or `ProjectError` has changed nothing. `pointer` is a key of `Review.entries`.
"""

from deg.project.changes import joined
from deg.project.operations.documents import (
    add_documents,
    edit_text,
    remove_documents,
    rename_document,
    restore_documents,
)
from deg.project.operations.fields import (
    clear,
    confirm,
    confirm_all,
    correct_to_alternative,
    correct_to_span,
    correct_to_typed,
    correct_to_value,
    mark_absent,
    move_span,
)
from deg.project.operations.files import FileImport
from deg.project.operations.forms import change_output, remove_form, set_form
from deg.project.operations.groups import group_by_folder, group_documents, group_mails, ungroup
from deg.project.operations.imported import ImportedValue, import_annotations
from deg.project.operations.learning import carry_learning, forget_taught, keep_to_document, learn
from deg.project.operations.lists import add_row, move_row, remove_row, remove_rows
from deg.project.operations.lookups import set_list
from deg.project.operations.schemas import (
    Orphan,
    change_settings,
    choose_date_order,
    discard_orphans,
    edit_schema,
    orphans,
    reassign,
)
from deg.project.operations.tables import column_fields, propose_columns, repair_table

__all__ = [
    "FileImport",
    "ImportedValue",
    "Orphan",
    "add_documents",
    "add_row",
    "carry_learning",
    "change_output",
    "change_settings",
    "choose_date_order",
    "clear",
    "column_fields",
    "confirm",
    "confirm_all",
    "correct_to_alternative",
    "correct_to_span",
    "correct_to_typed",
    "correct_to_value",
    "discard_orphans",
    "edit_schema",
    "edit_text",
    "forget_taught",
    "group_by_folder",
    "group_documents",
    "group_mails",
    "import_annotations",
    "joined",
    "keep_to_document",
    "learn",
    "mark_absent",
    "move_row",
    "move_span",
    "orphans",
    "propose_columns",
    "reassign",
    "remove_documents",
    "remove_form",
    "remove_row",
    "remove_rows",
    "rename_document",
    "repair_table",
    "restore_documents",
    "set_form",
    "set_list",
    "ungroup",
]
