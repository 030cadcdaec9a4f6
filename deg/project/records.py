"""All that is stored about one document, and the SQL that reads and writes it."""

from __future__ import annotations

import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from deg.documents import Attachment, Document
from deg.project.annotations import Annotation, Key
from deg.project.encoding import digest, now, pack, pack_json, unpack, unpack_json
from deg.project.errors import NoSuchDocument, Refused
from deg.project.membership import members_of
from deg.project.results import PROVENANCE, Provenance, Result
from deg.project.revisions import Revisions, SpanMap, TextEdit

_KEPT_RESULTS = 2
"""The latest, and the one before a change of schema or model, to compare it with."""


@dataclass(frozen=True)
class DocumentRecord:
    id: int
    name: str
    origin: str
    is_removed: bool
    text: str
    digest: bytes
    revisions: Revisions
    result: Result | None
    failure: str | None
    annotations: Mapping[Key, Annotation]
    read_revision: int
    """The revision whose text is the file's, as it was last read."""
    group: int | None
    """The group that it is in."""
    members: tuple[int, ...] | None
    """If it is a group, its documents that have not been removed. With none, it is removed too."""

    def map_to_original(self, revision: int) -> SpanMap:
        """Carries a place in that revision to the text as it was read."""
        first, last = sorted((revision, self.read_revision))
        span_map = self.revisions.until(last).since(first)
        return span_map if first == revision else span_map.reversed


def load(connection: sqlite3.Connection, document: int) -> DocumentRecord:
    def select(query: str) -> sqlite3.Cursor:
        return connection.execute(query, (document,))

    found = select(
        """SELECT name, origin, removed, text, digest, result, failure, read_revision, in_group,
        is_group FROM documents JOIN texts ON document = id WHERE id = ?"""
    ).fetchone()
    if found is None:
        raise NoSuchDocument("That document is no longer in the project.")
    name, origin, removed, text, text_digest, result, failure, read_revision, group, is_group = (
        found
    )
    members = members_of(connection, document) if is_group else None
    edits = select("SELECT start, old, new FROM edits WHERE document = ? ORDER BY revision")
    notes = select("SELECT field, revision, schema, made, body FROM annotations WHERE document = ?")
    annotations = [
        Annotation.from_body(unpack(field), revision, schema, made, unpack_json(body))
        for field, revision, schema, made, body in notes
    ]
    return DocumentRecord(
        document,
        unpack(name),
        unpack(origin),
        bool(removed) or members == (),
        unpack(text),
        text_digest,
        Revisions([TextEdit(start, unpack(old), unpack(new)) for start, old, new in edits]),
        None if result is None else _load_result(connection, result),
        None if failure is None else unpack(failure),
        {annotation.key: annotation for annotation in annotations},
        read_revision,
        group,
        members,
    )


def _load_result(connection: sqlite3.Connection, result: int) -> Result:
    query = f"SELECT body, recalled, {PROVENANCE} FROM results r WHERE id = ?"
    body, recalled, *source = connection.execute(query, (result,)).fetchone()
    own = Result.from_body(Provenance.from_row(*source), unpack_json(body))
    return own.with_recalled_body(unpack_json(recalled)) if recalled else own


def insert(connection: sqlite3.Connection, document: Document) -> int:
    text = pack(document.text)
    number = connection.execute(
        """INSERT INTO documents (name, origin, added, first_digest, digest)
        VALUES (?, x'', ?, ?, ?)""",
        (pack(document.name), now(), digest(text), digest(text)),
    ).lastrowid
    assert number is not None
    connection.execute("INSERT INTO texts VALUES (?, ?)", (number, text))
    _insert_original(connection, number, document)
    return number


def _insert_original(connection: sqlite3.Connection, number: int, document: Document) -> None:
    if document != Document(document.name, document.text):
        row = number, pack_json(replace(document, source=None).to_dict()), document.source
        connection.execute("INSERT INTO originals VALUES (?, ?, ?)", row)


def save_original(
    connection: sqlite3.Connection, record: DocumentRecord, document: Document, revision: int
) -> DocumentRecord:
    connection.execute("DELETE FROM originals WHERE document = ?", (record.id,))
    _insert_original(connection, record.id, document)
    connection.execute(
        "UPDATE documents SET first_digest = ?, read_revision = ? WHERE id = ?",
        (digest(pack(document.text)), revision, record.id),
    )
    return replace(record, read_revision=revision)


