"""The log, the installed versions and garbage collection."""
