"""The type of a cell's value, from its validation rule, its format and the values above it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any

from openpyxl.styles.numbers import is_date_format, is_timedelta_format

from deg.forms.excel.grid import Validation
from deg.forms.office.fields import choice_keywords
from deg.schema.keywords import Keywords

CODE = re.compile(
    r"(?i)(?!(?:number|no\.?) of\b).*(?:#|\b(?:id|no|nr|number|code|ref|reference|zip|postcode"
    r"|phone|tel|mobile|fax|sku|account|iban|invoice|order|po)\W*$)"
)
"""The label of a value that names something, and so is text even if it is all digits."""

_MOST_CHOICES = 100
_VALIDATED: dict[str, Keywords] = {
    "whole": {"type": "integer"},
    "decimal": {"type": "number"},
    "date": {"type": "string", "format": "date"},
    "time": {"type": "string", "format": "time"},
}


@dataclass(frozen=True)
class CellType:
    number_format: str
    validation: Validation | None
    samples: Sequence[Any] = ()
    """The last values in its column."""

    @property
    def is_date(self) -> bool:
        return is_date_format(self.number_format)

    @property
    def is_percent(self) -> bool:
        return "%" in self._symbols

    @property
    def holds_numbers(self) -> bool:
        if self.samples:
            return all(type(sample) in (int, float) for sample in self.samples)
        return bool(re.search(r"[0#]", self._symbols)) and not self.is_date

    @property
    def options(self) -> Sequence[Any]:
        """The values that it is limited to. A column of Y and N goes on with those."""
        if self.validation and self.validation.options:
            return self.validation.options
        if self.samples and all(isinstance(sample, bool) for sample in self.samples):
            return True, False
        seen = list(dict.fromkeys(self.samples))
        return seen if choice_keywords(map(str, seen)) == {"type": "boolean"} else ()

    @property
    def _symbols(self) -> str:
        return re.sub(r'"[^"]*"|\[[^\]]*\]|[\\_*].', "", self.number_format).lower()

    def keywords(self, label: str) -> Keywords:
        """Nothing where only the label can tell."""
        rule = self.validation
        if 0 < len(self.options) <= _MOST_CHOICES:
            return choice_keywords(map(str, self.options))
        if is_timedelta_format(self.number_format):
            return {"type": "string"}
        if self.is_date:
            has_day, has_time = bool(re.search("[dy]", self._symbols)), "h" in self._symbols
            # openpyxl gives plain dates the format of a date and time.
            days = [each for each in self.samples if isinstance(each, date)]
            if days and all(not isinstance(d, datetime) or d.time() == time() for d in days):
                has_time = False
            kind = ("date-time" if has_day else "time") if has_time else "date"
            return {"type": "string", "format": kind}
        if CODE.match(label) or re.fullmatch(r"0{3,}[0 ()-]*", self._symbols):
            return {"type": "string"}
        if rule and rule.kind in _VALIDATED:
            return dict(_VALIDATED[rule.kind])
        if self.is_percent:
            return {"type": "number", "description": f"{label.strip(' :%')}, in percent"}
        return {"type": "number"} if self.holds_numbers else {}

    def broken_rule(self, value: object) -> str | None:
        """How a number, or the length of a text, lies outside the limits that the cell states."""
        rule = self.validation
        if rule is None or not all(re.fullmatch(r"-?\d+(\.\d+)?", x) for x in rule.operands):
            return None
        if rule.kind == "textLength":
            size, unit = float(len(str(value))), " characters"
        elif rule.kind in ("whole", "decimal") and isinstance(value, int | float):
            size, unit = float(value), ""
        else:
            return None
        match rule.operator, rule.operands:
            case "between", (low, high) if not float(low) <= size <= float(high):
                return f"from {low} to {high}{unit}"
            case "equal", (limit, *_) if size != float(limit):
                return f"exactly {limit}{unit}"
            case "lessThanOrEqual", (limit, *_) if size > float(limit):
                return f"at most {limit}{unit}"
            case "lessThan", (limit, *_) if size >= float(limit):
                return f"less than {limit}{unit}"
            case "greaterThanOrEqual", (limit, *_) if size < float(limit):
                return f"at least {limit}{unit}"
            case "greaterThan", (limit, *_) if size <= float(limit):
                return f"more than {limit}{unit}"
        return None
