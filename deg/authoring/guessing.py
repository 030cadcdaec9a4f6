"""The type that a name suggests, or that some samples have."""

import re
from collections.abc import Sequence

from deg.authoring.sorts import BY_FORM, Sort
from deg.layout.words import split_name
from deg.parsers.reading import Form

_LAST_WORDS = {
    word: sort
    for sort, words in {
        Sort.DATE: "date dob birthday birthdate deadline",
        Sort.DATE_TIME: "datetime timestamp",
        Sort.EMAIL: "email",
        Sort.URI: "url uri website",
        Sort.NUMBER: "amount total subtotal price cost balance fee salary",
        Sort.INTEGER: "quantity qty count",
        Sort.WRITTEN: "summary synopsis",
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


def sort_by_name(name: str) -> Sort | None:
    """Only where the name leaves little doubt: "due date", but not "date format"."""
    phrase = split_name(name)
    words = phrase.split()
    if not words:
        return None
    if words[0] in ("is", "has") and words[1:]:
        return Sort.BOOLEAN
    if phrase.endswith(("date time", "date and time")):
        return Sort.DATE_TIME
    if phrase.endswith(("e mail", "email address")):
        return Sort.EMAIL
    if words[0] == "date" and words[1:] and (words[1] in ("of", "due") or words[1].endswith("ed")):
        return Sort.DATE
    if phrase.startswith("number of "):
        return Sort.INTEGER
    if past := _PAST.search(phrase):
        return Sort.DATE if past[1] == "on" else None
    return _LAST_WORDS.get(words[-1])


def guess_sort(name: str, samples: Sequence[str]) -> Sort:
    """What most of the samples are. A code is text even if it is all digits."""
    samples = [each.strip() for each in samples if each.strip()][:_SAMPLED]
    by_name = sort_by_name(name)
    if not samples:
        return Sort.TEXT if by_name is None or by_name is Sort.WRITTEN else by_name
    found = [_sort_of(each) for each in samples]
    numbers = (Sort.NUMBER, Sort.INTEGER)
    if sum(sort in numbers for sort in found) >= 0.8 * len(found):
        if by_name not in numbers and _CODE.match(split_name(name.replace("#", " no"))):
            return Sort.TEXT
        return Sort.NUMBER if Sort.NUMBER in (*found, by_name) else Sort.INTEGER
    most = max(found, key=found.count)
    return most if found.count(most) >= 0.8 * len(found) else Sort.TEXT


def _sort_of(sample: str) -> Sort:
    from deg.parsers.scanner import Scanner  # It would hold up the window's launch.

    if sample.casefold() in _YES_OR_NO:
        return Sort.BOOLEAN
    if len(sample) > _LONGEST_TYPED or _DIGITS_ONLY_TO_COPY.fullmatch(sample):
        return Sort.TEXT
    scanner = Scanner(sample)
    for form in _FORMS:
        reading = scanner.parse((0, len(sample)), form)
        if reading is None or reading.fragment:
            continue
        rest = sample[: reading.span[0]] + sample[reading.span[1] :]
        if form is Form.NUMBER and _BESIDE_NUMBER.fullmatch(rest) and re.search(r"\d", sample):
            is_whole = isinstance(reading.value, int) and not _MONEY.search(sample)
            return Sort.INTEGER if is_whole and not rest.strip() else Sort.NUMBER
        if form is not Form.NUMBER and not re.search(r"\w", _WEEKDAY.sub("", rest)):
            return BY_FORM[form]
    return Sort.TEXT
