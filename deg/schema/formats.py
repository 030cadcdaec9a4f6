"""String formats: which have a parser, and whether a text meets one."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import quote

from deg.parsers.parsed_value import Form
from deg.parsers.patterns import check_pattern

if TYPE_CHECKING:
    from jsonschema import FormatChecker

PARSED = {
    "date": Form.DATE,
    "time": Form.TIME,
    "date-time": Form.DATE_TIME,
    "datetime": Form.DATE_TIME,
    "duration": Form.DURATION,
    "email": Form.EMAIL,
    "idn-email": Form.EMAIL,
    "uri": Form.URI,
    "url": Form.URI,
    "iri": Form.URI,
}

FORMAT_PATTERNS = {
    "uuid": r"^[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$",
    "ipv4": r"^[0-9]{1,3}(?:\.[0-9]{1,3}){3}$",
    "ipv6": r"^(?:[0-9A-Fa-f]{0,4}:){2,8}(?:[0-9]{1,3}(?:\.[0-9]{1,3}){3}|[0-9A-Fa-f]{0,4})$",
}
"""These formats have no parser, so their candidates are found by a pattern."""


@cache
def format_checker() -> FormatChecker:
    # Imported late: jsonschema can take seconds to load, and compiling a schema does not need it.
    from jsonschema import Draft202012Validator, FormatChecker

    standard = Draft202012Validator.FORMAT_CHECKER
    checker = FormatChecker(())
    checker.checkers.update(standard.checkers)

    @checker.checks("regex")
    def is_pattern(value: object) -> bool:
        return not isinstance(value, str) or check_pattern(value) is None

    # An IRI is a URI once escaped. The library's own IRI grammar is too slow for many candidates.
    @checker.checks("iri")
    def is_iri(value: object) -> bool:
        return bool(standard.conforms(_escaped(value), "uri"))

    @checker.checks("iri-reference")
    def is_iri_reference(value: object) -> bool:
        return bool(standard.conforms(_escaped(value), "uri-reference"))

    # Some of the library's checkers let errors through on odd text, such as a huge duration.
    for name, (check, _) in checker.checkers.items():
        checker.checkers[name] = (check, Exception)
    return checker


def conforms(text: str, name: str) -> bool:
    """An unknown format accepts anything."""
    return format_checker().conforms(text, name)


def _escaped(value: object) -> object:
    if not isinstance(value, str):
        return value
    return "".join(char if char.isascii() else quote(char) for char in value)
