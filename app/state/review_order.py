"""The order in which a document's fields and lists are reviewed."""

from collections.abc import Iterable

from deg.project import Review


def review_order(review: Review) -> list[str]:
    """The form's order, except that a list follows its rows: they show whether it is complete."""
    order, open_lists = list[str](), list[str]()
    for pointer in review.entries:
        while open_lists and not pointer.startswith(f"{open_lists[-1]}/"):
            order.append(open_lists.pop())
        (open_lists if pointer in review.arrays else order).append(pointer)
    return order + open_lists[::-1]


def first_to_review(pointer: str, pending: Iterable[str]) -> str:
    """For a list, its first doubtful cell, if it has one."""
    return next((each for each in pending if each.startswith(f"{pointer}/")), pointer)
