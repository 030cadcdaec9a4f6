"""Following a schema's `$ref`s, and keeping them true when their targets move."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote, unquote

from deg import pointers
from deg.authoring.manuscript import containers, value_at
from deg.schema.keywords import Keywords
from deg.schema.values import Loc


def target_of(root: Any, reference: object) -> Loc | None:
    """Only a pointer from the root is followed, and only to an object."""
    if not isinstance(reference, str) or not (reference == "#" or reference.startswith("#/")):
        return None
    loc: list[str | int] = []
    for key in pointers.split(unquote(reference[1:])):
        if isinstance(root, list) and key in map(str, range(len(root))):
            loc.append(int(key))
        elif isinstance(root, dict) and key in root:
            loc.append(key)
        else:
            return None
        root = value_at(root, (loc[-1],))
    return tuple(loc) if isinstance(root, dict) else None


def reference_to(loc: Loc) -> str:
    return "#" + quote(pointers.join(loc), safe="/$~", errors="backslashreplace")


def unused_name(wanted: str, taken: Keywords) -> str:
    names = (wanted if number == 1 else f"{wanted}_{number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


@contextmanager
def references_kept(root: Keywords) -> Iterator[None]:
    """Zod points one field at another. A target that is removed moves to `$defs`."""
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
