"""Each field's name and colour, which are the same in every pane."""

from dataclasses import dataclass
from functools import lru_cache

from deg import pointers
from deg.schema.plan import FillPlan, Leaf, Node, children

from .wording import one_line


@dataclass(frozen=True)
class LegendEntry:
    leaf: Leaf
    name: str
    """Short, for a tag. An array's items go by the array's name."""
    hue: int
    """Its place in the schema, which picks a colour."""


@lru_cache(maxsize=8)
def legend(plan: FillPlan) -> dict[str, LegendEntry]:
    """By the leaf's path."""
    named: list[tuple[Leaf, list[str]]] = []

    def visit(node: Node, names: list[str]) -> None:
        names = [*names, node.name] if node.name else names
        if isinstance(node, Leaf):
            named.append((node, names or [node.title or "value"]))
        for below in children(node):
            visit(below, names)

    visit(plan.root, [])
    owners: dict[str, set[tuple[str, ...]]] = {}
    for _, names in named:
        owners.setdefault(names[-1], set()).add(tuple(names))
    # Two fields called "name" are told apart by what they belong to.
    return {
        leaf.path: LegendEntry(
            leaf, one_line(".".join(names[-min(2, len(owners[names[-1]])) :])), hue
        )
        for hue, (leaf, names) in enumerate(named)
    }


def pointer_words(pointer: str, field: str) -> str:
    """`/items/0/price` as "items › 1 › price": people count rows from 1."""
    steps = zip(pointers.split(pointer), pointers.split(field), strict=False)
    words = [str(int(key) + 1) if key != general else key for key, general in steps]
    return one_line(" › ".join(words)) or "value"


def dotted_name(path: str) -> str:
    """`/items/*/price` as "items.price"."""
    keys = (key for key in pointers.split(path) if key != pointers.ANY_ITEM)
    return one_line(".".join(keys), 60) or "value"
