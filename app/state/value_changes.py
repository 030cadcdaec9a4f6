"""What the user can do with the values that a schema edit or learning has changed."""

from collections.abc import Sequence

from deg.project import Change, ProjectError, Refused
from deg.project import operations as ops
from deg.project.value_changes import ValueChange
from deg.wording import counted

from .history import Location
from .workspace import Workspace


def show(workspace: Workspace, change: ValueChange) -> None:
    """In a group, a row may have another number than in its own document."""
    workspace.viewer.go(Location(change.document))
    current = workspace.current
    pointers = current.record.fields if current.record and change.pointer is not None else ()
    same = (pointer for pointer in pointers if current.in_source(pointer) == change.pointer)
    workspace.selection.select(next(same, None))


def put_back(workspace: Workspace, changes: Sequence[ValueChange]) -> None:
    """Each earlier value becomes a correction, in one undo step. A notice counts those refused."""
    project, refusals = workspace.project, list[str]()

    def correct(change: ValueChange) -> Change:
        # By key, since taking an item out of a list gives the later ones other pointers.
        fields = project.review(change.document).fields
        pointer = next((at for at, field in fields.items() if field.key == change.key), None)
        if pointer is None:
            raise Refused("Its row is gone. Select the list, and press + to add it again.")
        if change.before is None:
            return ops.mark_absent(project, change.document, pointer)
        return ops.correct_to_value(project, change.document, pointer, change.before)

    def correct_all() -> Change:
        inverses = [Change(project.store, "Put Back")]
        with project.transaction():
            for change in changes:
                try:
                    inverses.append(correct(change))
                except Refused as reason:
                    refusals.append(str(reason))
        return ops.joined("Put Back", inverses)

    workspace.changes.perform(correct_all)
    workspace.notices.withdraw("put-back")
    if refusals:
        text = f"{counted(len(refusals), 'value')} could not be put back. {refusals[0]}"
        workspace.notices.info("put-back", text)


def clear(workspace: Workspace) -> None:
    with workspace.notices.reporting(ProjectError):
        workspace.project.value_changes.clear(workspace.documents.listing.changed)
