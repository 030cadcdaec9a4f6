"""Every limit on what a request may hold. docs/reference.md lists them for users."""

MAX_CONTEXT = 2_000_000
"""Code points in a context."""

MAX_FILE_BYTES = 256 * 2**20
"""Bytes in a document, a schema file, a pins file or one line of a requests file."""

MAX_UNPACKED_BYTES = 512 * 2**20
"""Bytes in all the parts of an Office or OpenDocument file, once unpacked."""

MAX_MARKUP_BYTES = 64 * 2**20
"""Bytes of HTML, or of XML in one part of a DOCX file; parsing takes many times that in memory."""

MAX_PAGES = 2_000
"""Pages in a PDF or a TIFF."""

MAX_PARAGRAPHS = 1_000_000
"""Paragraphs in a Word document."""

MAX_PIXELS = 250_000_000
"""Pixels in an image, or in one page of a TIFF."""

MAX_CELLS = 20_000_000
"""Cells in a workbook, counting the empty ones before the last in each row."""

MAX_ATTACHMENTS = 500
"""Files attached to one document, counting those inside attached messages."""

MAX_ARCHIVE_FILES = 20_000
"""Files in an archive or a mailbox, counting attachments and those in archives inside it."""

MAX_ARCHIVE_BYTES = 4 * 2**30
"""Bytes in all those files, once unpacked. They are unpacked one at a time."""

MAX_ARCHIVE_DEPTH = 10
"""Archives, mailboxes and attachments inside one another."""

MAX_NESTING = 100
"""Objects and arrays inside one another, in any JSON value."""

MAX_DIGITS = 4_000
"""Digits in a JSON integer; Python refuses to print one of more than 4,300."""

MAX_SCHEMA_VALUES = 200_000
"""JSON values in a schema, counting those inside objects and arrays."""

MAX_FIELDS = 5_000
"""Leaves, objects and arrays in a plan, once each `$ref` is expanded."""

MAX_DEPTH = 32
"""Objects and arrays inside one another in a plan, and references that lead to references."""

MAX_RECURSION = 3
"""Levels of a recursive `$ref` that are filled."""

MAX_BRANCHES = 1_024
"""Alternatives that `anyOf` and `oneOf` multiply out to for one field."""

MAX_EXPANSIONS = 200_000
"""Subschemas visited while compiling, which references can make exponential in a schema's size."""

MAX_COUNT = 64
"""Positions of an array addressed by index (`prefixItems`) that are filled."""

MAX_RANGE_CHOICES = 101
"""Whole numbers in a range that `"x-deg-mode": "decide"` chooses among."""

MAX_BODY_BYTES = 32 * 2**20
"""Bytes in a request to the server: the longest context fits, even with every character escaped."""

MAX_WORKERS = 256
"""Processes that `--workers` starts."""

QUEUE_SIZE = 16
"""Requests that the server holds at once, the one being filled included."""
