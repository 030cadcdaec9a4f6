"""JSON text from outside, read with a reason for each way in which it can be wrong."""

import json
from typing import Any

from deg.api.errors import RequestError
from deg.limits import MAX_DIGITS, MAX_NESTING
from deg.schema.plan import Problem


def refusal(msg: str, *loc: str) -> RequestError:
    return RequestError([Problem(("body", *loc), msg)])


def decode_json(label: str, text: str, noun: str = "request") -> Any:
    """Raises `RequestError`, whose message calls the text by its `label`."""

    def integer(digits: str) -> int:
        if len(digits.lstrip("-")) > MAX_DIGITS:
            raise refusal(f"{label} has an integer of more than {MAX_DIGITS:,} digits")
        return int(digits)

    try:
        return json.loads(text, parse_int=integer, strict=False)
    except RecursionError:
        raise refusal(f"{label} is nested more than {MAX_NESTING} levels deep") from None
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text.rstrip() else ""
        why = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        place = f"at {line}column {error.colno}, {why}"
    raise refusal(f"{label} is not a whole JSON {noun}: {place}")
