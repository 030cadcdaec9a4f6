"""A fill request, checked as a whole."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from deg.api.errors import RequestError
from deg.api.lists import Lists, list_faults
from deg.api.options import FillOptions, option_faults
from deg.documents import SUFFIXES, Document
from deg.limits import MAX_CONTEXT
from deg.parsers.parsed_value import Conventions
from deg.registry import DEFAULT_MODEL, RegistryError, is_model_name
from deg.schema import FillPlan, SchemaError, compile_schema
from deg.schema.plan import Problem
from deg.schema.values import NotJson, plain_copy

_FIELDS = ("context", "schema", "model", "options")
_FILE_NAME = re.compile(
    r"(?:[A-Za-z]:)?(?:[^\n:]{0,250}[/\\])?(?:[^\s:/\\]{1,120} ){0,4}[^\s:/\\]{1,250}"
)


@dataclass(frozen=True)
class FillRequest:
    context: Any
    context_text: str
    """What is read, and what every span counts into."""
    plan: FillPlan
    options: FillOptions
    model: str
    document: Document | None = field(default=None, repr=False, compare=False)
    """The file that the context was read from, with its typed cells and its pages."""
    taught: Path | None = None
    """A taught folder to lay over the model. A project sets it; no payload can."""
    lists: Lists | None = field(default=None, repr=False, compare=False)
    """The user's lists, for the schema's lookups. No payload can set them either."""

    @property
    def may_use_pages(self) -> bool:
        """Whether `document` is worth giving: the default model reads only the text."""
        return self.model != DEFAULT_MODEL

    @property
    def conventions(self) -> Conventions:
        typed = self.document.typed_values if self.document else ()
        if isinstance(self.context, float):
            typed = (((0, len(self.context_text)), self.context),)
        return replace(self.options.conventions, typed_values=typed)

    @property
    def warnings(self) -> tuple[Problem, ...]:
        name = self.context.strip() if isinstance(self.context, str) and not self.document else ""
        if _FILE_NAME.fullmatch(name) and Path(name).suffix.lower() in SUFFIXES:
            msg = f"the context is only the name “{name}”, and no file was read; give its content"
            return (Problem(("context",), f"{msg}, or in Python a pathlib.Path"),)
        return ()


def render_context(context: object) -> str:
    """A string as it is, and any other JSON value as JSON text."""
    if isinstance(context, str):
        return context
    return json.dumps(context, ensure_ascii=False, allow_nan=False, separators=(", ", ": "))


def parse_fill_request(payload: object, lists: Lists | None = None) -> FillRequest:
    """Raises `RequestError` with all the request's faults. The context may be a `Document`.

    `lists` must serve all of the schema's lookups. Without it, their fields need review.
    """
    if not isinstance(payload, Mapping):
        raise RequestError([Problem(("body",), "request body must be a JSON object")])
    faults = [Problem(("body", str(key)), "unknown field") for key in payload if key not in _FIELDS]
    context = payload.get("context")
    document = context if isinstance(context, Document) else None
    context = document.text if document else context
    text = _context_text(context, faults)
    plan = _plan(payload.get("schema"), faults)
    if plan and lists is not None:
        faults += [Problem(("body", "schema", *f.loc), f.msg) for f in list_faults(plan, lists)]
    model = _model(payload.get("model"), faults)
    options = payload.get("options")
    if isinstance(options, Mapping):
        faults += option_faults(options)
    elif options is not None:
        faults.append(Problem(("body", "options"), "options must be an object or null"))
    if faults or plan is None:
        raise RequestError(faults)
    chosen = FillOptions(**options or {})
    return FillRequest(context, text, plan, chosen, model, document, lists=lists)


def _context_text(context: object, faults: list[Problem]) -> str:
    loc = ("body", "context")
    try:
        plain = plain_copy(context, MAX_CONTEXT)
    except NotJson as error:
        faults.append(Problem(loc, f"context {error}"))
        return ""
    text = render_context(plain)
    if plain is None:
        faults.append(Problem(loc, "field required"))
    elif plain in ({}, []) or not text.strip():
        faults.append(Problem(loc, "context must not be empty"))
    elif len(text) > MAX_CONTEXT:
        msg = f"context has {len(text):,} characters, and the limit is {MAX_CONTEXT:,}"
        faults.append(Problem(loc, msg))
    return text


def _plan(schema: object, faults: list[Problem]) -> FillPlan | None:
    if schema is None:
        faults.append(Problem(("body", "schema"), "field required"))
        return None
    try:
        return compile_schema(schema)
    except SchemaError as error:
        faults += [Problem(("body", "schema", *fault.loc), fault.msg) for fault in error.problems]
        return None


def _model(name: object, faults: list[Problem]) -> str:
    if name is None:
        return DEFAULT_MODEL
    try:
        if isinstance(name, str) and is_model_name(name):
            return name
        faults.append(Problem(("body", "model"), "unknown model"))
    except RegistryError as error:
        faults.append(Problem(("body", "model"), f"unknown model: {error}"))
    return ""
