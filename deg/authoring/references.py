"""Following a schema's `$ref`s, and updating them when their targets move."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote, unquote

from deg import pointers
from deg.schema.keywords import Keywords
from deg.schema.values import Loc, containers, value_at


def target_of(root: Any, reference: object) -> Loc | None:
    """Only a pointer from the root is followed, and only to an object."""
    if not isinstance(reference, str) or not (reference == "#" or reference.startswith("#/")):
        return None
    found = pointers.follow(root, unquote(reference[1:]))
    return found[1] if found and isinstance(found[0], dict) else None


def reference_to(loc: Loc) -> str:
    return "#" + quote(pointers.join(loc), safe="/$~", errors="backslashreplace")


def unused_name(wanted: str, taken: Keywords) -> str:
    names = (wanted if number == 1 else f"{wanted}_{number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


@contextmanager
def references_kept(root: Keywords) -> Iterator[None]:
    """Updates each `$ref` after the block. A target that the block removed goes to `$defs`."""
    links = [
        (holder, loc, value_at(root, loc))
        for _, holder in containers(root)
        if isinstance(holder, dict) and (loc := target_of(root, holder.get("$ref")))
    ]
    yield
    places = {id(part): loc for loc, part in containers(root)} if links else {}
    for holder, was, target in sorted(links, key=lambda link: len(link[1])):
        if id(holder) not in places or "$ref" not in holder:
            continue
        if id(target) not in places:
            definitions = root.setdefault("$defs", {})
            definitions[name := unused_name(str(was[-1]), definitions)] = target
            places |= {id(part): loc for loc, part in containers(target, ("$defs", name))}
        if places[id(target)] != was:
            holder["$ref"] = reference_to(places[id(target)])
