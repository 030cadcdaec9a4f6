"""The one path that every change takes: saving, the undo stack, errors, and showing the result."""

from collections.abc import Callable

from deg.project import Change, ProjectError, Refused
from deg.project import operations as ops
from deg.project.revisions import TextEdit

from .buffer import Buffer
from .history import History, Location, UndoPart, UndoStep
from .notices import Notices
from .schema_buffer import SchemaBuffer
from .viewer import Viewer

_Refresh = Callable[[TextEdit | None], None]


class ChangeRunner:
    def __init__(
        self, viewer: Viewer, schema: SchemaBuffer, notices: Notices, refresh: _Refresh
    ) -> None:
        self.history = History(self._apply_step)
        self._viewer, self._schema, self._notices, self._refresh = viewer, schema, notices, refresh
        self._typed: tuple[UndoStep, Buffer, TextEdit] | None = None

    def perform(self, change: Callable[[], Change], step: UndoStep | None = None) -> Change | None:
        """Save a change, as an undo step of its own unless one is given. Raises `Refused`.

        Returns its inverse, or None if it could not be saved, which a notice then says.
        """
        inverse = self._save(change, step)
        self._refresh(None)
        return inverse

    def edit(
        self, buffer: Buffer, edit: TextEdit, label: str = "Typing", step: UndoStep | None = None
    ) -> None:
        """Change the document's text or the schema. A word typed in one go is undone in one go."""
        if edit.old == edit.new:
            return
        if label == "Typing":
            step = self._continued_step(buffer, edit) or step
        step = step or UndoStep(label, None if buffer is self._schema else self._viewer.location)
        self._typed = (step, buffer, edit) if label == "Typing" else None
        if buffer is self._schema:
            buffer.apply(edit)
            self.history.record(step, edit.inverse)
            return
        with self._notices.reporting(Refused):
            if self._save(lambda: self._edit_text(edit), step):
                self._refresh(edit)

    def _save(self, change: Callable[[], Change], step: UndoStep | None) -> Change | None:
        if not self._schema.is_saved:
            self._schema.check()
        before, inverse = self._viewer.location, None
        with self._notices.reporting(ProjectError):
            inverse = change()
        if inverse:
            self._notices.withdraw("project")
            step = step or UndoStep(inverse.label, before if inverse.document else None)
            if inverse.document and step.after is None:
                step.after = Location(inverse.document, inverse.pointer)
            self.history.record(step, inverse)
        return inverse

    def _edit_text(self, edit: TextEdit) -> Change:
        """The blank page of an empty project becomes a document at its first edit."""
        project, document = self._viewer.project, self._viewer.document
        if document.id:
            return ops.edit_text(project, document.source, edit.start, edit.old, edit.new)
        with project.transaction():
            (added,), inverse = ops.add_documents(project, [document.original])
            typed = ops.edit_text(project, added, edit.start, edit.old, edit.new)
        document.set_record(project.review(added))
        return ops.joined(typed.label, [inverse, typed])

    def _apply_step(self, step: UndoStep, where: Location | None) -> bool:
        viewer, parts = self._viewer, step.parts[::-1]
        if where and viewer.documents.has(where.document):
            viewer.switch_to(where.document)  # First, so that the caret goes to an edit.
        try:
            with viewer.project.transaction():
                inverses: list[UndoPart] = [
                    part.inverse if isinstance(part, TextEdit) else part.apply() for part in parts
                ]
        except (ProjectError, Refused) as error:
            self._notices.project_error(error)
            return False
        step.parts, self._typed = inverses, None
        for part in parts:
            if isinstance(part, TextEdit):
                self._schema.apply(part)
        self._schema.check()
        self._refresh(None)
        if step.is_import:
            viewer.reopen()
        if where and viewer.documents.has(where.document) and viewer.switch_to(where.document):
            viewer.selection.select(where.pointer)
        return True

    def _continued_step(self, buffer: Buffer, edit: TextEdit) -> UndoStep | None:
        """The last undo step, if this edit goes on typing its word or deleting at its place."""
        if self._typed is None:
            return None
        step, last_buffer, last = self._typed
        if edit.new and last.new:
            starts_word = last.new.isspace() and not edit.new.isspace()
            follows = not edit.old and edit.start == last.start + len(last.new) and not starts_word
        else:
            follows = not edit.new and not last.new and last.start in (edit.start, edit.end)
        return step if follows and step is self.history.last and buffer is last_buffer else None
