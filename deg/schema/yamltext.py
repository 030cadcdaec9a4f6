"""YAML read as the JSON that it stands for, with the place of every value.

Plain words follow YAML 1.2, so that choices such as `no`, `on` and `2025-01-31` stay text.
"""

import math
import re
from collections.abc import Iterator
from typing import Any

import yaml

from deg.limits import MAX_DIGITS, MAX_NESTING, MAX_SCHEMA_VALUES
from deg.schema.jsontext import JsonFault, JsonText, line_of
from deg.schema.values import Loc, shown
from deg.spans import Span

_START = re.compile(
    r"\ufeff?(?:\s|#[^\r\n]*+)*+(?:---|%YAML|(?:[\w$-]++|'[^'\r\n]*+')[ \t]*:(?:\s|\Z))"
)
_QUOTED_START = re.compile(r'\ufeff?(?:\s|#[^\r\n]*+)*+"[^"\r\n]*+":[^,{\r\n]*+[\r\n]')
_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9][0-9]*)(\.[0-9]*)?|(\.[0-9]+))([eE][-+]?[0-9]+)?")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_HINTS = {
    "'\\t'": "YAML is indented with spaces; replace this tab",
    "mapping values": "check this line's indent, and put any text that holds a colon in quotes",
    "unknown escape": "put text that holds a backslash in single quotes, not double ones",
    "<block end>": "this line is not indented like its neighbours, or its text needs quotes",
}


def is_yaml(text: str) -> bool:
    return bool(_START.match(text) or _QUOTED_START.match(text))


def read_yaml(text: str) -> JsonText:
    """Raises `JsonFault` at the first fault."""
    try:
        return _Reader(text).read()
    except yaml.MarkedYAMLError as error:
        problem = error.problem or "this is not YAML"
        is_unclosed = "end of stream" in problem or "expected ':'" in problem
        mark = (error.context_mark if is_unclosed else None) or error.problem_mark
        at = min(mark.index if mark else 0, len(text) - 1)
        if odd := re.search(r"(?<=:)\xa0|(?<![^\r\n ])\xa0", text[: at + 200]):
            raise JsonFault(odd.span(), "use a plain space for this no-break one") from None
        hint = next((hint for sign, hint in _HINTS.items() if sign in problem), None)
        raise JsonFault((at, at + 1), hint or f"this is not valid YAML ({problem})") from None
    except yaml.reader.ReaderError as error:
        at = error.position
        raise JsonFault(
            (at, at + 1), f"remove this invisible character (U+{ord(text[at]):04X})"
        ) from None


def _span(event: yaml.Event) -> Span:
    start, end = event.start_mark, event.end_mark
    return (start.index, end.index) if start and end else (0, 0)


class _Reader:
    """Works from the parser's events, so no tag can build an object."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._events: Iterator[yaml.Event] = yaml.parse(text, yaml.SafeLoader)
        self._values: dict[Loc, Span] = {}
        self._keys: dict[Loc, Span] = {}
        self._anchors: dict[str | None, Any] = {}
        self._count = 0

    def read(self) -> JsonText:
        nodes = (event for event in self._events if isinstance(event, yaml.NodeEvent))
        value = self._value(next(nodes), ())
        for more in nodes:
            if not isinstance(more, yaml.ScalarEvent) or more.value:
                raise JsonFault(_span(more), "a second YAML document starts here; keep only one")
        return JsonText(value, self._values, self._keys)

    def _value(self, event: yaml.Event, loc: Loc) -> Any:
        span = self._values[loc] = _span(event)
        self._tally(span, len(loc))
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise JsonFault(span, f"no value above is complete and marked &{event.anchor}")
            return self._copy(self._anchors[event.anchor], span, len(loc))
        if isinstance(event, yaml.ScalarEvent):
            value = _scalar(event, loc)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, (*loc, at)) for at, item in enumerate(self._members())]
        else:
            value = self._mapping(loc)
        self._anchors[getattr(event, "anchor", None)] = value
        return value

    def _members(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, loc: Loc) -> dict[str, Any]:
        members: dict[str, Any] = {}
        for event in self._members():
            span = _span(event)
            if not isinstance(event, yaml.ScalarEvent):
                raise JsonFault(span, "a name should come here")
            key = _text_of(event)
            if earlier := self._keys.get((*loc, key)):
                line = line_of(self._text, earlier[0])
                raise JsonFault(
                    span, f"{shown(key)} is already on line {line}; rename or remove one"
                )
            self._keys[(*loc, key)] = span
            value = self._value(next(self._events), (*loc, key))
            if key != "<<" or event.style:
                members[key] = value
                continue
            for merged in value if isinstance(value, list) else [value]:
                if not isinstance(merged, dict):
                    raise JsonFault(span, "only names with values can be merged with <<")
                members |= {name: each for name, each in merged.items() if name not in members}
        return members

    def _copy(self, value: Any, span: Span, depth: int) -> Any:
        """Aliases of aliases can stand for billions of values, so each is counted."""
        self._tally(span, depth)
        if isinstance(value, dict):
            return {key: self._copy(each, span, depth + 1) for key, each in value.items()}
        if isinstance(value, list):
            return [self._copy(each, span, depth + 1) for each in value]
        return value

    def _tally(self, span: Span, depth: int) -> None:
        self._count += 1
        if self._count > MAX_SCHEMA_VALUES:
            raise JsonFault(span, f"there are more than {MAX_SCHEMA_VALUES:,} values")
        if depth > MAX_NESTING:
            raise JsonFault(span, f"values are nested more than {MAX_NESTING} levels deep")


def _text_of(event: yaml.ScalarEvent) -> str:
    text: str = event.value
    if not event.style and re.fullmatch(r"[“”„‘][^“”]*[“”’]", text):
        raise JsonFault(_span(event), 'use straight quotes (") in place of these curly ones')
    return text


def _scalar(event: yaml.ScalarEvent, loc: Loc) -> Any:
    text = _text_of(event)
    is_type_name = text == "null" and "type" in loc[-2:] and loc[-1] not in ("default", "const")
    if event.style or event.tag == "tag:yaml.org,2002:str" or is_type_name:
        return text
    if text.lower() in _WORDS and text in (text.lower(), text.title(), text.upper()):
        return _WORDS[text.lower()]
    if (number := _NUMBER.fullmatch(text)) is None:
        return text
    if len(text) > MAX_DIGITS or (any(number.groups()) and math.isinf(float(text))):
        raise JsonFault(_span(event), "this number is too large")
    return float(text) if any(number.groups()) else int(text)
