"""`deg.fill`: one call, on an engine that stays loaded for the next."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deg import registry
from deg.api import parse_fill_request
from deg.api.pins import Pin, check_pins
from deg.api.placing import place_response
from deg.api.response import Response
from deg.documents import read_document

if TYPE_CHECKING:
    from deg.engine.engine import Engine

_one_at_a_time = threading.Lock()


def fill(
    context: Any,
    schema: Any,
    *,
    model: str = registry.DEFAULT_MODEL,
    pins: Iterable[Pin | Mapping[str, Any]] | Mapping[str, Any] | None = None,
    device: str = "auto",
    **options: Any,
) -> Response:
    """Fill `schema` from `context`, downloading the model's parts when they are first needed.

    The context is text, any other JSON value, a `Document`, or the `Path` of a file to read.
    Raises `deg.api.RequestError` for a bad request, `deg.documents.DocumentError` for a file that
    cannot be read, and another `deg.api.FillError` otherwise.
    """
    if isinstance(context, os.PathLike):
        context = read_document(Path(context))
    payload = {"context": context, "schema": schema, "model": model, "options": options}
    request = parse_fill_request(payload)
    checked = check_pins(pins, request)
    with _one_at_a_time:
        response = _engine(device).fill(request, checked)
    return place_response(response, request.document) if request.document else response


@cache
def _engine(device: str) -> Engine:
    from deg.engine.engine import Engine

    return Engine(device=device, download=_download)


def _download(parts: list[registry.Part]) -> None:
    for part in parts:
        print(f"Downloading {part.repo} ({part.size / 1e6:,.0f} MB)", file=sys.stderr)
    registry.download(parts, lambda _done, _total: None, threading.Event())
