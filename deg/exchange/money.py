"""Money fields: numbers that keep the currency that they were printed in."""

from deg.exchange.currencies import currencies_in
from deg.project import Review
from deg.schema.plan import Leaf

MONEY = "money"
"""The `format` of a number that is an amount of money."""


def is_money(leaf: Leaf) -> bool:
    return any(MONEY in each.formats for each in (leaf.constraints, *leaf.constraints.alternatives))


def currency_of(review: Review, pointer: str) -> str | None:
    """None for any other field, for one with no value, and where the document does not tell."""
    field = review.fields.get(pointer)
    if field is None or field.answer.value is None or not is_money(field.leaf):
        return None
    return currencies_in(review.source_of(field.answer).text).of(field.answer.span)


def printed_currency(review: Review, pointer: str) -> str | None:
    """What stands beside a plain number."""
    answer = review.answers[pointer]
    text = review.source_of(answer).text
    return currencies_in(text).beside(answer.span) if answer.span else None
