"""The project as a table, with a row for each document."""
