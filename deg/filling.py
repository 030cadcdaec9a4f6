"""`deg.fill`: one call, on an engine that stays loaded for the next."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from deg import registry
from deg.api import parse_fill_request
from deg.api.pins import Pin, check_pins
from deg.api.response import Response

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

    Raises `deg.api.RequestError` for a bad request, and another `deg.api.FillError` otherwise.
    """
    payload = {"context": context, "schema": schema, "model": model, "options": options}
    request = parse_fill_request(payload)
    checked = check_pins(pins, request)
    with _one_at_a_time:
        return _engine(device).fill(request, checked)


@cache
def _engine(device: str) -> Engine:
    from deg.engine.engine import Engine

    return Engine(device=device, download=_download)


def _download(parts: list[registry.Part]) -> None:
    for part in parts:
        print(f"Downloading {part.repo} ({part.size / 1e6:,.0f} MB)", file=sys.stderr)
    registry.download(parts, lambda _done, _total: None, threading.Event())
