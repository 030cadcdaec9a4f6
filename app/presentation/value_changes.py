"""A changed value in words."""

from typing import Any

from deg.project.value_changes import Cause, ValueChange
from deg.schema.values import identity

from ..state.buffer import difference
from .legend import dotted_name, pointer_words
from .wording import found_words, json_text, one_line

HEADINGS = ("Document", "Field", "Before", "After", "Changed by", "Now")
_CAUSES = {
    Cause.SCHEMA: "a schema edit",
    Cause.LEARNING: "your corrections",
    Cause.MODEL: "the model",
    Cause.SETTINGS: "a setting",
}
_SHARED_START = 12
"""Characters. A longer start that both values have is left out, so that their difference shows."""


def change_words(title: str, change: ValueChange) -> tuple[str, ...]:
    """One for each of the `HEADINGS`."""
    path, field = change.key.field, change.field
    name = dotted_name(path) if change.pointer is None else pointer_words(change.pointer, path)
    state = "row is gone"
    if field:
        state = "to review" if field.needs_review else field.state.value
    return title, name, *_told_apart(change.before, change.after), _CAUSES[change.cause], state


def _told_apart(before: Any, after: Any) -> tuple[str, str]:
    old, new = found_words(before, 10_000), found_words(after, 10_000)
    if identity(before) == identity(after):
        return one_line(old), one_line(new)
    if old == new:  # They differ in type or in spacing, as 12 and "12" do.
        old, new = (json_text(value).replace("  ", "··") for value in (before, after))
    shared = difference(old, new).start
    if shared > _SHARED_START and isinstance(before, str):
        start = shared - _SHARED_START // 2
        old, new = f"…{old[start:]}", f"…{new[start:]}"
    return one_line(old), one_line(new)
