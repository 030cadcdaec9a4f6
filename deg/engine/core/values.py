"""When two values count as the same answer."""

import json
import unicodedata
from collections.abc import Hashable
from typing import Any


def canonical(value: Any) -> Hashable:
    """Ignores letter case, white space and outer punctuation, and tells True from 1."""
    if isinstance(value, str):
        folded = "".join(unicodedata.normalize("NFKC", value).casefold().split())
        return folded.lstrip("\"'").rstrip(".,;:\"'") or folded
    if isinstance(value, bool | list | dict):
        return ("json", json.dumps(value, sort_keys=True))
    return None if value is None else round(value, 6)
