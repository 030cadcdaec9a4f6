"""Exact numbers that remember how they were printed, and how they are compared."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache


@dataclass(frozen=True)
class Number:
    value: Decimal
    finest: int | None = None
    """The power of ten of the finest digit in any field that it comes from; None for a constant."""
    printed: int | None = None
    """The power of ten of its last digit, if it stands in the document as it is."""
    is_computed: bool = False

    def __str__(self) -> str:
        value = self.value.normalize()
        places = max(-(self.finest or 0), 0)
        # A quotient may never end, and two more digits show how it would be rounded.
        most = places + 2 if self.is_computed else -_last_digit(value)
        return f"{value:,.{max(places, min(-_last_digit(value), most))}f}"


def _last_digit(value: Decimal) -> int:
    return int(value.as_tuple().exponent)


@lru_cache(maxsize=16_384)
def read_number(value: float, text: str | None) -> Number:
    """`text` is how it is printed: 137.50 is exact to 0.01, and "1.2 million" to 100,000."""
    exact = Decimal(str(value)).normalize()
    own = "".join(map(str, exact.as_tuple().digits))
    digits = "".join(str(int(digit)) for digit in re.findall(r"\d", text or ""))
    digits = digits.lstrip("0") if exact else digits
    if not digits or digits.rstrip("0") != own.rstrip("0"):
        return Number(exact, min(_last_digit(exact), 0))
    printed = exact.adjusted() + 1 - len(digits)
    return Number(exact, printed, printed)


def computed(value: Decimal, *operands: Number) -> Number:
    return Number(value, _finest(*operands), is_computed=True)


def _finest(*numbers: Number) -> int | None:
    return min((each.finest for each in numbers if each.finest is not None), default=None)


def are_equal(left: Number, right: Number) -> bool:
    """Whether one could be the other, rounded as it is printed. A constant is met exactly."""
    if left.finest is None or right.finest is None:
        return left.value == right.value
    printed = (each.printed for each in (left, right) if each.printed is not None)
    digit = max(printed, default=min(left.finest, right.finest))
    return abs(left.value - right.value) * 2 <= Decimal(10) ** digit
