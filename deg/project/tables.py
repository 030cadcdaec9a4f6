"""The file format. A released migration is never edited: a change of format appends another."""

import re
import sqlite3
from collections.abc import Callable

from deg.project.encoding import pack_json, unpack_json

APPLICATION_ID = int.from_bytes(b"DEGp")

# Users' words are BLOBs of UTF-8 that may hold surrogates, and so is each JSON `body`.
_VERSION_1 = """
CREATE TABLE properties (name TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE schemas (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest BLOB NOT NULL UNIQUE,
    adopted TEXT NOT NULL,
    turn INTEGER NOT NULL, -- highest for the one in use
    source BLOB NOT NULL, -- as it was typed
    body BLOB NOT NULL
);
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name BLOB NOT NULL,
    origin BLOB NOT NULL, -- where it was read from, if anywhere
    added TEXT NOT NULL,
    removed INTEGER NOT NULL DEFAULT 0,
    first_digest BLOB NOT NULL, -- of the text as it was read
    digest BLOB NOT NULL,
    result INTEGER,
    failure BLOB
);
CREATE INDEX documents_by_first_digest ON documents (first_digest);
CREATE INDEX documents_by_digest ON documents (digest);
CREATE INDEX documents_by_origin ON documents (origin);
CREATE TABLE texts (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    text BLOB NOT NULL
);
CREATE TABLE edits ( -- undoing these from the last gives each earlier revision of the text
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    start INTEGER NOT NULL,
    old BLOB NOT NULL,
    new BLOB NOT NULL,
    PRIMARY KEY (document, revision)
);
CREATE TABLE originals ( -- for a document that is more than its text
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    body BLOB NOT NULL,
    source BLOB
);
CREATE TABLE results (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    schema INTEGER NOT NULL REFERENCES schemas,
    revision INTEGER NOT NULL,
    digest BLOB NOT NULL, -- of the text that was filled
    model BLOB NOT NULL,
    binding TEXT NOT NULL,
    options BLOB NOT NULL, -- those that are not the default, but for the date order
    date_order TEXT,
    made TEXT NOT NULL,
    body BLOB NOT NULL
);
CREATE INDEX results_by_document ON results (document);
CREATE INDEX results_by_schema ON results (schema);
CREATE TABLE annotations (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    field BLOB NOT NULL,
    row_ids BLOB NOT NULL,
    is_list INTEGER NOT NULL,
    schema INTEGER NOT NULL REFERENCES schemas,
    revision INTEGER NOT NULL,
    made TEXT NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (document, field, row_ids, is_list)
);
CREATE INDEX annotations_by_field ON annotations (field, is_list, document);
CREATE INDEX annotations_by_schema ON annotations (schema);
CREATE TABLE standings ( -- derived from the tables above, for queries across documents
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    pointer BLOB NOT NULL,
    field INTEGER NOT NULL,
    standing INTEGER NOT NULL,
    confidence REAL NOT NULL,
    PRIMARY KEY (document, pointer)
) WITHOUT ROWID;
CREATE INDEX standings_by_doubt ON standings (standing, confidence, field);
"""

_VERSION_2 = """
CREATE TABLE lesson (body BLOB NOT NULL); -- one row at most
CREATE TABLE lesson_files (name TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE measurements (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    schema INTEGER NOT NULL REFERENCES schemas,
    model BLOB NOT NULL,
    binding TEXT NOT NULL,
    options BLOB NOT NULL, -- those that are not the default
    taught INTEGER NOT NULL,
    finished TEXT,
    turn INTEGER NOT NULL DEFAULT 0, -- highest for the last to be finished
    UNIQUE (schema, model, binding, options)
);
CREATE TABLE measured (
    measurement INTEGER NOT NULL REFERENCES measurements ON DELETE CASCADE,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    digest BLOB NOT NULL, -- of the text that was filled
    body BLOB NOT NULL,
    PRIMARY KEY (measurement, document)
);
CREATE INDEX measured_by_document ON measured (document);
"""


