"""Adding, removing and editing documents."""

from collections.abc import Iterable

from deg.documents import Document
from deg.limits import MAX_CONTEXT
from deg.project import records
from deg.project.changes import Change, EditText, Rename, SetRemoved
from deg.project.errors import Refused
from deg.project.membership import members_of
from deg.project.project import Project
from deg.project.revisions import TextEdit


def add_documents(project: Project, documents: Iterable[Document]) -> tuple[list[int], Change]:
    """Their ids, and the inverse. Those that come from files go through `FileImport`."""
    store = project.store
    with store.writing() as connection:
        ids = [records.insert(connection, document) for document in documents]
        for number in ids:
            store.touch(number)
    inverse = tuple(SetRemoved(number, True) for number in ids)
    return ids, Change(store, "Add Documents", inverse, next(iter(ids), None))


def remove_documents(project: Project, documents: Iterable[int]) -> Change:
    """Takes them out of every list and export. They stay in the file until they are erased."""
    return _set_removed(project, "Remove", list(documents), True)


def restore_documents(project: Project, documents: Iterable[int]) -> Change:
    return _set_removed(project, "Restore", list(documents), False)


def _set_removed(project: Project, label: str, documents: list[int], is_removed: bool) -> Change:
    """A group is removed by removing its documents, and comes back with any of them."""
    with project.store.reading() as connection:
        groups = (members_of(connection, d, with_removed=True) or (d,) for d in documents)
        steps = tuple(SetRemoved(each, is_removed) for members in groups for each in members)
    return Change(project.store, label, steps, next(iter(documents), None)).apply()


def rename_document(project: Project, document: int, name: str) -> Change:
    return Change(project.store, "Rename", (Rename(document, name),), document).apply()


def edit_text(project: Project, document: int, start: int, old: str, new: str) -> Change:
    """Replace `old`, which stands at `start`.

    Spans move with the text. An annotation whose own words change keeps its value and is flagged,
    until it is confirmed again or the words come back, by undo or by an opposite edit.
    """
    record = project.store.record(document)
    if record.members is not None:
        raise Refused("A group has no text of its own; edit one of its documents.")
    length = len(record.text) + len(new) - len(old)
    if length > MAX_CONTEXT:
        raise Refused(f"That makes {length:,} characters, and the limit is {MAX_CONTEXT:,}.")
    steps = () if old == new else (EditText(document, TextEdit(start, old, new)),)
    return Change(project.store, "Typing", steps, document).apply()
