"""The request and the response. Importing this loads neither torch nor Qt."""

from deg.api.errors import FillError, FillFailed, ModelUnavailable, RequestError
from deg.api.options import ArrayDecode, FillOptions, generate_arg
from deg.api.request import FillRequest, parse_fill_request, render_context

__all__ = [
    "ArrayDecode",
    "FillError",
    "FillFailed",
    "FillOptions",
    "FillRequest",
    "ModelUnavailable",
    "RequestError",
    "generate_arg",
    "parse_fill_request",
    "render_context",
]
