"""The file format. A released migration is never edited: a change of format appends another."""

import sqlite3
from collections.abc import Callable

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


def _to_version_1(connection: sqlite3.Connection) -> None:
    # Not `executescript`, which would commit the transaction that a migration runs in.
    for statement in _VERSION_1.split(";"):
        connection.execute(statement)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")


MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = [_to_version_1]
"""Item N takes a file from version N to N + 1. All that a file needs run in one transaction."""


def migrate(connection: sqlite3.Connection, version: int) -> None:
    for step in MIGRATIONS[version:]:
        step(connection)
    connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
