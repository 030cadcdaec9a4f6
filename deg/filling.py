"""`deg.fill`: one call, on an engine that stays loaded for the next."""

from __future__ import annotations

import os
import sys
import threading
import warnings
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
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
    from deg.exchange.lookup_files import LookupPaths
    from deg.project import Project

_one_at_a_time = threading.Lock()


def fill(
    context: Any,
    schema: Any = None,
    *,
    like: str | os.PathLike[str] | Project | None = None,
    model: str | None = None,
    pins: Iterable[Pin | Mapping[str, Any]] | Mapping[str, Any] | None = None,
    lookups: LookupPaths = (),
    device: str = "auto",
    **options: Any,
) -> Response:
    """Fill `schema` from `context`, downloading the model's parts when they are first needed.

    The context is text, any other JSON value, a `Document`, or the `Path` of a file to read.
    `like` is a project, whose schema, settings and learning are used where no argument is given.
    `lookups` are the CSV files or workbooks that the schema's `x-deg-lookup`s name.
    Raises `deg.api.RequestError` for a bad request, `deg.documents.DocumentError` for a file that
    cannot be read, `deg.project.ProjectError` for such a project, and another
    `deg.api.FillError` otherwise.
    """
    from deg.exchange.lookup_files import LookupFiles

    if isinstance(context, os.PathLike):
        context = read_document(Path(context))
    with ExitStack() as stack:
        if isinstance(like, str | os.PathLike):
            from deg.project import Project

            like = stack.enter_context(Project.open(like, read_only=True))
        if like:
            schema = like.plan.schema if schema is None and like.plan else schema
            model = like.settings.model if model is None else model
            options = like.settings.options.to_dict() | options
        payload = {"context": context, "schema": schema, "model": model, "options": options}
        request = parse_fill_request(payload, LookupFiles(lookups, like.lists if like else None))
        if like:
            request = like.with_learning(request)
            if like.taught and (obstacle := like.taught.obstacle(request.model)):
                warnings.warn(obstacle, stacklevel=2)
        checked = check_pins(pins, request)
        with _one_at_a_time:
            response = _engine(device).fill(request, checked)
        if like:
            response = replace(response, threshold=like.settings.threshold)
    return place_response(response, request.document) if request.document else response


@cache
def _engine(device: str) -> Engine:
    from deg.engine.engine import Engine

    return Engine(device=device, download=_download)


def _download(parts: list[registry.Part]) -> None:
    for part in parts:
        print(f"Downloading {part.repo} ({part.size / 1e6:,.0f} MB)", file=sys.stderr)
    registry.download(parts, lambda _done, _total: None, threading.Event())
