"""Correcting: its commands, and the editors for typed values."""
