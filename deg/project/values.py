"""From selected or typed words to a value that a field may hold."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from deg.parsers.excerpts import scanner_around
from deg.parsers.parsed_value import Conventions, DateOrder, Form, ParsedValue
from deg.project.errors import AmbiguousDate, Refused
from deg.schema.plan import Kind, Leaf
from deg.schema.values import NotJson, identity, plain_copy, shown
from deg.spans import Span

_TWO_NUMBERS = re.compile(r"(?<!\d)\d{1,2}\s?[^\w:]\s?\d{1,2}\s?[^\w:]\s?\d{2}")
_YEAR_FIRST = re.compile(r"\s*\d{4}")
_FORM_NOUNS = {
    Form.STRING: "text",
    Form.NUMBER: "a number",
    Form.INTEGER: "a whole number",
    Form.BOOLEAN: "yes or no",
    Form.DATE: "a date",
    Form.TIME: "a time",
    Form.DATE_TIME: "a date and time",
    Form.DURATION: "a duration",
    Form.EMAIL: "an email address",
    Form.URI: "a web address",
}


class Selected(NamedTuple):
    value: Any
    span: Span | None
    doubt: str | None = None
    """Why the value is a guess; `others` are the other readings."""
    others: tuple[Any, ...] = ()
    support: tuple[Span, ...] = ()


def form_words(forms: tuple[Form, ...]) -> str:
    return " or ".join(_FORM_NOUNS[form] for form in forms)


def misfit(leaf: Leaf, value: Any) -> str | None:
    """Why the leaf cannot hold the value, as a sentence."""
    if value is None:
        return None
    if leaf.kind is Kind.DECIDE:
        if identity(value) not in map(identity, leaf.choices):
            return f"{shown(value)} is not one of {shown(leaf.choices)}."
    elif not isinstance(value, str | int | float):
        return "This field holds a single value."
    elif keyword := leaf.constraints.rejects(value):
        return f'{shown(value)} does not meet the field\'s "{keyword}".'
    return None


def checked(leaf: Leaf, value: Any) -> Any:
    """In the schema's own spelling. Raises `Refused`."""
    try:
        value = plain_copy(value, 1_000)
    except NotJson as error:
        raise Refused(f"A value {error}.") from None
    if reason := misfit(leaf, value):
        raise Refused(reason)
    if leaf.forms == (Form.INTEGER,) and isinstance(value, float):
        value = int(value)
    return next((c for c in leaf.choices if identity(c) == identity(value)), value)


def read_span(leaf: Leaf, text: str, span: Span, conventions: Conventions) -> Selected:
    """Reads it as the engine would, and trims padding and units off the span. Raises `Refused`."""
    quote = text[span[0] : span[1]].strip()
    if not quote:
        raise Refused("Select some text first.")
    start = text.index(quote, span[0])
    bare = start, start + len(quote)
    if leaf.kind is Kind.DECIDE:
        return Selected(_choice(leaf, quote, conventions), bare)
    reason: str | None = None
    fault: str | None
    # Read it in its context first, and then alone, since the user may mean part of a word.
    for region, form in product((None, bare), leaf.forms):
        if (reading := parse(leaf, text, bare, form, conventions, region)) is None:
            continue
        if reading.value is None:
            readings = date_readings(leaf, text, reading.span, conventions)
            if readings and conventions.date_order is None:
                raise AmbiguousDate(quote, readings)
            fault = " ".join(reading.notes)
        elif (fault := misfit(leaf, reading.value)) is None:
            others = tuple(other for other in reading.others if not misfit(leaf, other))
            return Selected(reading.value, reading.span, reading.doubt, others)
        reason = reason or fault
    raise Refused(reason or f"{shown(quote)} cannot be read as {form_words(leaf.forms)}.")


def parse(
    leaf: Leaf,
    text: str,
    span: Span,
    form: Form,
    conventions: Conventions,
    region: Span | None = None,
) -> ParsedValue | None:
    """The span as read within `region`, which is by default all of a text that is not long."""
    scanner, start = scanner_around(text, span, conventions, region)
    from deg.parsers.hints import field_hints  # Like the scanner, it is slow to import.

    hints = field_hints(leaf.name, leaf.title, leaf.description)
    found = scanner.parse((span[0] - start, span[1] - start), form, hints)
    return found and replace(found, span=(found.span[0] + start, found.span[1] + start))


def read_typed(leaf: Leaf, typed: str, conventions: Conventions) -> Any:
    """Text stays exactly as typed; a blank means absent. Raises `Refused`."""
    if not typed.strip():
        return None
    if leaf.kind is not Kind.DECIDE and leaf.forms == (Form.STRING,):
        return checked(leaf, typed)
    # What an editor shows is JSON's spelling, which must come back the same in any locale.
    if {Form.NUMBER, Form.INTEGER} & {*leaf.forms} and re.fullmatch(r"-?[\d.eE+-]+", typed):
        is_grouped = conventions.decimal_mark == "," and re.fullmatch(r"-?\d{1,3}\.\d{3}", typed)
        with suppress(ValueError):
            if not is_grouped:
                return checked(leaf, json.loads(typed))
    try:
        return read_span(leaf, typed, (0, len(typed)), conventions).value
    except AmbiguousDate:
        raise
    except Refused:
        if misfit(leaf, typed.strip()) is None:
            return typed.strip()
        raise


def plain_name(name: object) -> str:
    """For comparing names whatever their case and separators."""
    return re.sub(r"[\s_-]+", " ", str(name)).strip().casefold()


def _choice(leaf: Leaf, words: str, conventions: Conventions) -> Any:
    if words in leaf.choices:
        return words
    names = [*zip(leaf.choices, leaf.choices, strict=True)]
    for choice, name in (*names, *zip(leaf.choices, leaf.choice_titles, strict=False)):
        if plain_name(name) == plain_name(words):
            return choice
    scanner, _ = scanner_around(words, (0, len(words)), conventions)
    for form in (Form.BOOLEAN, Form.NUMBER):
        reading = scanner.parse((0, len(words)), form)
        if reading and reading.value is not None and misfit(leaf, reading.value) is None:
            return checked(leaf, reading.value)
    raise Refused(f"{shown(words)} is not one of {shown(leaf.choices)}.")


def date_form(leaf: Leaf) -> Form | None:
    return next((form for form in leaf.forms if form in (Form.DATE, Form.DATE_TIME)), None)


def date_readings(
    leaf: Leaf, text: str, span: Span, conventions: Conventions, support: tuple[Span, ...] = ()
) -> Mapping[DateOrder, str]:
    """Both meanings of a date whose day and month could be swapped; else nothing."""
    if (form := date_form(leaf)) is None:
        return {}
    places = (span, *support) if form is Form.DATE_TIME else (span,)
    quotes = [text[start:end] for start, end in places]
    if not any(_TWO_NUMBERS.search(q) and not _YEAR_FIRST.match(q) for q in quotes):
        return {}
    region = min(place[0] for place in places), max(place[1] for place in places)
    readings = {}
    for order in DateOrder:
        reading = parse(leaf, text, span, form, replace(conventions, date_order=order), region)
        if reading and isinstance(reading.value, str):
            readings[order] = reading.value
    return readings if len(set(readings.values())) == len(DateOrder) else {}
