"""The `deg` command."""
