"""The result, as a form or as JSON."""
