"""Every limit on what a request may hold. docs/reference.md lists them for users."""

MAX_CONTEXT = 2_000_000
"""Code points in a context."""

MAX_FILE_BYTES = 64 * 2**20
"""Bytes in a document, a schema file, a pins file or one line of a requests file."""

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
