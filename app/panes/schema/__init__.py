"""The schema, as text or as a table of fields."""
