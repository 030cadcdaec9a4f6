"""A schema as its author typed it, with each fault and warning at its place in the text."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

from deg.schema.compiler import EXAMPLE_DATA, NOTHING_TO_FILL, compile_schema
from deg.schema.errors import SchemaError
from deg.schema.jsontext import JsonFault, JsonText, line_of, read_json
from deg.schema.lint import lint
from deg.schema.plan import FillPlan
from deg.schema.values import Loc, value_at
from deg.schema.yamltext import is_yaml, read_yaml
from deg.spans import Span

_MOST_SHOWN = 200
"""Of errors, and of warnings: the editor checks at every pause in typing."""


@dataclass(frozen=True)
class SourceProblem:
    span: Span
    line: int
    message: str
    is_error: bool


@dataclass(frozen=True)
class SourceCheck:
    """`schema` is None where the text is not JSON or YAML, and `plan` where there is any error."""

    schema: Any
    plan: FillPlan | None
    problems: tuple[SourceProblem, ...]
    """Errors first, then warnings, each in the order of the text."""


@lru_cache(maxsize=2)  # The editor, the project and the form each ask about the same text.
def check_source(text: str) -> SourceCheck:
    """The result is shared, so its schema must not be changed."""
    try:
        parsed = read_yaml(text) if is_yaml(text) else read_json(text)
    except JsonFault as fault:
        return SourceCheck(None, None, (_problem(text, fault.span, str(fault), True),))
    try:
        plan = compile_schema(parsed.value)
        errors, warnings = [], list(plan.warnings)
    except SchemaError as error:
        plan, errors, warnings = None, list(error.problems), []
    if not any(error.msg.startswith(EXAMPLE_DATA) for error in errors):
        warnings += islice(lint(parsed.value), _MOST_SHOWN)
    if warnings and errors and errors[0].msg.startswith(NOTHING_TO_FILL):
        errors, warnings = warnings, errors  # a typo such as "propertes" is the likely cause
    problems = [
        _problem(text, span_of(parsed, problem.loc), problem.msg, is_error)
        for is_error, group in ((True, errors), (False, warnings))
        for problem in group[:_MOST_SHOWN]
    ]
    problems.sort(key=lambda problem: (not problem.is_error, problem.span))
    return SourceCheck(parsed.value, plan, tuple(problems))


def span_of(parsed: JsonText, loc: Loc) -> Span:
    """What to underline: a keyword with its value, but only the name of anything in brackets."""
    while loc not in parsed.values:
        loc = loc[:-1]
    start, end = parsed.values[loc]
    if isinstance(value_at(parsed.value, loc), dict | list):
        return parsed.keys.get(loc, (start, start + 1))
    return parsed.keys.get(loc, (start, end))[0], end


def _problem(text: str, span: Span, msg: str, is_error: bool) -> SourceProblem:
    message = msg[:1].upper() + msg[1:] + ("" if msg.endswith(("?", ".", "\\")) else ".")
    return SourceProblem(span, line_of(text, span[0]), message, is_error)
