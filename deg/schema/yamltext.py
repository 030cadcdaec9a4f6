"""YAML read as the JSON that it stands for, with the place of every value.

Plain words follow YAML 1.2, so that choices such as `no`, `on` and `2025-01-31` stay text.
"""

import math
import re
from collections.abc import Iterator
from typing import Any

from ruamel import yaml

from deg.limits import MAX_DIGITS, MAX_NESTING, MAX_SCHEMA_VALUES
from deg.schema.jsontext import JsonFault, JsonText, invisible_character, repeated_key
from deg.schema.values import Loc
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
    return _YamlReader(text).read()


def _events(text: str) -> Iterator[yaml.Event]:
    try:
        yield from yaml.YAML(typ="safe", pure=True).parse(text)
    except yaml.error.MarkedYAMLError as error:
        problem = error.problem or "this is not YAML"
        is_unclosed = "end of stream" in problem or "expected ':'" in problem
        mark = (error.context_mark if is_unclosed else None) or error.problem_mark
        at = min(mark.index if mark else 0, len(text) - 1)
        if odd := re.search(r"(?<=:)\xa0|(?<![^\r\n ])\xa0", text[: at + 200]):
            raise JsonFault(odd.span(), "use a plain space for this no-break one") from None
        hint = next((hint for sign, hint in _HINTS.items() if sign in problem), None)
        raise JsonFault((at, at + 1), hint or f"this is not valid YAML ({problem})") from None
    except yaml.reader.ReaderError as error:
        raise invisible_character(text, error.position) from None
    except (AssertionError, OverflowError, ValueError):  # ruamel.yaml gives these no place
        raise JsonFault((0, 1), "a %YAML version or a \\U escape is out of range") from None


def _span(event: yaml.Event) -> Span:
    return event.start_mark.index, event.end_mark.index


class _YamlReader:
    """Builds values from the parser's events, which have places, and lets no tag make an object."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._events = _events(text)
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
        self._check_limits(span, len(loc))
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
                raise repeated_key(self._text, key, span, earlier)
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
        self._check_limits(span, depth)
        if isinstance(value, dict):
            return {key: self._copy(each, span, depth + 1) for key, each in value.items()}
        if isinstance(value, list):
            return [self._copy(each, span, depth + 1) for each in value]
        return value

    def _check_limits(self, span: Span, depth: int) -> None:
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
