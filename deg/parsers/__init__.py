"""Text to typed values."""

from deg.parsers.parsed_value import DateOrder

__all__ = ["DateOrder"]
