"""Numbers that carry a check digit, such as an IBAN. python-stdnum knows their formats."""

import re
from collections.abc import Callable
from importlib import import_module

from stdnum import get_cc_module

COMMON = {
    "iban": ("iban", "IBAN"),
    "vat": ("vatin", "VAT number"),
    "card": ("luhn", "card number"),
    "ean": ("ean", "EAN"),
    "isbn": ("isbn", "ISBN"),
    "isin": ("isin", "ISIN"),
    "lei": ("lei", "LEI"),
}
"""By the function that a rule calls: the library's module, and what a sentence calls the number."""

_MASKED = re.compile(r"[*•●█…]|[xX]{4}|\.{3}")
_SHORTEST_CARD = 12


def validator(module: str) -> Callable[[str], bool] | None:
    """For a name such as "imei" or "gb.nhs"; None if the library has no such number."""
    if not re.fullmatch(r"([a-z]{2}\.)?[a-z][a-z0-9_]*", module):
        return None
    country, _, name = module.rpartition(".")
    try:
        found = get_cc_module(country, name) if country else import_module(f"stdnum.{name}")
    except ImportError:
        return None
    return getattr(found, "is_valid", None)


def is_valid(module: str, number: str) -> bool | None:
    """None where too little is printed to tell: a masked number, or VAT without its country."""
    if module == "luhn":
        number = re.sub(r"[\s-]", "", number)
    if (
        _MASKED.search(number)
        or (module == "luhn" and len(number) < _SHORTEST_CARD)
        or (module == "vatin" and not number.lstrip()[:2].isalpha())
    ):
        return None
    check = validator(module)
    return check(number) if check else None
