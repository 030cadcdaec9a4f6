"""Text to typed values."""

from deg.parsers.reading import DateOrder

__all__ = ["DateOrder"]