def erase_attachment(connection: sqlite3.Connection, record: DocumentRecord, index: int) -> None:
    """An empty one takes its place, since the others are known by their position."""
    original = load_original(connection, record, with_source=True)
    kept = (
        Attachment("erased", b"") if n == index else a for n, a in enumerate(original.attachments)
    )
    source = original.source
    if source and index < len(original.attachments):
        from deg.documents.pdf.embedded import without_file  # pypdf would slow the window's launch

        source = without_file(source, original.attachments[index].data)
    erased = replace(original, attachments=tuple(kept), source=source)
    save_original(connection, record, erased, record.read_revision)


def expire_result(connection: sqlite3.Connection, record: DocumentRecord) -> DocumentRecord:
    """Makes its result stale, as if it were of another text."""
    connection.execute("UPDATE results SET digest = x'' WHERE document = ?", (record.id,))
    return load(connection, record.id)


def load_original(
    connection: sqlite3.Connection, record: DocumentRecord, with_source: bool
) -> Document:
    found = connection.execute(
        f"SELECT body, {'source' if with_source else 'NULL'} FROM originals WHERE document = ?",
        (record.id,),
    ).fetchone()
    if found is None:
        return Document(record.name, record.revisions.text_at(record.read_revision, record.text))
    return Document.from_dict(unpack_json(found[0]), found[1])


def save_edits(
    connection: sqlite3.Connection, record: DocumentRecord, edits: Sequence[TextEdit]
) -> DocumentRecord:
    """Raises `Refused` if an edit does not fit the text that those before it leave."""
    text, revisions = record.text, record.revisions
    for edit in edits:
        if not 0 <= edit.start <= len(text) or text[edit.start : edit.end] != edit.old:
            raise Refused("The text is no longer as this edit expects it.")
        text, revisions = edit.applied_to(text), revisions.then(edit)
        connection.execute(
            "INSERT INTO edits VALUES (?, ?, ?, ?, ?)",
            (record.id, revisions.revision, edit.start, pack(edit.old), pack(edit.new)),
        )
    data = pack(text)
    connection.execute("UPDATE texts SET text = ? WHERE document = ?", (data, record.id))
    edited = replace(record, text=text, digest=digest(data), revisions=revisions, failure=None)
    return save_row(connection, edited)


def save_row(connection: sqlite3.Connection, record: DocumentRecord) -> DocumentRecord:
    failure = None if record.failure is None else pack(record.failure)
    is_removed = record.is_removed and record.members is None
    connection.execute(
        "UPDATE documents SET name = ?, removed = ?, digest = ?, failure = ? WHERE id = ?",
        (pack(record.name), is_removed, record.digest, failure, record.id),
    )
    return record


def save_annotations(
    connection: sqlite3.Connection, record: DocumentRecord, changes: Mapping[Key, Annotation | None]
) -> DocumentRecord:
    annotations = dict(record.annotations)
    for key, new in changes.items():
        place = record.id, pack(key.field), pack_json(key.row_ids), key.is_list
        if new is None:
            annotations.pop(key, None)
            connection.execute(
                "DELETE FROM annotations WHERE (document, field, row_ids, is_list) = (?, ?, ?, ?)",
                place,
            )
        else:
            annotations[key] = new
            connection.execute(
                "REPLACE INTO annotations VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (*place, new.schema, new.revision, new.made, pack_json(new.body())),
            )
    return replace(record, annotations=annotations)


def save_result(
    connection: sqlite3.Connection, record: DocumentRecord, result: Result
) -> DocumentRecord:
    source = result.provenance
    asked = record.id, source.schema, pack(source.model), source.binding, source.options
    columns = "document, schema, model, binding, options"
    connection.execute(f"DELETE FROM results WHERE ({columns}) = (?, ?, ?, ?, ?)", asked)
    body = pack_json((result.own or result).body())
    rest = source.revision, source.digest, source.date_order, source.made, body
    number = connection.execute(
        f"""INSERT INTO results ({columns}, revision, digest, date_order, made, body)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (*asked, *rest),
    ).lastrowid
    connection.execute(
        """DELETE FROM results WHERE id IN
        (SELECT id FROM results WHERE document = ? ORDER BY id DESC LIMIT -1 OFFSET ?)""",
        (record.id, _KEPT_RESULTS),
    )
    connection.execute(
        "UPDATE documents SET result = ?, failure = NULL WHERE id = ?", (number, record.id)
    )
    record = replace(record, result=result, failure=None)
    return save_recalled(connection, record, result) if result.own else record


def save_recalled(
    connection: sqlite3.Connection, record: DocumentRecord, result: Result
) -> DocumentRecord:
    """For a result that differs from the stored one only in what the layout memory changes."""
    body = result.recalled_body()
    connection.execute(
        "UPDATE results SET recalled = ? WHERE id = (SELECT result FROM documents WHERE id = ?)",
        (body and pack_json(body), record.id),
    )
    return replace(record, result=result)