# Results of the first release may hold guesses that passed as sure, so all of them are outdated.
_VERSION_3 = """
ALTER TABLE results ADD COLUMN outdated INTEGER NOT NULL DEFAULT 0;
UPDATE results SET outdated = 1;
UPDATE standings SET standing = 1 WHERE standing IN (0, 2);
ALTER TABLE documents ADD COLUMN read_revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE documents ADD COLUMN file BLOB;
ALTER TABLE documents ADD COLUMN file_name BLOB;
ALTER TABLE documents ADD COLUMN file_stamp TEXT;
CREATE INDEX documents_by_file ON documents (file);
CREATE INDEX documents_by_file_name ON documents (file_name);
"""

# A group is a row of `documents` with an empty text, so that it has an id, a name and standings.
_VERSION_4 = """
ALTER TABLE documents ADD COLUMN is_group INTEGER NOT NULL DEFAULT 0;
ALTER TABLE documents ADD COLUMN in_group INTEGER REFERENCES documents;
CREATE INDEX documents_by_group ON documents (in_group);
CREATE TABLE form (name BLOB NOT NULL, kind TEXT NOT NULL, data BLOB NOT NULL); -- one row at most
"""

_VERSION_5 = """
CREATE TABLE value_changes (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    field BLOB NOT NULL,
    row_ids BLOB NOT NULL,
    cause TEXT NOT NULL,
    body BLOB NOT NULL, -- the value before the change
    PRIMARY KEY (document, field, row_ids)
);
CREATE TABLE exports (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    digest BLOB NOT NULL -- of its record's values when they were last exported
);
CREATE TABLE seen_files (digest BLOB PRIMARY KEY) WITHOUT ROWID; -- of a path, size and time
ALTER TABLE results ADD COLUMN recalled BLOB; -- what the layout memory changes in the body
CREATE TABLE exemplars (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER UNIQUE REFERENCES documents ON DELETE CASCADE, -- none if from another project
    stamp BLOB NOT NULL, -- of the text and the annotations that it was made from
    body BLOB
);
CREATE TABLE lookup_lists (name BLOB PRIMARY KEY, digest BLOB NOT NULL, body BLOB NOT NULL);
CREATE TABLE unique_keys (
    key BLOB NOT NULL, -- a digest of the values of a `unique` rule
    record INTEGER NOT NULL, -- no cascade: an erased record's keys say whom to check again
    PRIMARY KEY (key, record)
) WITHOUT ROWID;
CREATE INDEX unique_keys_by_record ON unique_keys (record);
"""


def _run(connection: sqlite3.Connection, script: str) -> None:
    # Not `executescript`, which would commit the transaction that a migration runs in.
    for statement in script.split(";"):
        connection.execute(statement)


def _to_version_3(connection: sqlite3.Connection) -> None:
    _run(connection, _VERSION_3)
    origins = connection.execute("SELECT id, origin FROM documents WHERE length(origin)")
    for document, origin in origins.fetchall():
        # An origin is a path, followed by "#sheet#number" for a row or "#number" for an attachment.
        row = re.fullmatch(rb"(?is)(.+\.(?:csv|tsv|tab|xls[xm]|jsonl|ndjson))#[^/\\]*#\d+", origin)
        file = row[1] if row else re.sub(rb"(#\d+)+$", b"", origin)
        query = "UPDATE documents SET file = ?, file_name = ? WHERE id = ?"
        connection.execute(query, (file, re.split(rb"[/\\]", file)[-1], document))
    # Earlier versions saved their default threshold, 0.7, along with any other setting.
    found = connection.execute("SELECT body FROM properties WHERE name = 'settings'").fetchone()
    if found and (settings := unpack_json(found[0]))["threshold"] == 0.7:
        body = pack_json(settings | {"threshold": None})
        connection.execute("UPDATE properties SET body = ? WHERE name = 'settings'", (body,))


MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = [
    lambda connection: _run(connection, _VERSION_1),
    lambda connection: _run(connection, _VERSION_2),
    _to_version_3,
    lambda connection: _run(connection, _VERSION_4),
    lambda connection: _run(connection, _VERSION_5),
]
"""Item N takes a file from version N to N + 1. All that a file needs run in one transaction."""


def migrate(connection: sqlite3.Connection, version: int) -> None:
    for step in MIGRATIONS[version:]:
        step(connection)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
