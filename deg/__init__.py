"""Fill a JSON Schema from a document with a local model. Importing this does not load torch."""

from deg.api.pins import Pin, Row
from deg.api.response import Response
from deg.filling import fill

__all__ = ["Pin", "Response", "Row", "fill"]
