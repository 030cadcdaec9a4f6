"""The neural models. Importing this package loads no torch; its other modules do."""

from deg.model.generate import GenerateMode, parse_generate

__all__ = ["GenerateMode", "parse_generate"]
