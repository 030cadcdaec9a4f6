"""What the user can do to the documents and the schema. Each is one step on the undo stack."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from deg.documents import Document, DocumentError, read_document
from deg.files import write_atomically
from deg.forms import LINK
from deg.project import Change, DocumentStatus, Project, ProjectError, Refused
from deg.project import operations as ops
from deg.project.revisions import TextEdit
from deg.wording import counted

from .examples import GalleryExample, is_example_schema
from .history import UndoStep
from .notices import NoticeAction
from .scratch import note_if_scratch, opened_examples, untouched
from .workspace import Workspace

_EARLIER = "earlier-schemas"


def new_document(workspace: Workspace, text: str = "") -> None:
    _add(workspace, text, UndoStep("New Document", workspace.viewer.location))
    workspace.viewer.arrived()


def open_example(workspace: Workspace, example: GalleryExample) -> None:
    """The user's text stays open beside it, and their schema joins the earlier schemas."""
    step = UndoStep("Open Example", workspace.viewer.location)
    if _add(workspace, example.text, step):
        replace_schema(workspace, example.schema, step)
        workspace.viewer.arrived()


def scratch_documents(workspace: Workspace) -> list[int]:
    """Untouched examples and blank pages, which are dropped when other documents are added."""
    with suppress(ProjectError):
        return list(filter(workspace.documents.has, untouched(workspace.project)))
    return []


def is_trying_example(workspace: Workspace) -> bool:
    """The fields are an example's, and have not been used on any document of the user's."""
    project = workspace.project
    if not is_example_schema(workspace.schema.text):
        return False
    with suppress(ProjectError):
        shown = set(filter(workspace.documents.has, opened_examples(project)))
        own = (each for each in project.queries.documents() if each.id not in shown)
        return bool(shown) and all(
            e.status is DocumentStatus.UNFILLED and not e.checked for e in own
        )
    return False


def drop_scratch_documents(workspace: Workspace, step: UndoStep, arrived: int) -> None:
    """Drop the examples and blank pages, as part of the step that brought other documents.

    An example's fields go too. They would find something in any text, and it would be wrong.
    """
    if is_trying_example(workspace) and arrived not in opened_examples(workspace.project):
        replace_schema(workspace, "", step)
    if spare := [each for each in scratch_documents(workspace) if each != workspace.current.id]:
        workspace.changes.perform(lambda: ops.remove_documents(workspace.project, spare), step)


def remove_documents(workspace: Workspace, documents: Sequence[int]) -> None:
    project, spare = workspace.project, scratch_documents(workspace)
    is_current = list(documents) == [workspace.current.id]
    words = f"“{workspace.current.title}”" if is_current else counted(len(documents), "document")
    removed = workspace.changes.perform(lambda: ops.remove_documents(project, documents))
    if removed and not set(documents) <= set(spare):
        back = NoticeAction("Restore", lambda: restore_documents(workspace, documents))
        text = f"Removed {words}. Until you erase it, the text stays in the project's file."
        workspace.notices.info("closed", text, back)


def group_documents(
    workspace: Workspace, group: Callable[[Project], Change], step: UndoStep | None = None
) -> None:
    """`group` is one of the project's operations for it. A notice says if it found nothing."""
    try:
        inverse = workspace.changes.perform(lambda: group(workspace.project), step)
    except Refused as reason:
        workspace.notices.info("group", str(reason))
        return
    workspace.notices.withdraw("group")
    if inverse and inverse.document and not workspace.current.sources:
        workspace.viewer.switch_to(inverse.document)
    workspace.viewer.arrived()


def ungroup(workspace: Workspace, records: Sequence[int]) -> None:
    with workspace.notices.reporting(Refused):
        workspace.changes.perform(lambda: ops.ungroup(workspace.project, records))


def restore_documents(workspace: Workspace, documents: Sequence[int]) -> None:
    if workspace.changes.perform(lambda: ops.restore_documents(workspace.project, documents)):
        workspace.viewer.switch_to(documents[0])
        workspace.notices.withdraw("closed")


def erase_documents(
    workspace: Workspace, documents: Sequence[int], keep_taught: bool = False
) -> None:
    """This cannot be undone."""
    with workspace.notices.reporting(ProjectError):
        workspace.project.erase(*documents, keep_taught=keep_taught)
    workspace.notices.withdraw("closed")
    workspace.refresh()


