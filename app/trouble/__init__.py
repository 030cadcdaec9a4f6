"""Unexpected errors, and what someone who reports one needs to know."""
