"""A schema's subschemas, each checked, with its place and the targets of its references.

References are resolved here, not by `referencing`, because that reads a schema strictly by one
draft and fails on the mixed spellings that are accepted here. Nothing is ever fetched.
"""

from collections import deque
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urldefrag, urljoin

from deg import pointers
from deg.limits import MAX_DEPTH
from deg.schema import keywords
from deg.schema.keywords import Keywords
from deg.schema.plan import Problem
from deg.schema.values import Loc, shown

_IN_PLACE = {*keywords.COMBINATORS, *keywords.CONDITIONS, *keywords.DEPENDENTS}
_ROOT_URI = "file:///schema"


class SchemaIndex:
    """Subschemas are told apart by identity, so `root` must not hold one object twice."""

    def __init__(self, root: Keywords) -> None:
        self.root = root
        self.faults: list[Problem] = []
        self.subschemas: list[Keywords] = []
        self._locs: dict[int, Loc] = {}
        self._resources: dict[str, Keywords] = {_ROOT_URI: root}
        self._targets: dict[tuple[int, str], Keywords | bool] = {}
        self._pending: deque[tuple[Keywords, str, str]] = deque()
        self._heights: dict[int, int] = {}
        self._add(root, (), _ROOT_URI)
        while self._pending:
            self._resolve(*self._pending.popleft())
        if not self.faults:
            for schema in self.subschemas:
                self._height(schema, ())

    def loc(self, schema: Keywords) -> Loc:
        return self._locs[id(schema)]

    def references(self, schema: Keywords) -> Iterator[tuple[str, Keywords | bool | None]]:
        """Each referring keyword with its target, which is None where it is in another file."""
        for key in keywords.REFERENCES:
            if key in schema:
                yield key, self._targets.get((id(schema), key))

    def _add(self, schema: object, loc: Loc, base: str) -> None:
        if isinstance(schema, bool) or id(schema) in self._locs:
            return
        if not isinstance(schema, dict):
            self.faults.append(Problem(loc, keywords.not_a_schema(schema)))
            return
        self._locs[id(schema)] = loc
        self.subschemas.append(schema)
        self.faults.extend(keywords.faults(schema, loc))
        if isinstance(name := schema.get("$id", schema.get("id")), str):
            base, anchor = _absolute(base, name)
            self._resources.setdefault(f"{base}#{anchor}" if anchor else base, schema)
        for key in ("$anchor", "$dynamicAnchor"):
            if isinstance(schema.get(key), str):
                self._resources.setdefault(f"{base}#{schema[key]}", schema)
        for key in keywords.REFERENCES:
            if isinstance(schema.get(key), str):
                self._pending.append((schema, key, base))
        for steps, below in keywords.subschemas(schema):
            self._add(below, (*loc, *steps), base)

    def _resolve(self, schema: Keywords, key: str, base: str) -> None:
        uri, fragment = _absolute(base, schema[key])
        if uri not in self._resources and uri != base:
            return
        is_anchor = bool(fragment) and not fragment.startswith("/")
        start = self._resources.get(f"{uri}#{fragment}" if is_anchor else uri)
        pointer = "" if is_anchor else fragment
        # Generators give inner objects an `id` and still mean "#/definitions/x" from the root.
        found = self._follow(start, pointer) or (
            self._follow(self.root, pointer) if pointer and uri == base else None
        )
        if found is None:
            alike = [loc for loc in self._locs.values() if len(loc) == pointer.count("/") > 0]
            hint = keywords.suggestion(schema[key], (f"#{pointers.join(a)}" for a in alike[:500]))
            msg = f"{shown(schema[key])} does not point at a schema in this file{hint}"
            self.faults.append(Problem((*self.loc(schema), key), msg))
            return
        self._add(*found, uri)
        self._targets[id(schema), key] = found[0]

    def _follow(self, start: Keywords | None, pointer: str) -> tuple[Any, Loc] | None:
        found = pointers.follow(start, pointer)
        if start is None or found is None or not isinstance(found[0], dict | bool):
            return None
        return found[0], (*self.loc(start), *found[1])

    def _height(self, schema: Keywords, above: tuple[int, ...]) -> int:
        """The longest chain of subschemas that apply to one value. A loop is a fault."""
        if id(schema) in self._heights or self.faults:
            return self._heights.get(id(schema), 0)
        above = (*above, id(schema))
        links = [(steps, s) for steps, s in keywords.subschemas(schema) if steps[0] in _IN_PLACE]
        links += [((key,), target) for key, target in self.references(schema)]
        height = 0
        for steps, below in links:
            if not isinstance(below, dict) or self.faults:
                continue
            loc = (*self.loc(schema), *steps)
            if id(below) in above:
                self.faults.append(Problem(loc, "this reference only leads back to itself"))
            elif len(above) + self._heights.get(id(below), 0) > MAX_DEPTH:
                msg = f"references and combinations are chained more than {MAX_DEPTH} deep"
                self.faults.append(Problem(loc, msg))
            else:
                height = max(height, 1 + self._height(below, above))
        self._heights[id(schema)] = height
        return height


def _absolute(base: str, reference: str) -> tuple[str, str]:
    """The URI and the fragment that a reference names."""
    if reference.startswith("#"):
        return base, unquote(reference[1:])
    try:
        uri, fragment = urldefrag(urljoin(base, reference))
    except ValueError:
        return reference, ""
    return uri, unquote(fragment)