def rename_document(workspace: Workspace, name: str) -> None:
    if (document := workspace.current.id) and name.strip() != workspace.current.name:
        workspace.changes.perform(
            lambda: ops.rename_document(workspace.project, document, name.strip())
        )


def set_threshold(workspace: Workspace, threshold: float) -> None:
    """Consecutive changes of the threshold are one undo step."""
    settings = replace(workspace.project.settings, threshold=threshold)
    history = workspace.changes.history
    is_same = history.undo_label == "Change Threshold" and not history.redo_label
    step = history.last if is_same else UndoStep("Change Threshold")
    workspace.changes.perform(lambda: ops.change_settings(workspace.project, settings), step)


def resolve_orphans(workspace: Workspace, field: str, target: str | None) -> None:
    """Move the annotations of a removed field to `target`, or discard them if that is None."""
    project = workspace.project
    with workspace.notices.reporting(Refused):
        if target is None:
            workspace.changes.perform(lambda: ops.discard_orphans(project, field))
        else:
            workspace.changes.perform(lambda: ops.reassign(project, field, target))


def open_schema(workspace: Workspace, path: Path) -> None:
    try:
        source = read_document(path).text
    except DocumentError as error:
        workspace.notices.error("open", str(error))
    else:
        workspace.notices.withdraw("open")
        replace_schema(workspace, source)


def earlier_schemas(workspace: Workspace) -> list[str]:
    """The user's schemas: first those that were replaced, then the edited versions."""
    project, sources = workspace.project, []
    with suppress(ProjectError):
        sources = project.recall(_EARLIER, []) + [r.source for r in project.schema_revisions()]
    own = (each for each in dict.fromkeys(sources) if not is_example_schema(each))
    return [each for each in own if each != workspace.schema.text]


def replace_schema(workspace: Workspace, source: str, step: UndoStep | None = None) -> None:
    """A schema that has no link to the project's form closes that form."""
    old, step = workspace.schema.text, step or UndoStep("Replace Schema")
    if old != source and keep_schema(workspace):
        if workspace.project.form and LINK not in source:
            workspace.changes.perform(lambda: ops.remove_form(workspace.project), step)
        workspace.changes.edit(workspace.schema, TextEdit(0, old, source), "Replace Schema", step)
        workspace.schema.check()


def keep_schema(workspace: Workspace) -> bool:
    """Put a schema that is about to be replaced among the earlier ones. False if that failed."""
    project, old = workspace.project, workspace.schema.text
    workspace.notices.withdraw("schema")
    try:
        with project.transaction():
            if is_own := old.strip() and not is_example_schema(old):
                kept = dict.fromkeys([old, *project.recall(_EARLIER, [])])
                project.remember(_EARLIER, list(kept))
    except ProjectError as error:
        workspace.notices.project_error(error)
        return False
    if is_own:
        back = NoticeAction("Bring It Back", lambda: replace_schema(workspace, old))
        text = "Your schema was replaced. It is kept under File › Earlier Schemas."
        workspace.notices.info("schema", text, back)
    return True


def save_text(workspace: Workspace, path: Path, text: str) -> bool:
    """Write JSON text as UTF-8. A lone surrogate becomes the escape that JSON has for it."""
    try:
        if workspace.project.is_at(path):
            raise OSError("it is the open project")
        write_atomically(path, text.encode("utf-8", "backslashreplace"))
    except OSError as error:
        message = f"{path.name} could not be saved: {error.strerror or error}."
        workspace.notices.error("save", message)
        return False
    workspace.notices.withdraw("save")
    return True


def _add(workspace: Workspace, text: str, step: UndoStep) -> bool:
    project = workspace.project

    def add() -> Change:
        with project.transaction():
            ids, inverse = ops.add_documents(project, [Document("", text)])
            note_if_scratch(project, ids[0], text)
        return inverse

    inverse = workspace.changes.perform(add, step)
    if inverse is None or inverse.document is None:
        return False
    workspace.viewer.switch_to(inverse.document)
    drop_scratch_documents(workspace, step, inverse.document)
    return True
