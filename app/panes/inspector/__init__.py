"""Why the selected field got its value."""
