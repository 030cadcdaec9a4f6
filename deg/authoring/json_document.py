"""JSON text whose value is changed in place, and written back with its comments and layout."""

import json
import re
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from deg.schema.jsontext import read_json
from deg.schema.values import Loc, containers, members_in, value_at

_WIDTH = 60
"""Of a new object or list that goes on one line. The editor is narrow."""
_BETWEEN = re.compile(r"(?://|#)[^\r\n]*|/\*.*?\*/|\r\n?|\n", re.DOTALL)
_FIRST_INDENT = re.compile(r"[\r\n]([ \t]+)\S")
_BREAK = re.compile(r"\r\n?|\n")
_MARGIN = re.compile(r"[ \t]*")


@dataclass
class _Comments:
    above: list[str] = field(default_factory=list)
    """An empty one is a blank line."""
    beside: list[str] = field(default_factory=list)


class JsonDocument:
    """Objects and lists are tracked by `id`, so one that is moved keeps its text and comments."""

    def __init__(self, text: str) -> None:
        """Raises `JsonFault`."""
        self._text, self._parsed = text, read_json(text)
        self.value: Any = deepcopy(self._parsed.value)
        self._first = list(containers(self.value))  # Kept alive, so that no id is reused.
        self._origins = {id(part): loc for loc, part in self._first}
        self._indent = found[1] if (found := _FIRST_INDENT.search(text)) else "  "
        self._ending = found[0] if (found := _BREAK.search(text)) else "\n"
        self._comments: dict[Loc, dict[str | int | None, _Comments]] = {}

    def written(self) -> str:
        start, end = self._parsed.values[()]
        return self._text[:start] + self._write(self.value, (), "") + self._text[end:]

    def _write(self, value: Any, was: Loc | None, margin: str) -> str:
        if not isinstance(value, dict | list):
            return self._copy(was, margin) if self._is_at(value, was) else _to_json(value)
        was = self._origins.get(id(value))
        if self._is_at(value, was):
            return self._copy(was, margin)
        inner, (opener, closer) = margin + self._indent, "{}" if isinstance(value, dict) else "[]"
        members, comments = [], []
        for key, member in members_in(value):
            source = self._source(was, key, member)
            name = f"{_to_json(key)}: " if isinstance(key, str) else ""
            if source is not None and source in self._parsed.keys and source[-1] == key:
                name = self._text[self._parsed.keys[source][0] : self._parsed.values[source][0]]
            members.append(name + self._write(member, source, inner))
            comments.append(self._around(source[:-1])[source[-1]] if source else _Comments())
        last = self._around(was)[None].above if was is not None else []
        line = opener + ", ".join(members) + closer
        is_bare = not any(last) and not any(any(c.above) or c.beside for c in comments)
        if is_bare and (not members or self._fits(value, was, line)):
            return line
        lines = []
        for number, (member, said) in enumerate(zip(members, comments, strict=True), 1):
            lines += [*said.above, " ".join([member + "," * (number < len(members)), *said.beside])]
        body = "".join(self._ending + (each and inner + each) for each in [*lines, *last])
        return opener + body + self._ending + margin + closer

    def _source(self, parent: Loc | None, key: str | int, member: Any) -> Loc | None:
        """Where a member was written, if it was."""
        if id(member) in self._origins:
            return self._origins[id(member)]
        old = None if parent is None else value_at(self._parsed.value, parent)
        if parent is not None and isinstance(old, dict) and key in old:
            return (*parent, key)
        if parent is not None and isinstance(old, list) and member in old:
            return (*parent, old.index(member))
        return None

    def _fits(self, value: Any, was: Loc | None, line: str) -> bool:
        """Whether it goes on one line: as its author had it, or else if it is short and flat."""
        if _BREAK.search(line):
            return False
        if was is not None and value_at(self._parsed.value, was):
            start, end = self._parsed.values[was]
            is_short = len(line) <= _WIDTH or end - start > _WIDTH
            return is_short and not _BREAK.search(self._text, start, end)
        return len(line) <= _WIDTH and not any(isinstance(m, dict) for _, m in members_in(value))

    def _is_at(self, value: Any, loc: Loc | None) -> bool:
        """Whether the value is unchanged. `==` alone takes 1 for true, and ignores key order."""
        if loc is None:
            return False
        old = value_at(self._parsed.value, loc)
        return bool(old == value) and json.dumps(old) == json.dumps(value)

    def _copy(self, loc: Loc | None, margin: str) -> str:
        assert loc is not None
        start, end = self._parsed.values[loc]
        text = self._text[start:end]
        if "\n" not in text:
            return text
        old = _MARGIN.match(self._text, self._text.rfind("\n", 0, start) + 1)
        return re.sub(f"\n{old[0] if old else ''}(?![\r\n])", "\n" + margin, text)

    def _around(self, loc: Loc) -> dict[str | int | None, _Comments]:
        """The comments of each member, and under None those after the last."""
        if loc not in self._comments:
            values, keys = self._parsed.values, self._parsed.keys
            at, end = values[loc]
            found: dict[str | int | None, _Comments] = {}
            before: _Comments | None = None
            for key in [*(key for key, _ in members_in(value_at(self._parsed.value, loc))), None]:
                member = None if key is None else (*loc, key)
                stop = end if member is None else keys.get(member, values[member])[0]
                found[key], breaks = _Comments(), 0
                for piece in _BETWEEN.findall(self._text, at, stop):
                    if piece.isspace():
                        before, breaks = None, breaks + 1
                        found[key].above += [""] * (breaks == 2)
                    else:
                        (before.beside if before else found[key].above).append(piece)
                        breaks = 0
                before, at = found[key], end if member is None else values[member][1]
            self._comments[loc] = found
        return self._comments[loc]


def _to_json(value: Any) -> str:
    """A lone surrogate is written as its escape."""
    return json.dumps(value, ensure_ascii=False).encode("utf-8", "backslashreplace").decode()
