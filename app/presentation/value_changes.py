"""A changed value in words."""

from deg.project.value_changes import Cause, ValueChange

from .legend import dotted_name, pointer_words
from .wording import told_apart

HEADINGS = ("Document", "Field", "Before", "After", "Changed by", "Now")
_CAUSES = {
    Cause.SCHEMA: "a schema edit",
    Cause.LEARNING: "your corrections",
    Cause.MODEL: "the model",
    Cause.SETTINGS: "a setting",
}


def change_words(title: str, change: ValueChange) -> tuple[str, ...]:
    """One for each of the `HEADINGS`."""
    path, field = change.key.field, change.field
    name = dotted_name(path) if change.pointer is None else pointer_words(change.pointer, path)
    state = "row is gone"
    if field:
        state = "to review" if field.needs_review else field.state.value
    values = told_apart((change.before, change.after), 300)
    return title, name, *values, _CAUSES[change.cause], state
