"""Help in writing a schema: a table of its fields, first drafts, completion and advice."""
