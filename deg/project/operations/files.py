"""Adding documents from files. One that is in the project already is updated, not added twice."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from deg.documents import Document
from deg.project import matching, origins
from deg.project.annotations import Annotation, Key
from deg.project.changes import (
    Annotate,
    Change,
    ChangeStep,
    Rename,
    SetOrigin,
    SetOriginal,
    SetRemoved,
    joined,
)
from deg.project.operations.documents import add_documents, rename_document
from deg.project.origins import KnownDocument, Origin
from deg.project.project import Project
from deg.project.review import Review, ReviewedArray
from deg.project.revisions import edits_between, inverse_of, three_way_merge
from deg.wording import counted

_FILE_CHANGED = "The file has changed here since this was corrected."
_ROWS_AT_A_TIME = 500
"""Saved together, so that other threads get their turn in between."""


class FileImport:
    """One import of any number of files. Two of its files are never taken for one document."""

    def __init__(self, project: Project) -> None:
        self._project, self._store = project, project.store
        self._taken: set[int] = set()
        self._has_told_of_moves = False

    def find_unchanged(self, data: bytes, path: Path, part: str = "") -> int | None:
        """The PDF or image that has these bytes from there, which need not be read again."""
        with self._store.reading() as connection:
            if found := origins.find_bytes(connection, Origin.of(path, part), data):
                self._taken.add(found)
            return found

    def add_file(
        self, document: Document, path: Path, part: str = ""
    ) -> tuple[tuple[int, ...], tuple[str, ...], Change]:
        """Its id, notes for the user, and the inverse. `part` is an attachment's place."""
        origin, notes = Origin.of(path, part), []
        with self._store.writing() as connection:
            old = matching.match_file(self._store, document, origin, self._taken)
            before = old and self._project.review(old.id)
            if not old and not part:
                there = origins.find(connection, "origin", str(origin))
                if any(not each.is_removed for each in there):
                    notes.append(f"{document.name} is now another document, so both are kept.")
            number, inverse = self._add(document, origin, old)
            if old and old.origin.file != origin.file and not self._has_told_of_moves:
                notes.append("Files that were moved, renamed or copied were not added twice.")
                self._has_told_of_moves = True
            if before and before.text != self._project.review(number).text:
                notes.append(_update_note(document.name, before, self._project.review(number)))
        self._taken.add(number)
        return (number,), tuple(notes), inverse

    def add_rows(
        self, rows: Sequence[Document], path: Path, sheet: str | None, has_ids: bool
    ) -> tuple[tuple[int, ...], tuple[str, ...], Change]:
        """Like `add_file`, for a table's rows. `has_ids` says that a column gave their names."""
        table = Origin.of(path, f"#{sheet or ''}")
        matches = matching.match_table(self._store, rows, table, has_ids)
        ids, inverses, updated = [], [Change(self._store, "")], 0
        numbered = iter(enumerate(rows))
        while batch := list(islice(numbered, _ROWS_AT_A_TIME)):
            with self._store.writing():
                for index, row in batch:
                    old = matches.get(index)
                    origin = replace(table, part=f"{table.part}#{index + 1}")
                    number, inverse = self._add(row, origin, old)
                    updated += bool(old and not old.has_text(row.text))
                    ids.append(number)
                    inverses.append(inverse)
                    if old and has_ids and old.name != row.name:
                        inverses.append(rename_document(self._project, number, row.name))
        notes = (f"Changed since the last import, and updated: {counted(updated, 'row')}.",)
        return tuple(ids), notes if updated else (), joined("Import", inverses)

    def _add(
        self, document: Document, origin: Origin, old: KnownDocument | None
    ) -> tuple[int, Change]:
        with self._store.writing() as connection:
            if old is None:
                (number,), inverse = add_documents(self._project, [document])
                origins.save(connection, number, origin)
                return number, inverse
            steps = self._updates(document, origin, old)
            inverses = [step.apply(self._store, connection) for step in steps]
            origins.save(connection, old.id, origin)  # A new stamp alone is nothing to undo.
        return old.id, Change(self._store, "Update Document", tuple(reversed(inverses)), old.id)

    def _updates(
        self, document: Document, origin: Origin, old: KnownDocument
    ) -> Iterator[ChangeStep]:
        """Each step is applied before the next is made."""
        if old.is_removed:
            yield SetRemoved(old.id, False)
        if str(old.origin) != str(origin):
            yield SetOrigin(old.id, origin)
            # A name that the user gave stays.
            if old.name != document.name and old.origin.file_name in old.name:
                yield Rename(old.id, document.name)
        record, original = self._store.record(old.id), self._project.original(old.id)
        if original.text != document.text:
            before = self._project.review(old.id)
            text = three_way_merge(original.text, record.text, document.text)
            # The file's own text needs a revision, so the user's edits are undone and made again.
            undone = edits_between(text, document.text)
            edits = *edits_between(record.text, text), *undone
            revision = record.revisions.revision + len(edits)
            yield SetOriginal(old.id, document, (*edits, *inverse_of(undone)), revision)
            yield Annotate(old.id, dict(_misfits(before, self._project.review(old.id))))
        elif replace(original, name=document.name) != document:
            yield SetOriginal(old.id, document, (), record.read_revision)


def _misfits(before: Review, after: Review) -> Iterator[tuple[Key, Annotation | None]]:
    """Removes each confirmation that the new text may contradict, so the model answers again.

    A correction stays, because the model was wrong there, but is flagged.
    """
    earlier = {each.key: each for each in before.entries.values()}
    for entry in after.entries.values():
        annotation, was = entry.annotation, earlier.get(entry.key)
        if annotation is None or was is None or before.text == after.text:
            continue
        if isinstance(entry, ReviewedArray):
            assert isinstance(was, ReviewedArray)
            anchors = [sum(bool(row.anchor) for row in each.rows) for each in (was, entry)]
            fits = anchors[0] == anchors[1]
            is_supported = fits and before.text.count("\n") == after.text.count("\n")
        else:
            assert not isinstance(was, ReviewedArray)
            is_supported = entry.answer.span is not None
            if annotation.span:
                fits = True  # If its words have changed, it is flagged for that.
            elif was.suggestion and was.suggestion.span:
                fits = bool(entry.suggestion and entry.suggestion.span)
            else:
                typed = str(annotation.value)
                fits = typed in after.text or typed not in before.text
        if not (annotation.corrects or is_supported):
            yield entry.key, None
        elif not fits:
            yield entry.key, replace(annotation, doubt=_FILE_CHANGED)


def _update_note(name: str, before: Review, after: Review) -> str:
    def checked(review: Review) -> int:
        return sum(each.state.is_checked and not each.flag for each in review.entries.values())

    note = f"{name} has changed, so its document now has the new text."
    lost = checked(before) - checked(after)
    return f"{note} No longer checked: {counted(lost, 'field')}." if lost > 0 else note
