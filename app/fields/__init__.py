"""The schema as a table of fields."""
