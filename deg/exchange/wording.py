"""Names and words that the formats share."""

import json
import re
from collections.abc import Iterable, Sequence

from deg import pointers
from deg.schema import FillPlan

_SURROGATE = re.compile("[\ud800-\udfff]")
# Some readers split lines at these, and a surrogate cannot be encoded.
_UNSAFE_IN_JSON = re.compile("[\x85\u2028\u2029\ud800-\udfff]")
_SPELLED_OUT = 8


def dotted(path: str, fallback: str = "value") -> str:
    """`/items/*/price` as `items.price`."""
    return ".".join(step for step in pointers.split(path) if step != pointers.ANY_ITEM) or fallback


def distinct(names: Iterable[str], taken: Iterable[str] = (), longest: int = 1_000) -> list[str]:
    """Numbered where they would otherwise be the same, in any case."""
    seen, result = {name.casefold() for name in taken}, []
    for name in names:
        candidate, count = name[:longest], 1
        while candidate.casefold() in seen:
            count += 1
            candidate = f"{name[: longest - len(str(count)) - 1]}_{count}"
        seen.add(candidate.casefold())
        result.append(candidate)
    return result


def labels(plan: FillPlan) -> dict[str, str]:
    """What annotation tools call each leaf, by its path."""
    paths = [leaf.path for leaf in plan.leaves]
    return dict(zip(paths, distinct(map(dotted, paths)), strict=True))


def some_of(things: Sequence[object]) -> str:
    more = len(things) - _SPELLED_OUT
    return ", ".join(map(str, things[:_SPELLED_OUT])) + f" and {more:,} more" * (more > 0)


def passed_over(names: Sequence[str]) -> tuple[str, ...]:
    """The note on those of a folder's or an archive's files that were not read, if any."""
    return (f"Passed over, as no kind of document: {some_of(names)}.",) if names else ()


def encodable(text: str) -> str:
    """Without lone surrogates, which only JSON has a way to write."""
    return _SURROGATE.sub("\ufffd", text)


def to_json(value: object, indent: int | None = None) -> str:
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def as_text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)
