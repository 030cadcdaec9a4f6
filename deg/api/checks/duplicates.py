"""The `unique` rules, whose outcome depends on other rows and on a project's other records."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from hashlib import blake2b
from typing import NamedTuple

from deg.api.checks.evaluation import failed
from deg.api.checks.wording import series
from deg.api.lists import match_key
from deg.api.response import Answer, Check
from deg.schema.expressions import Rule
from deg.schema.rules import references
from deg.schema.values import is_number


class Twin(NamedTuple):
    name: str
    is_later: bool
    """It was added after the record that is being checked."""


FindTwin = Callable[[bytes], Twin | None]
"""The first of the other records that have a check with this `key`."""


def unique_checks(
    instances: Sequence[tuple[Rule, str]], fields: Mapping[str, Answer], find_twin: FindTwin | None
) -> tuple[list[Check], set[str]]:
    """`instances` are rules, each with the pointer of its object.

    Also gives the signatures of the failures in which this record is the original. Once its values
    are checked, a copy that arrives later does not reopen it.
    """
    found = [keyed(rule, pointer, fields) for rule, pointer in instances]
    uses = Counter(check.key for check in found)
    checks, originals = [], set[str]()
    for (rule, _), check in zip(instances, found, strict=True):
        same = f"has the same {series([each.label for each in references(rule.condition)])}"
        if check.key and uses[check.key] > 1:
            check = failed(check, f"Another row here {same}.", fields)
        elif check.key and find_twin and (twin := find_twin(check.key)):
            check = failed(check, f"This may be a duplicate: “{twin.name}” {same}.", fields)
            originals |= {check.signature} if twin.is_later and check.signature else set()
        elif check.key and find_twin:
            check = replace(check, passed=True)
        checks.append(check)
    return checks, originals


def keyed(rule: Rule, pointer: str, fields: Mapping[str, Answer]) -> Check:
    read = tuple(dict.fromkeys(pointer + each.path for each in references(rule.condition)))
    check = Check(rule.text, None, read)
    if any(at not in fields or fields[at].value is None for at in read):
        return check
    values = [(fields[at].field, _comparable(fields[at].value)) for at in read]
    return replace(check, key=blake2b(ascii(values).encode(), digest_size=16).digest())


def _comparable(value: object) -> str:
    return str(Decimal(str(value)).normalize()) if is_number(value) else match_key(str(value))
