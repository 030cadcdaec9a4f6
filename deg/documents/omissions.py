"""Text that a file holds but a person does not see, which is left out with a note."""

from collections.abc import Iterable
from enum import StrEnum


class Omission(StrEnum):
    STRUCK = "struck-out text"
    DELETED = "tracked deletions"
    HIDDEN = "hidden text"
    ROWS = "hidden rows"
    COLUMNS = "hidden columns"
    SLIDES = "hidden slides"


def omission_notes(name: str, omissions: Iterable[Omission]) -> tuple[str, ...]:
    found = set(omissions)
    parts = [each for each in Omission if each in found]
    if not parts:
        return ()
    listed = " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
    return (f"{name} was read without its {listed}.",)
