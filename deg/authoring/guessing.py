"""The type that a name suggests, or that some samples have."""

import re
from collections.abc import Sequence

from deg.authoring.field_types import BY_FORM, BaseType
from deg.layout.words import split_name
from deg.parsers.parsed_value import Form

_LAST_WORDS = {
    word: base
    for base, words in {
        BaseType.DATE: "date dob birthday birthdate deadline",
        BaseType.DATE_TIME: "datetime timestamp",
        BaseType.EMAIL: "email",
        BaseType.URI: "url uri website",
        BaseType.NUMBER: "amount total subtotal price cost balance fee salary",
        BaseType.INTEGER: "quantity qty count",
        BaseType.WRITTEN: "summary synopsis",
    }.items()
    for word in words.split()
}
_CODE = re.compile(
    r"(?!(?:number|no) of\b).*\b(?:id|no|nr|number|code|ref|reference|zip|postcode|phone|tel|"
    r"telephone|mobile|fax|sku|account|iban|isbn|version|serial)\b"
)
_PAST = re.compile(r"\b(?:\w{3,}ed|due|sent|paid|born) (on|at)$")
_FORMS = (Form.EMAIL, Form.URI, Form.DATE, Form.TIME, Form.DATE_TIME, Form.NUMBER)
_BESIDE_NUMBER = re.compile(r"[\s$£€¥₹%()+-]*(?:[A-Z]{3})?[\s$£€¥₹%()+-]*")
_YES_OR_NO = {"yes", "no", "true", "false", "y", "n"}
_MONEY = re.compile(r"[$£€¥₹%]|[.,]\d{1,2}\b")
_DIGITS_ONLY_TO_COPY = re.compile(r"0\d+|\+?\d{11,}")
_WEEKDAY = re.compile(r"(?i)\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_LONGEST_TYPED = 200
_SAMPLED = 20


def base_type_by_name(name: str) -> BaseType | None:
    """Only where the name leaves little doubt: "due date", but not "date format"."""
    phrase = split_name(name)
    words = phrase.split()
    if not words:
        return None
    if words[0] in ("is", "has") and words[1:]:
        return BaseType.BOOLEAN
    if phrase.endswith(("date time", "date and time")):
        return BaseType.DATE_TIME
    if phrase.endswith(("e mail", "email address")):
        return BaseType.EMAIL
    if words[0] == "date" and words[1:] and (words[1] in ("of", "due") or words[1].endswith("ed")):
        return BaseType.DATE
    if phrase.startswith("number of "):
        return BaseType.INTEGER
    if past := _PAST.search(phrase):
        return BaseType.DATE if past[1] == "on" else None
    return _LAST_WORDS.get(words[-1])


def guess_base_type(name: str, samples: Sequence[str]) -> BaseType:
    """What most of the samples are. A code is text even if it is all digits."""
    samples = [each.strip() for each in samples if each.strip()][:_SAMPLED]
    by_name = base_type_by_name(name)
    if not samples:
        return BaseType.TEXT if by_name is None or by_name is BaseType.WRITTEN else by_name
    found = [_base_type_of(each) for each in samples]
    numbers = (BaseType.NUMBER, BaseType.INTEGER)
    if sum(base in numbers for base in found) >= 0.8 * len(found):
        if by_name not in numbers and _CODE.match(split_name(name.replace("#", " no"))):
            return BaseType.TEXT
        return BaseType.NUMBER if BaseType.NUMBER in (*found, by_name) else BaseType.INTEGER
    most = max(found, key=found.count)
    return most if found.count(most) >= 0.8 * len(found) else BaseType.TEXT


def _base_type_of(sample: str) -> BaseType:
    from deg.parsers.scanner import Scanner  # It would hold up the window's launch.

    if sample.casefold() in _YES_OR_NO:
        return BaseType.BOOLEAN
    if len(sample) > _LONGEST_TYPED or _DIGITS_ONLY_TO_COPY.fullmatch(sample):
        return BaseType.TEXT
    scanner = Scanner(sample)
    for form in _FORMS:
        reading = scanner.parse((0, len(sample)), form)
        if reading is None or reading.fragment:
            continue
        rest = sample[: reading.span[0]] + sample[reading.span[1] :]
        if form is Form.NUMBER and _BESIDE_NUMBER.fullmatch(rest) and re.search(r"\d", sample):
            is_whole = isinstance(reading.value, int) and not _MONEY.search(sample)
            return BaseType.INTEGER if is_whole and not rest.strip() else BaseType.NUMBER
        if form is not Form.NUMBER and not re.search(r"\w", _WEEKDAY.sub("", rest)):
            return BY_FORM[form]
    return BaseType.TEXT
